// Files that precast mv moves while they are open. Each one's path follows at once, so a save goes to the new place.
// Its name follows when a workspace that knows the new one is adopted.
#include "edit/session.h"
#include "pipeline/recent_moves.h"

// One that is only looked at has no draft yet.
static void open_if_moved(Editor *editor, Arena *arena, const Stage *stage) {
    const Workspace *workspace = editor->workspace;
    if (stage && recent_moves_follow(arena, &workspace->project, stage->document.file, workspace->time).size &&
        document_can_be_edited(&stage->document, diags_create(arena)))
        editor_open_file(editor, stage->document.name);
}

static bool is_open(const Editor *editor, Str path) {
    for (size_t i = 0; i < editor->files.count; i++)
        if (str_equal(editor->files.items[i]->file, path))
            return true;
    return false;
}

bool editor_follow_moves(Editor *editor) {
    const Project *project = &editor->workspace->project;
    Arena arena = {0};
    bool has_any = false;
    open_if_moved(editor, &arena, editor->stage);
    open_if_moved(editor, &arena, editor->asset);
    for (size_t i = 0; i < editor->files.count; i++, arena_reset(&arena)) {
        OpenFile *file = editor->files.items[i];
        int64_t now = project->fs->now(project->fs);
        Str place = recent_moves_follow(&arena, project, file->file, file->seen_at);
        if (!place.size || is_open(editor, place))
            continue;
        diag_report(editor->said, DIAG_EDIT_NOTE, place_of_file(place), "%.*s has moved here", STR_ARG(file->file));
        file->file = str_copy(&editor->arena, place);
        file->seen_at = now;
        has_any = file->has_moved = true;
    }
    arena_free(&arena);
    return has_any;
}

Str editor_name_in(const Editor *editor, const Workspace *workspace, Str name) {
    const OpenFile *file = editor_find_file(editor, name);
    Arena scratch = {0};
    const Asset *asset =
        file && file->has_moved ? project_asset_of_file(&scratch, &workspace->project, file->file) : NULL;
    arena_free(&scratch);
    return asset && !editor_find_file(editor, asset->name) ? asset->name : name;
}

void editor_lend_drafts(Editor *editor, const Workspace *workspace) {
    Arena arena = {0};
    for (size_t i = 0; i < editor->files.count; i++) {
        Str former = editor->files.items[i]->name;
        Str name = editor_name_in(editor, workspace, former);
        if (!str_equal(name, former))
            drafts_put(&editor->drafts, name, draft_text(drafts_find(&editor->drafts, former), &arena));
    }
    arena_free(&arena);
}

static void rename_in_step(Step *step, Str former, Str name) {
    step->prefab = str_equal(step->prefab, former) ? name : step->prefab;
    step->asset = str_equal(step->asset, former) ? name : step->asset;
    for (size_t i = 0; i < step->deeds.count; i++)
        if (step->deeds.items[i].kind != DEED_FILE && str_equal(step->deeds.items[i].name, former))
            step->deeds.items[i].name = name;
}

static void rename_file(Editor *editor, OpenFile *file, Str name) {
    Str former = file->name;
    file->name = str_copy(&editor->arena, name);
    file->has_moved = false;
    drafts_drop(&editor->drafts, former);
    rename_in_step(&editor->history.open, former, file->name);
    for (size_t i = 0; i < editor->history.steps.count; i++)
        rename_in_step(&editor->history.steps.items[i], former, file->name);
    if (editor->outlet.drafted)
        editor->outlet.drafted(editor->outlet.user, former, NULL);
    editor_announce(editor, file, NULL);
}

void editor_settle_names(Editor *editor, const Workspace *workspace, bool is_adopted) {
    for (size_t i = 0; i < editor->files.count; i++) {
        OpenFile *file = editor->files.items[i];
        Str name = editor_name_in(editor, workspace, file->name);
        if (str_equal(name, file->name))
            continue;
        if (is_adopted)
            rename_file(editor, file, name);
        else
            drafts_drop(&editor->drafts, name);
    }
}
