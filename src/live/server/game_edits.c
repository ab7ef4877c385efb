// A game's changes go through an editing session of its own, so they are checked, merged and saved as the editor's are.
#include "edit/session.h"
#include "live/server/hub.h"

static void show_draft(void *user, Str name, const Pieces *pieces) {
    Client *client = user;
    Editor *editor = client->editor;
    Source *source = texts_find(client->hub, name);
    const OpenFile *file = editor_find_file(editor, name);
    bool is_unsaved = file && file->is_unsaved;
    Arena scratch = {0};
    if (is_unsaved && (!pieces || texts_put_pieces(client, name, pieces)))
        texts_put_draft(client, name, draft_text(drafts_find(&editor->drafts, name), &scratch));
    else if (source && !is_unsaved)
        texts_drop(client, source);
    arena_free(&scratch);
}

static void answer(Client *client, const char *verb, Str name, bool is_done) {
    if (is_done)
        pcl_put(&client->line, "done", verb, NULL, 0);
    else
        client_refuse(client, verb, name, client->editor->said);
    editor_clear_said(client->editor);
}

static bool read_assignment(Json change, Assignment *assignment) {
    Json entity = json_get(change, "entity");
    Json json = json_get(change, "json");
    Number id = json_number(entity);
    *assignment = (Assignment){json_kind(entity) == JSON_STRING ? hash_fnv(json_string(entity)) : id.magnitude,
                               json_string(json_get(change, "path")), json_string(json)};
    return assignment->id && assignment->path.size && (assignment->json.size || json_kind(json) == JSON_NULL);
}

static bool read_assignments(Arena *arena, Str body, Assignments *assignments) {
    Json all = json_parse(arena, STR("set"), str_copy(arena, body), (JsonOptions){0}, NULL);
    JSON_EACH (change, all) {
        VEC_PUSH(arena, assignments, (Assignment){0});
        if (!read_assignment(change, VEC_LAST(assignments)))
            return false;
    }
    return json_kind(all) == JSON_ARRAY;
}

void game_edits_set(Client *client, Str name, Str body, Arena *scratch) {
    Assignments assignments = {0};
    if (!read_assignments(scratch, body, &assignments)) {
        client_refuse_text(client, "set", name,
                           "its body has to be a JSON array of objects with \"entity\", \"path\" and \"json\"");
        return;
    }
    if (!client->editor) {
        client->editor = editor_create(&client->hub->options, (EditorOutlet){.drafted = show_draft, .user = client});
        client->editor->leaves_cooking = true;
    }
    Editor *editor = client->editor;
    bool is_open = (editor->stage && str_equal(editor->stage->document.name, name)) || editor_open(editor, name);
    if (is_open && !(editor->stage && str_equal(editor->stage->document.name, name)))
        client_refuse_text(client, "set", name, "that is no prefab");
    else
        answer(client, "set", name, is_open && editor_assign(editor, "Set", &assignments, false));
    // A game has no undo, and may set a value in every frame.
    editor_clear_said(editor);
    history_free(&editor->history);
    editor->history = (History){0};
}

// Where the game and a file have changed the same value, the game wins, as it does with the builder. But a file with
// errors is somebody's work in hand, and is never given up for the game's version.
static void merge_with_disk(Editor *editor) {
    editor_clear_said(editor);
    editor_refresh(editor, PC_CONFLICT_FAILS);
    bool is_about_values = editor->has_conflict;
    for (size_t i = 0; i < editor->said->list.count; i++)
        is_about_values &= editor->said->list.items[i].code == DIAG_MERGE_CONFLICT;
    editor->offers_whole_side = false;
    if (is_about_values)
        editor_refresh(editor, PC_CONFLICT_KEEPS_MINE);
    editor_clear_said(editor);
}

void game_edits_save(Client *client) {
    Editor *editor = client->editor;
    if (!editor || !editor->workspace) {
        pcl_put(&client->line, "done", "save", NULL, 0);
        return;
    }
    editor_review_files(editor);
    bool is_saved = editor_save(editor);
    if (!is_saved && editor->has_conflict) {
        merge_with_disk(editor);
        is_saved = editor_save(editor);
    }
    answer(client, "save", (Str){0}, is_saved);
}

void game_edits_follow_disk(Client *client) {
    if (client->editor && editor_has_unsaved(client->editor)) {
        merge_with_disk(client->editor);
        return;
    }
    editor_destroy(client->editor);
    client->editor = NULL;
}
