// Edits that reach into other prefabs, or make them.
#include "base/path.h"
#include "edit/session.h"
#include "edit/sites.h"

// Returns the path that it will have, or nothing after an error.
static Str find_new_file(Editor *editor, Arena *arena, Str name, bool is_prefab) {
    if (!editor_open_project(editor))
        return (Str){0};
    const Project *project = &editor->workspace->project;
    const Asset *neighbour = editor->stage ? assets_find(&project->assets, editor->stage->document.name) : NULL;
    Str file = str_equal(path_normalize(arena, name), name) ? assets_file_for(arena, &project->assets, name, neighbour)
                                                            : (Str){0};
    if (asset_kind_of(&project->settings, name) != (is_prefab ? ASSET_PREFAB : ASSET_DATA))
        editor_refuse(editor, "the name has to end with \"%s\"", is_prefab ? ".prefab.json" : ".asset.json");
    else if (assets_find(&project->assets, name))
        editor_refuse(editor, "\"%.*s\" is there already", STR_ARG(name));
    else if (!file.size)
        editor_refuse(editor, "\"%.*s\" would be in no asset folder", STR_ARG(name));
    else
        return file;
    return (Str){0};
}

// `members` follow the version.
static bool make_file(Editor *editor, Arena *arena, Str name, bool is_prefab, Str members) {
    Str file = find_new_file(editor, arena, name, is_prefab);
    return file.size &&
           editor_write_source(editor, file, str_format(arena, "{\n  \"precast\": 1%.*s\n}\n", STR_ARG(members)),
                               (Str){0});
}

static Str member_text(Arena *arena, const char *key, Str value) {
    return str_format(arena, ",\n  \"%s\": %s", key, json_quoted(arena, value).data);
}

bool editor_make_file(Editor *editor, Str name, Str type) {
    Arena arena = {0};
    const Type *known = type.size && editor_open_project(editor) ? types_find(editor->workspace->types, type) : NULL;
    bool is_done = type.size && !(known && type_is_of_assets(known))
                       ? editor_refuse(editor, "no struct \"%.*s\" is marked @asset", STR_ARG(type))
                       : make_file(editor, &arena, name, !known, known ? member_text(&arena, "type", type) : (Str){0});
    arena_free(&arena);
    return is_done;
}

bool editor_make_variant(Editor *editor, Str base, Str name) {
    Stage *stage = editor_open_project(editor) ? stage_open(editor->workspace, base, editor->said) : NULL;
    if (!stage)
        return false;
    Arena arena = {0};
    bool is_prefab = stage->is_prefab;
    Str members = is_prefab ? member_text(&arena, "prefab", stage->document.name)
                            : str_format(&arena, "%s%s", member_text(&arena, "type", stage->data.type->name).data,
                                         member_text(&arena, "base", stage->document.name).data);
    stage_close(stage);
    bool is_done = make_file(editor, &arena, name, is_prefab, members);
    arena_free(&arena);
    return is_done;
}

// Several entities get a common parent first, in their midst.
static bool group_selection(Editor *editor, Arena *arena, Str name) {
    IndexVec tops = editor_selected_tops(editor, arena);
    Matrix middle = MATRIX_IDENTITY;
    if (tops.count < 2)
        return true;
    for (size_t i = 0; i < tops.count; i++)
        for (int k = 0; k < 3; k++)
            middle.m[k][3] += editor_world(editor, tops.items[i]).m[k][3] / (double)tops.count;
    const Prefab *prefab = &editor->stage->prefab;
    uint64_t parent = prefab_entity_id(prefab, prefab->entities[tops.items[0]].parent);
    uint64_t group = editor_add(editor, &(NewEntity){name, .parent = parent, .world = &middle});
    if (!group || !editor_reparent(editor, group, 0))
        return false;
    editor_select(editor, &group, 1, SELECT_ONLY);
    return true;
}

static bool restore_outward(Editor *editor, Arena *arena, const OutwardReferences *outward) {
    Assignments assignments = {0};
    VEC_EACH (const OutwardReference, item, outward)
        VEC_PUSH(
            arena, &assignments,
            (Assignment){document_find(editor->stage->prefab.document, item->address).number, item->path, item->json});
    return editor_assign_in(editor, editor->stage, "Make prefab", &assignments, false);
}

static bool make_prefab(Editor *editor, Arena *arena, Str name) {
    Transaction transaction;
    OutwardReferences outward = {0};
    Str file = str_copy(arena, find_new_file(editor, arena, name, true));
    if (!file.size || !group_selection(editor, arena, prefab_root_name(name)) ||
        !editor_begin_on_tops(editor, &transaction, arena))
        return false;
    Str level = str_copy(arena, transaction.document.name);
    Str text = transaction_extract(&transaction, name, &outward);
    Str rest = syntax_text(transaction.draft);
    if (!text.data || !editor_write_source(editor, file, text, (Str){0}))
        return false;
    // Taking the new file in takes in any other change too, which `rest` would undo.
    if (!str_equal(draft_text(drafts_find(&editor->drafts, level), arena), transaction.document.bytes))
        return editor_refuse(editor, "%.*s has just changed, so it has no instance of the new prefab", STR_ARG(level));
    return editor_put_text(editor, "Make prefab", level, rest) && restore_outward(editor, arena, &outward);
}

bool editor_make_prefab(Editor *editor, Str name) {
    Arena arena = {0};
    name = str_copy(&arena, name);
    bool is_done = editor_expect_stage(editor) && editor_refresh(editor, PC_CONFLICT_FAILS) &&
                   editor_open_file(editor, editor->stage->document.name);
    if (is_done) {
        editor_end_step(editor);
        is_done = make_prefab(editor, &arena, name);
        editor->history.open.label = STR("Make prefab");
        if (!is_done)
            editor_cancel_step(editor);
    }
    arena_free(&arena);
    return is_done;
}

// Unpacking writes what applies, so an orphan would be lost.
static bool has_no_orphans(Editor *editor, const Transaction *transaction) {
    const Document *document = editor->stage->prefab.document;
    bool is_so = true;
    for (size_t i = 0; is_so && i < transaction->selection.count; i++) {
        uint32_t entity = document_find(document, transaction->selection.items[i]).number;
        const Member *member = document_holder_of(document, entity);
        is_so = !member->number || editor_expect_no_orphan(editor, member->json);
    }
    return is_so;
}

bool editor_unpack(Editor *editor) {
    Arena arena = {0};
    Transaction transaction;
    Ids ids = ids_copy(&arena, &editor->selection.ids);
    bool is_done = editor_begin(editor, &transaction, &arena, &ids) && has_no_orphans(editor, &transaction) &&
                   transaction_unpack(&transaction) && editor_commit(editor, "Unpack", &transaction, false);
    arena_free(&arena);
    return is_done;
}
