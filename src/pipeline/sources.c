#include "pipeline/sources.h"

#include "base/path.h"
#include "os/process.h"
#include "pipeline/packages.h"

#define JOURNAL_MARK "Precast journal 1"

static Str full_path(Arena *arena, const Project *project, Str path) {
    return path_join(arena, project->root, path);
}

static bool exists(Arena *arena, const Project *project, Str path) {
    FileInfo info;
    return project->fs->stat(project->fs, full_path(arena, project, path), &info) == 0;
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

// Doing it twice is the same as doing it once.
Str source_take_step(Arena *arena, const Project *project, const SourceStep *step) {
    FileSystem *fs = project->fs;
    Str path = full_path(arena, project, step->path);
    Str present = {0};
    int error = 0;
    if (step->moved_from.size) {
        error = exists(arena, project, step->path) ? 0 : os_move(full_path(arena, project, step->moved_from), path);
    } else if (fs->read(fs, arena, path, &present) != 0 || !str_equal(present, step->bytes)) {
        if (!digest_equal(present.data ? digest_of(present) : (Digest){0}, step->former))
            return STR("it was changed in the meantime");
        error = fs->write(fs, path, step->bytes, WRITE_DURABLY);
    }
    return error ? str_from(os_error_text(error)) : (Str){0};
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

// The step that takes another back. It is worked out before that one is taken.
static SourceStep opposite_of(Arena *arena, const Project *project, const SourceStep *step) {
    SourceStep opposite = {step->path, .former = digest_of(step->bytes)};
    if (step->moved_from.size)
        return (SourceStep){step->moved_from, .moved_from = step->path};
    project->fs->read(project->fs, arena, full_path(arena, project, step->path), &opposite.bytes);
    return opposite;
}

static void take_back(Arena *arena, const Project *project, const SourceSteps *opposites) {
    for (size_t i = opposites->count; i-- > 0;) {
        const SourceStep *step = &opposites->items[i];
        if (step->moved_from.size || step->bytes.data)
            source_take_step(arena, project, step);
        else
            project->fs->remove(project->fs, full_path(arena, project, step->path));
    }
}

static bool report_refusal(Diags *diags, Str path, Str reason) {
    diag_report(diags, DIAG_FILE_UNWRITABLE, place_of_file(path),
                "no file was changed, because this one cannot be: %.*s", STR_ARG(reason));
    return false;
}

static bool take_all(Arena *arena, const Project *project, const SourceSteps *steps, Diags *diags) {
    SourceSteps opposites = {0};
    for (size_t i = 0; i < steps->count; i++) {
        SourceStep opposite = opposite_of(arena, project, &steps->items[i]);
        Str reason = source_take_step(arena, project, &steps->items[i]);
        if (reason.size) {
            take_back(arena, project, &opposites);
            return report_refusal(diags, steps->items[i].path, reason);
        }
        VEC_PUSH(arena, &opposites, opposite);
    }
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

bool sources_change(Arena *arena, const Project *project, const SourceSteps *steps, Diags *diags) {
    if (steps->count == 0 || !unlock_all(arena, project, steps, diags))
        return steps->count == 0;
    Str journal = full_path(arena, project, STR(JOURNAL_FILE));
    Wire wire = wire_saver(arena);
    SourceSteps copy = *steps;
    transfer(&wire, &copy);
    FileLock lock = lock_sources(arena, project);
    int error = project->fs->write(project->fs, journal, buffer_text(&wire.output), WRITE_DURABLY);
    bool is_done = error ? report_refusal(diags, STR(JOURNAL_FILE), str_from(os_error_text(error)))
                         : take_all(arena, project, steps, diags);
    project->fs->remove(project->fs, journal);
    os_unlock(&lock);
    return is_done;
}

static bool finish_journal(Arena *arena, const Project *project, Str bytes, Diags *diags) {
    Wire wire = wire_loader(arena, bytes);
    SourceSteps steps = {0};
    Str reason = {0};
    Str path = STR(JOURNAL_FILE);
    transfer(&wire, &steps);
    for (size_t i = 0; i < steps.count && !wire.failed && !reason.size; i++) {
        reason = source_take_step(arena, project, &steps.items[i]);
        path = steps.items[i].path;
    }
    if (!wire.failed && !reason.size) {
        project->fs->remove(project->fs, full_path(arena, project, STR(JOURNAL_FILE)));
        diag_report(diags, DIAG_EDIT_NOTE, (Place){0}, "finished a change of several files that had been interrupted");
        return true;
    }
    diag_report(diags, DIAG_EDIT_REFUSED, place_of_file(path),
                "a change of several files was interrupted, and cannot be finished: %.*s",
                STR_ARG(wire.failed ? STR("the journal is damaged") : reason));
    diag_note(diags, "fix: put this file back as it was, or delete " JOURNAL_FILE
                     " and let \"precast check\" list what is left to do");
    return false;
}

bool sources_recover(Arena *arena, const Project *project, Diags *diags) {
    if (!exists(arena, project, STR(JOURNAL_FILE)))
        return true;
    // Its writer may still be at work.
    FileLock lock = lock_sources(arena, project);
    Str bytes;
    bool is_whole = project->fs->read(project->fs, arena, full_path(arena, project, STR(JOURNAL_FILE)), &bytes) != 0 ||
                    finish_journal(arena, project, bytes, diags);
    os_unlock(&lock);
    return is_whole;
}
