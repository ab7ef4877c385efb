#include "pipeline/sources.h"

#include "base/foreign_path.h"
#include "base/path.h"
#include "os/process.h"
#include "pipeline/packages.h"
#include "pipeline/recent_moves.h"

#define JOURNAL_MARK "Precast journal 1"

static Str full_path(Arena *arena, const Project *project, Str path) {
    return path_join(arena, project->root, path);
}

bool source_exists(Arena *arena, const Project *project, Str path) {
    FileInfo info;
    return project->fs->stat(project->fs, full_path(arena, project, path), &info) == 0;
}

bool source_is_in_the_way(Arena *arena, const Project *project, Str path, Str mover) {
    bool is_mover_itself = str_equal_folded(path, mover) && os_is_misspelt(project->root, path);
    return !is_mover_itself && source_exists(arena, project, path);
}

static bool is_read_only(Arena *arena, const Project *project, Str path) {
    FileInfo info;
    return project->fs->stat(project->fs, full_path(arena, project, path), &info) == 0 && info.is_read_only;
}

Str source_unlock(Arena *arena, const Project *project, Str path) {
    StrVec words = project->settings.checkout;
    if (package_of_path(full_path(arena, project, path)).size)
        return STR(IN_PACKAGE);
    if (!is_read_only(arena, project, path))
        return is_read_only(arena, project, path_folder(path)) ? STR("its folder is read-only") : (Str){0};
    if (words.count == 0)
        return STR("it is read-only; check it out, or give a \"checkout\" command in " SETTINGS_FILE);
    words.items = arena_copy(arena, words.items, words.count, sizeof(Str));
    words.capacity = words.count;
    size_t file_word = str_index(&words, STR("$file"));
    Str file = full_path(arena, project, path);
    Str said;
    if (file_word == NOT_FOUND)
        VEC_PUSH(arena, &words, file);
    else
        words.items[file_word] = file;
    if (os_run(arena, &words, project->root, &said) && !is_read_only(arena, project, path))
        return (Str){0};
    return str_format(arena, "it is still read-only after %.*s%s%.*s", STR_ARG(words.items[0]), said.size ? ": " : "",
                      STR_ARG(said));
}

// Doing it twice is the same as doing it once. `opposite` becomes the step that takes it back.
static Str take_step(Arena *arena, const Project *project, const SourceStep *step, SourceStep *opposite) {
    FileSystem *fs = project->fs;
    Str path = full_path(arena, project, step->path);
    Str present = {0};
    int error = step->moved_from.size ? 0 : fs->read(fs, arena, path, &present);
    // A file that cannot be read must not pass for one that is not there.
    if (error && !os_error_is_missing(error))
        return str_from(os_error_text(error));
    *opposite = step->moved_from.size ? (SourceStep){step->moved_from, .moved_from = step->path}
                                      : (SourceStep){step->path, .bytes = present, .former = digest_of(step->bytes)};
    if (step->moved_from.size) {
        bool is_done = source_is_in_the_way(arena, project, step->path, step->moved_from);
        error = is_done ? 0 : os_move(full_path(arena, project, step->moved_from), path);
    } else if (error || !str_equal(present, step->bytes)) {
        if (!digest_equal(present.data ? digest_of(present) : (Digest){0}, step->former))
            return STR("it was changed in the meantime");
        error = fs->write(fs, path, step->bytes, WRITE_DURABLY);
    }
    return error ? str_from(os_error_text(error)) : (Str){0};
}

Str source_take_step(Arena *arena, const Project *project, const SourceStep *step) {
    return take_step(arena, project, step, &(SourceStep){0});
}

static void transfer(Wire *wire, SourceSteps *steps) {
    Str mark = STR(JOURNAL_MARK);
    wire_str(wire, &mark);
    wire->failed |= !str_is(mark, JOURNAL_MARK);
    WIRE_VEC(wire, *steps);
    for (size_t i = 0; i < steps->count; i++) {
        wire_str(wire, &steps->items[i].path);
        wire_str(wire, &steps->items[i].moved_from);
        wire_str(wire, &steps->items[i].bytes);
        WIRE_PLAIN(wire, steps->items[i].former);
    }
}

static FileLock lock_sources(Arena *arena, const Project *project) {
    FileLock lock;
    os_lock(full_path(arena, project, STR(".precast/sources.lock")), true, &lock);
    return lock;
}

// It stops at the first failure, so that what stays done is still the start of the journal.
static bool take_back(Arena *arena, const Project *project, const SourceSteps *opposites) {
    for (size_t i = opposites->count; i-- > 0;) {
        const SourceStep *step = &opposites->items[i];
        if (step->moved_from.size || step->bytes.data
                ? source_take_step(arena, project, step).size > 0
                : project->fs->remove(project->fs, full_path(arena, project, step->path)) != 0)
            return false;
    }
    return true;
}

static bool report_refusal(Diags *diags, Str path, Str reason) {
    diag_report(diags, DIAG_FILE_UNWRITABLE, place_of_file(path),
                "no file was changed, because this one cannot be: %.*s", STR_ARG(reason));
    return false;
}

static bool report_halt(Diags *diags, Str path, Str reason) {
    diag_report(diags, DIAG_FILE_UNWRITABLE, place_of_file(path),
                "a change of several files is half done, because this one cannot be changed: %.*s", STR_ARG(reason));
    diag_note(diags, "fix: put that right and keep " JOURNAL_FILE "; the next command finishes the change");
    return false;
}

// Warns if it stays.
static bool remove_journal(Arena *arena, const Project *project, Diags *diags) {
    int error = project->fs->remove(project->fs, full_path(arena, project, STR(JOURNAL_FILE)));
    if (!error || os_error_is_missing(error))
        return true;
    diag_report(diags, DIAG_EDIT_PARTIAL, place_of_file(STR(JOURNAL_FILE)), "this cannot be removed: %s",
                os_error_text(error));
    return false;
}

static bool take_all(Arena *arena, const Project *project, const SourceSteps *steps, Diags *diags) {
    SourceSteps opposites = {0};
    recent_moves_remember(arena, project, steps);
    for (size_t i = 0; i < steps->count; i++) {
        SourceStep opposite = {0};
        Str reason = take_step(arena, project, &steps->items[i], &opposite);
        if (reason.size) {
            bool is_undone = take_back(arena, project, &opposites) && remove_journal(arena, project, diags);
            return (is_undone ? report_refusal : report_halt)(diags, steps->items[i].path, reason);
        }
        VEC_PUSH(arena, &opposites, opposite);
    }
    remove_journal(arena, project, diags);
    return true;
}

static Str path_before(const SourceSteps *steps, const StrMap *moves, Str path) {
    uint32_t move = str_map_get(moves, path);
    return move == NO_INDEX ? path : steps->items[move].moved_from;
}

static bool unlock_all(Arena *arena, const Project *project, const SourceSteps *steps, Diags *diags) {
    StrMap moves = {0};
    for (uint32_t i = 0; i < steps->count; i++) {
        const SourceStep *step = &steps->items[i];
        Str path = path_before(steps, &moves, step->path);
        Str reason = step->moved_from.size ? (Str){0} : source_unlock(arena, project, path);
        if (reason.size)
            return report_refusal(diags, path, reason);
        if (step->moved_from.size)
            str_map_add(arena, &moves, step->path, i);
    }
    return true;
}

// Only settings can put sources outside the project's folder. Without them the journal may have come in an archive.
static bool may_follow(Arena *arena, const Project *project, const SourceSteps *steps) {
    bool stays_inside = true;
    for (size_t i = 0; i < steps->count; i++)
        stays_inside &= !foreign_name_fault(steps->items[i].path) && !foreign_name_fault(steps->items[i].moved_from);
    return stays_inside || source_exists(arena, project, STR(SETTINGS_FILE));
}

// A move counts as done if its target exists. Then its source is gone, unless a later step puts a file there.
static bool is_usurped(Arena *arena, const Project *project, const SourceSteps *steps, size_t index) {
    const SourceStep *move = &steps->items[index];
    bool has_both = move->moved_from.size && source_is_in_the_way(arena, project, move->path, move->moved_from) &&
                    source_is_in_the_way(arena, project, move->moved_from, move->path);
    for (size_t i = index + 1; has_both && i < steps->count; i++)
        has_both = !str_equal(steps->items[i].path, move->moved_from);
    return has_both;
}

// The caller holds the lock.
static bool finish_journal(Arena *arena, const Project *project, Diags *diags) {
    Str bytes = {0};
    Str path = STR(JOURNAL_FILE);
    int error = project->fs->read(project->fs, arena, full_path(arena, project, path), &bytes);
    if (os_error_is_missing(error))
        return true;
    Wire wire = wire_loader(arena, bytes);
    SourceSteps steps = {0};
    transfer(&wire, &steps);
    Str reason = str_from(error ? os_error_text(error) : wire.failed ? "the journal is damaged" : NULL);
    if (!reason.size && !may_follow(arena, project, &steps))
        reason = STR("the journal names files outside the project");
    if (!reason.size)
        recent_moves_remember(arena, project, &steps);
    for (size_t i = 0; i < steps.count && !reason.size; i++) {
        reason = is_usurped(arena, project, &steps, i) ? STR("another file has taken this name in the meantime")
                                                       : source_take_step(arena, project, &steps.items[i]);
        path = steps.items[i].path;
    }
    if (!reason.size) {
        diag_report(diags, DIAG_EDIT_NOTE, (Place){0}, "finished a change of several files that had been interrupted");
        remove_journal(arena, project, diags);
        return true;
    }
    diag_report(diags, DIAG_EDIT_REFUSED, place_of_file(path),
                "a change of several files was interrupted, and cannot be finished: %.*s", STR_ARG(reason));
    diag_note(diags, "fix: make this file writable and as it was, or delete " JOURNAL_FILE
                     " and let \"precast check\" list what is left to do");
    return false;
}

// One step is whole by itself.
static bool write_journal(Arena *arena, const Project *project, SourceSteps steps, Diags *diags) {
    if (steps.count == 1)
        return true;
    Wire wire = wire_saver(arena);
    transfer(&wire, &steps);
    int error = project->fs->write(project->fs, full_path(arena, project, STR(JOURNAL_FILE)), buffer_text(&wire.output),
                                   WRITE_DURABLY);
    return !error || report_refusal(diags, STR(JOURNAL_FILE), str_from(os_error_text(error)));
}

bool sources_change(Arena *arena, const Project *project, const SourceSteps *steps, Diags *diags) {
    if (steps->count == 0 || !unlock_all(arena, project, steps, diags))
        return steps->count == 0;
    FileLock lock = lock_sources(arena, project);
    // Another process may have died since this one opened the project.
    bool is_done = finish_journal(arena, project, diags) && write_journal(arena, project, *steps, diags) &&
                   take_all(arena, project, steps, diags);
    os_unlock(&lock);
    return is_done;
}

bool sources_recover(Arena *arena, const Project *project, Diags *diags) {
    if (!source_exists(arena, project, STR(JOURNAL_FILE)))
        return true;
    // Its writer may still be at work.
    FileLock lock = lock_sources(arena, project);
    bool is_whole = finish_journal(arena, project, diags);
    os_unlock(&lock);
    return is_whole;
}
