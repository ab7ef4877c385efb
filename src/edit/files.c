// The files that have drafts, and the cooked folder as those make it.
#include "base/path.h"
#include "base/text.h"
#include "edit/session.h"
#include "os/runtime_files.h"
#include "pipeline/sources.h"
#include "runtime/internal.h"

#include <stdio.h>

OpenFile *editor_find_file(const Editor *editor, Str name) {
    for (size_t i = 0; i < editor->files.count; i++)
        if (str_equal(editor->files.items[i]->name, name))
            return editor->files.items[i];
    return NULL;
}

void open_file_set_saved(OpenFile *file, Str bytes) {
    Arena former = file->arena;
    file->arena = (Arena){0};
    file->saved = bytes.data ? str_copy(&file->arena, bytes) : bytes;
    file->has_changed = true;
    arena_free(&former);
}

OpenFile *editor_open_file(Editor *editor, Str name) {
    Reader *reader = editor->workspace->reader;
    OpenFile *file = editor_find_file(editor, name);
    if (file)
        return file;
    Found found = reader->read_document(reader, name);
    if (!found_asset_or_report(reader, &found, name, (Place){0}, editor->said) ||
        !document_can_be_edited(&found, editor->said))
        return NULL;
    file = ARENA_NEW(&editor->arena, OpenFile);
    *file = (OpenFile){str_copy(&editor->arena, found.name), str_copy(&editor->arena, found.file),
                       .seen_at = editor->workspace->time, .cooked = {.arena = &editor->arena}};
    open_file_set_saved(file, found.bytes);
    drafts_put(&editor->drafts, file->name, found.bytes);
    VEC_PUSH(&editor->arena, &editor->files, file);
    return file;
}

void editor_review_files(Editor *editor) {
    for (size_t i = 0; i < editor->files.count; i++) {
        OpenFile *file = editor->files.items[i];
        bool was_unsaved = file->is_unsaved;
        Arena arena = {0};
        if (file->has_changed)
            file->is_unsaved = !str_equal(draft_text(drafts_find(&editor->drafts, file->name), &arena),
                                          text_decode(&arena, file->saved));
        file->has_changed = false;
        arena_free(&arena);
        if (was_unsaved != file->is_unsaved && editor->outlet.drafted)
            editor->outlet.drafted(editor->outlet.user, file->name, NULL);
    }
}

Str editor_read_source(const Editor *editor, Arena *arena, Str path) {
    const Project *project = &editor->workspace->project;
    Str bytes;
    return project->fs->read(project->fs, arena, path_join(arena, project->root, path), &bytes) == 0 ? bytes : (Str){0};
}

bool editor_write_source(Editor *editor, Str path, Str bytes, Str former) {
    Arena arena = {0};
    SourceStep step = {path, .bytes = bytes, .former = former.data ? digest_of(former) : (Digest){0}};
    bool is_written = sources_change(&arena, &editor->workspace->project, &(SourceSteps){&step, 1, 1}, editor->said);
    arena_free(&arena);
    if (is_written)
        editor_refresh(editor, PC_CONFLICT_FAILS);
    return is_written;
}

static bool is_file_of(const char *path, Str name) {
    char file[sizeof "0123456789abcdef.pc"];
    snprintf(file, sizeof file, PCF_FILE_NAME, (unsigned long long)hash_fnv(name));
    return str_ends_with(str_from(path), file);
}

// Null if the disk has it.
static Str cooked_draft(const Editor *editor, const char *path) {
    Stage *stages[] = {editor->stage, editor->asset};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (stages[i] && is_file_of(path, stages[i]->document.name))
            return stage_cooked(stages[i]);
    for (size_t i = 0; i < editor->files.count; i++) {
        const OpenFile *file = editor->files.items[i];
        if (file->is_unsaved && file->cooked.size && is_file_of(path, file->name))
            return (Str){file->cooked.data, file->cooked.size};
    }
    return (Str){0};
}

static bool cooked_size(void *user, const char *path, size_t *size) {
    Str draft = cooked_draft(user, path);
    *size = draft.size;
    return draft.data || os_runtime_files().size(NULL, path, size);
}

static bool read_cooked_part(void *user, const char *path, uint64_t offset, void *bytes, size_t size) {
    Str draft = cooked_draft(user, path);
    if (!draft.data)
        return os_runtime_files().read_part(NULL, path, offset, bytes, size);
    if (offset > draft.size || size > draft.size - offset)
        return false;
    memcpy(bytes, draft.data + offset, size);
    return true;
}

static bool read_cooked(void *user, const char *path, void *bytes, size_t size) {
    return read_cooked_part(user, path, 0, bytes, size);
}

pc_files editor_files(Editor *editor) {
    return (pc_files){cooked_size, read_cooked, editor, .read_part = read_cooked_part};
}
