#include "base/text.h"
#include "edit/session.h"
#include "pipeline/sources.h"

bool editor_has_unsaved(Editor *editor) {
    bool is_so = false;
    for (size_t i = 0; i < editor->files.count; i++)
        is_so |= editor->files.items[i]->is_unsaved;
    return is_so;
}

// The first unsaved file that is no longer on the disk as it was read. Null if there is none.
static const OpenFile *find_overtaken(const Editor *editor, Arena *arena) {
    for (size_t i = 0; i < editor->files.count; i++) {
        const OpenFile *file = editor->files.items[i];
        Str bytes = file->is_unsaved ? editor_read_source(editor, arena, file->file) : (Str){0};
        if (bytes.data && !str_equal(bytes, file->saved))
            return file;
    }
    return NULL;
}

static bool write_unsaved(Editor *editor, Arena *arena) {
    SourceSteps steps = {0};
    VEC(OpenFile *) written = {0};
    for (size_t i = 0; i < editor->files.count; i++) {
        OpenFile *file = editor->files.items[i];
        if (!file->is_unsaved)
            continue;
        Str text = draft_text(drafts_find(&editor->drafts, file->name), arena);
        Digest former = editor_read_source(editor, arena, file->file).data ? digest_of(file->saved) : (Digest){0};
        VEC_PUSH(arena, &steps, (SourceStep){file->file, .bytes = text_encode_like(arena, text, file->saved), former});
        VEC_PUSH(arena, &written, file);
    }
    if (steps.count && !sources_change(arena, &editor->workspace->project, &steps, editor->said))
        return false;
    for (size_t i = 0; i < steps.count; i++) {
        open_file_set_saved(written.items[i], steps.items[i].bytes);
        if (digest_equal(steps.items[i].former, (Digest){0}))
            diag_report(editor->said, DIAG_EDIT_PARTIAL, place_of_file(steps.items[i].path),
                        "this file was gone, and has been written again; if it was moved, there are now two");
    }
    editor->version++;
    editor_review_files(editor);
    return true;
}

bool editor_save(Editor *editor) {
    Arena arena = {0};
    editor_end_step(editor);
    editor->has_conflict = false;
    if (editor->workspace && !sources_recover(&arena, &editor->workspace->project, editor->said)) {
        arena_free(&arena);
        return false;
    }
    if ((editor->workspace && editor_follow_moves(editor)) || find_overtaken(editor, &arena))
        editor_refresh(editor, PC_CONFLICT_FAILS);
    const OpenFile *overtaken = find_overtaken(editor, &arena);
    if (overtaken && !editor->has_conflict)
        diag_report(editor->said, DIAG_MERGE_CONFLICT, place_of_file(overtaken->file),
                    "this file has changed on the disk, and cannot be merged with the unsaved edits");
    editor->has_conflict = overtaken != NULL;
    bool is_saved = !overtaken && write_unsaved(editor, &arena);
    arena_free(&arena);
    return is_saved;
}
