// Unsaved work that outlives a crash. Each session keeps one file in the state folder, and holds a lock beside it. So a
// file whose lock is free was left by a session that died.
#include "base/path.h"
#include "base/text.h"
#include "edit/session.h"
#include "os/program.h"

#define RECOVERY_FOLDER ".precast/unsaved"

typedef struct Keepsake {
    Str path;
    FileLock lock;
} Keepsake;

typedef struct Recovery {
    Keepsake own;
    Keepsake found; // Another session's.
    Arena arena;
    Json files;
    VEC(FileLock) put_off;
} Recovery;

static Recovery *recovery_of(Editor *editor) {
    return editor->recovery = editor->recovery ? editor->recovery : ARENA_NEW(&editor->arena, Recovery);
}

void recovery_free(Recovery *recovery) {
    if (!recovery)
        return;
    os_unlock(&recovery->own.lock);
    os_unlock(&recovery->found.lock);
    for (size_t i = 0; i < recovery->put_off.count; i++)
        os_unlock(&recovery->put_off.items[i]);
    arena_free(&recovery->arena);
}

static Str lock_path(Arena *arena, Str path) {
    return str_format(arena, "%.*s.lock", STR_ARG(path));
}

static void discard(Keepsake *keepsake) {
    Arena arena = {0};
    if (keepsake->path.size) {
        os_disk()->remove(os_disk(), keepsake->path);
        os_disk()->remove(os_disk(), lock_path(&arena, keepsake->path));
    }
    os_unlock(&keepsake->lock);
    *keepsake = (Keepsake){0};
    arena_free(&arena);
}

static Str unsaved_text(const Editor *editor, Arena *arena) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text, .spread_depth = 3};
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    json_begin_object(json_member(&writer, "files"));
    for (size_t i = 0; i < editor->files.count; i++) {
        const OpenFile *file = editor->files.items[i];
        if (!file->is_unsaved)
            continue;
        json_begin_object(json_write_key(&writer, file->name));
        json_write_string(json_member(&writer, "saved"), text_decode(arena, file->saved));
        json_write_string(json_member(&writer, "draft"), draft_text(drafts_find(&editor->drafts, file->name), arena));
        json_end_object(&writer);
    }
    json_end_object(&writer);
    json_end_object(&writer);
    return buffer_text(&text);
}

void editor_forget_unsaved(Editor *editor) {
    discard(&recovery_of(editor)->own);
}

bool editor_keep_unsaved(Editor *editor) {
    Keepsake *own = &recovery_of(editor)->own;
    if (!editor_has_unsaved(editor)) {
        discard(own);
        return true;
    }
    Arena arena = {0};
    FileInfo info;
    if (!own->path.size)
        own->path = str_format(&editor->arena, "%.*s/" RECOVERY_FOLDER "/%016llx.json", STR_ARG(editor->options.root),
                               (unsigned long long)os_random());
    // The state folder may be deleted at any time.
    if (os_disk()->stat(os_disk(), lock_path(&arena, own->path), &info) != 0)
        os_unlock(&own->lock);
    int error = own->lock.held ? 0 : os_lock(lock_path(&arena, own->path), false, &own->lock);
    error = error ? error : os_disk()->write(os_disk(), own->path, unsaved_text(editor, &arena), WRITE_DURABLY);
    if (error)
        diag_unwritable(editor->said, STR(RECOVERY_FOLDER), os_error_text(error));
    arena_free(&arena);
    return !error;
}

static void try_file(Recovery *recovery, Str path) {
    Arena *arena = &recovery->arena;
    Keepsake *found = &recovery->found;
    Str bytes;
    if (!str_ends_with(path, ".json") || str_equal(path, recovery->own.path) ||
        os_lock(lock_path(arena, path), false, &found->lock) != 0 || !found->lock.held)
        return;
    if (os_disk()->read(os_disk(), arena, path, &bytes) == 0)
        recovery->files = json_get(json_parse(arena, path, bytes, (JsonOptions){0}, NULL), "files");
    if (json_count(recovery->files))
        found->path = path;
    else
        os_unlock(&found->lock);
}

StrVec editor_find_recovery(Editor *editor) {
    Recovery *recovery = recovery_of(editor);
    Arena *arena = &recovery->arena;
    Str folder = path_join(arena, editor->options.root, STR(RECOVERY_FOLDER));
    FolderListing listing = {0};
    StrVec names = {0};
    os_disk()->list(os_disk(), arena, folder, &listing);
    for (size_t i = 0; i < listing.count && !recovery->found.path.size; i++)
        try_file(recovery, path_join(arena, folder, listing.items[i].name));
    JSON_EACH (file, recovery->found.path.size ? recovery->files : (Json){0})
        VEC_PUSH(arena, &names, json_key(file));
    return names;
}

// What the file has gained since stays. Where both have changed, the recovered value wins, and undo gives the other.
static bool recover_file(Editor *editor, Arena *arena, Json kept) {
    const OpenFile *file = editor_open_file(editor, json_key(kept));
    if (!file)
        return false;
    Str versions[] = {str_copy(arena, json_string(json_get(kept, "saved"))),
                      str_copy(arena, json_string(json_get(kept, "draft"))),
                      draft_text(drafts_find(&editor->drafts, file->name), arena)};
    Diags *conflicts = diags_create(arena);
    Str merged =
        str_equal(versions[0], versions[2]) ? versions[1] : editor_merge(arena, file->file, versions, true, conflicts);
    for (size_t i = 0; i < conflicts->list.count; i++) {
        conflicts->list.items[i].severity = merged.data ? SEVERITY_WARNING : SEVERITY_ERROR;
        diag_add_copy(editor->said, &conflicts->list.items[i]);
    }
    return merged.data && editor_put_text(editor, "Recover", file->name, merged);
}

// A file may rely on what another gains, so those that fail get more tries.
static bool recover_files(Editor *editor, Arena *arena, Json files) {
    size_t left = json_count(files);
    bool *is_back = ARENA_ARRAY(arena, bool, left);
    for (size_t before = SIZE_MAX; left && left < before;) {
        size_t index = 0;
        before = left;
        for (Json kept = json_first(files); kept.node; kept = json_next(kept), index++) {
            bool is_new = !is_back[index] && recover_file(editor, arena, kept);
            is_back[index] |= is_new;
            left -= is_new;
        }
    }
    return left == 0;
}

bool editor_recover(Editor *editor, bool accepts) {
    Recovery *recovery = recovery_of(editor);
    Keepsake *found = &recovery->found;
    if (!found->path.size)
        return true;
    Arena arena = {0};
    editor_end_step(editor);
    bool is_done = !accepts || (editor_open_project(editor) && recover_files(editor, &arena, recovery->files));
    editor_end_step(editor);
    arena_free(&arena);
    if (is_done && (!accepts || editor_keep_unsaved(editor))) {
        discard(found);
        return true;
    }
    // It stays locked, so that only the next session offers it again.
    editor_refuse(editor, "not all could be brought back; the unsaved texts stay in %.*s", STR_ARG(found->path));
    VEC_PUSH(&editor->arena, &recovery->put_off, found->lock);
    *found = (Keepsake){0};
    return false;
}
