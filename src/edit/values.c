// Changing values. The transaction sees a text with only the entities concerned, so a level's size does not count.
#include "edit/session.h"
#include "prefab/edit/fields.h"

typedef struct Excerpt {
    Editor *editor;
    Arena *arena;
    Draft *draft;
    bool restarts;
    StrVec keys;
    bool has_root;
} Excerpt;

static Str piece_of(const Excerpt *excerpt, Str key) {
    Str before =
        excerpt->restarts ? history_piece_before(excerpt->editor, excerpt->arena, excerpt->draft->name, key) : (Str){0};
    return str_copy(excerpt->arena, before.data ? before : draft_piece(excerpt->draft, key));
}

static void choose_pieces(Excerpt *excerpt, const Document *document, const Assignments *assignments) {
    StrMap seen = {0};
    for (uint32_t i = 0; i < assignments->count; i++) {
        Str key = document_holder_of(document, (uint32_t)assignments->items[i].id)->key;
        excerpt->has_root |= !key.size;
        if (key.size && str_map_add(excerpt->arena, &seen, key, i) == i)
            VEC_PUSH(excerpt->arena, &excerpt->keys, key);
    }
}

// Each is on a line of its own with its true indent, which is all that new lines inside it depend on.
static void add_entities(const Excerpt *excerpt, Syntax *root) {
    Syntax *entities = syntax_find(root, STR("entities"));
    Str newline = syntax_newline(root);
    syntax_first(entities);
    for (size_t i = 0; i < excerpt->keys.count; i++) {
        Str key = excerpt->keys.items[i];
        Str before =
            str_format(excerpt->arena, "%.*s%.*s", STR_ARG(newline), STR_ARG(draft_indent(excerpt->draft, key)));
        syntax_insert(entities, entities->last, key, (Layout){.before = before}, piece_of(excerpt, key));
    }
}

static Pieces take_pieces(const Excerpt *excerpt, Syntax *root) {
    Syntax *entities = syntax_find(root, STR("entities"));
    Pieces pieces = {0};
    SYNTAX_EACH (entity, entities)
        VEC_PUSH(excerpt->arena, &pieces, (Piece){entity->key, syntax_value_text(entity)});
    if (entities)
        syntax_set_value(entities, STR("{}"));
    if (excerpt->has_root)
        VEC_PUSH(excerpt->arena, &pieces, (Piece){{0}, syntax_text(root)});
    return pieces;
}

static bool assign(Transaction *transaction, const Assignment *assignment) {
    Str address = prefab_entity_address(transaction->arena, &transaction->resolved, (uint32_t)assignment->id);
    transaction->selection = (StrVec){&address, 1, 1};
    // An excerpt cannot be resolved, and no entity's place in the text has changed.
    transaction->is_resolved = true;
    bool is_done = assignment->json.data ? transaction_set(transaction, assignment->path, assignment->json)
                                         : transaction_unset(transaction, assignment->path);
    transaction->selection = (StrVec){0};
    return is_done;
}

bool editor_assign_in(Editor *editor, const Stage *stage, const char *label, const Assignments *assignments,
                      bool restarts) {
    const OpenFile *file = editor_open_file(editor, stage->document.name);
    if (!file)
        return false;
    Arena arena = {0};
    Excerpt excerpt = {editor, &arena, drafts_find(&editor->drafts, file->name), .restarts = restarts};
    Transaction transaction;
    Found document = stage->document;
    choose_pieces(&excerpt, stage->prefab.document, assignments);
    excerpt.restarts = restarts && excerpt.has_root;
    document.bytes = piece_of(&excerpt, (Str){0});
    excerpt.restarts = restarts;
    bool is_done = transaction_resume(&transaction, &arena, &stage->prefab, document, editor->said);
    if (is_done && excerpt.keys.count)
        add_entities(&excerpt, transaction.draft);
    for (size_t i = 0; is_done && i < assignments->count; i++)
        is_done = !assignments->items[i].path.size || assign(&transaction, &assignments->items[i]);
    Pieces pieces = is_done ? take_pieces(&excerpt, transaction.draft) : (Pieces){0};
    is_done = is_done && editor_put_pieces(editor, label, file->name, &pieces);
    arena_free(&arena);
    return is_done;
}

bool editor_assign(Editor *editor, const char *label, const Assignments *assignments, bool restarts) {
    Arena arena = {0};
    Assignments numbered = {0};
    bool is_known = editor_expect_stage(editor);
    for (size_t i = 0; is_known && i < assignments->count; i++) {
        Assignment assignment = assignments->items[i];
        assignment.id = editor_expect_entity(editor, assignment.id);
        is_known = assignment.id != NO_INDEX;
        VEC_PUSH(&arena, &numbered, assignment);
    }
    bool is_done = is_known && editor_assign_in(editor, editor->stage, label, &numbered, restarts);
    arena_free(&arena);
    return is_done;
}

const char *label_of_assignment(Arena *arena, Str path, Str json) {
    return str_format(arena, "%s %.*s",
                      !json.data             ? "Revert"
                      : str_is(json, "null") ? "Clear"
                                             : "Set",
                      STR_ARG(path))
        .data;
}

bool editor_set(Editor *editor, Str path, Str json) {
    Arena arena = {0};
    Assignments assignments = {0};
    for (size_t i = 0; i < editor->selection.ids.count; i++)
        VEC_PUSH(&arena, &assignments, (Assignment){editor->selection.ids.items[i], path, json});
    bool is_done = editor_assign(editor, label_of_assignment(&arena, path, json), &assignments, false);
    arena_free(&arena);
    return is_done;
}

static bool set_data(Editor *editor, Arena *arena, Str path, Str json) {
    const OpenFile *file = editor_open_file(editor, editor->asset->document.name);
    Transaction transaction;
    if (!file || (json.data && !json_exists(json_parse(arena, path, json, (JsonOptions){0}, editor->said))) ||
        !transaction_open(&transaction, arena, file->file, draft_text(drafts_find(&editor->drafts, file->name), arena),
                          editor->said))
        return false;
    if (json.data || syntax_find(transaction.draft, STR("values")))
        fields_set_in(editor->asset->data.type, syntax_ensure(transaction.draft, STR("values"), true), path,
                      json.data ? str_trim(json) : json);
    Piece whole = {.text = syntax_text(transaction.draft)};
    return editor_put_pieces(editor, label_of_assignment(arena, path, json), file->name, &(Pieces){&whole, 1, 1});
}

bool editor_set_data(Editor *editor, Str path, Str json) {
    Arena arena = {0};
    bool is_done =
        editor->asset ? set_data(editor, &arena, path, json) : editor_refuse(editor, "no data asset is open");
    arena_free(&arena);
    return is_done;
}
