// Edits that change the tree.
#include "edit/session.h"
#include "edit/sites.h"
#include "prefab/edit/fields.h"

static uint64_t root_unless(uint64_t id) {
    return id ? id : hash_fnv(STR("."));
}

static bool describe(Editor *editor, Transaction *transaction, const NewEntity *entity, uint32_t parent) {
    Arena *arena = transaction->arena;
    Syntax *added = transaction_member(transaction, transaction->selection.items[0]);
    Assignments placing = {0};
    if (entity->components.size &&
        !syntax_add(added, STR("components"), str_copy(arena, str_trim(entity->components)), false))
        return editor_refuse(editor, "the components of a new entity are no JSON");
    if (entity->world) {
        Matrix matrix = matrix_multiply(matrix_inverse(editor_world(editor, parent)), *entity->world);
        Trs local = trs_from_matrix(&matrix);
        // The position is always said, since a prefab's root may have one.
        Trs unsaid = {VEC3(local.position.v[0] + 1, 0, 0), QUAT_IDENTITY, .scale = VEC3(1, 1, 1)};
        assign_transform(arena, &placing, 0, &unsaid, &local, false);
    }
    for (size_t i = 0; i < placing.count; i++)
        if (placing.items[i].path.size)
            fields_set(transaction->reader, syntax_ensure(added, STR("components"), false), placing.items[i].path,
                       placing.items[i].json);
    return true;
}

uint64_t editor_add(Editor *editor, const NewEntity *entity) {
    Arena arena = {0};
    Transaction transaction;
    uint64_t parent = root_unless(entity->parent);
    Str prefab = str_copy(&arena, entity->prefab);
    size_t mark = str_find_last(prefab, '#');
    Str name = entity->name.size   ? str_copy(&arena, entity->name)
               : mark != NOT_FOUND ? str_skip(prefab, str_find_last(prefab, '/') + 1)
               : prefab.size       ? prefab_root_name(prefab)
                                   : STR("Entity");
    bool is_added = editor_begin(editor, &transaction, &arena, &(Ids){&parent, 1, 1}) &&
                    transaction_add(&transaction, name, prefab) &&
                    describe(editor, &transaction, entity, editor_number(editor, parent)) &&
                    editor_commit(editor, "Add", &transaction, false);
    uint64_t id = is_added ? hash_fnv(transaction.selection.items[0]) : 0;
    if (is_added)
        id_map_add(&editor->history.open.arena, &editor->history.open.added, id, 0);
    arena_free(&arena);
    return id;
}

bool editor_remove(Editor *editor, const Ids *ids) {
    Arena arena = {0};
    Transaction transaction;
    Ids doomed = ids_copy(&arena, ids); // They may be the selection's, which a new stage replaces.
    bool is_done = editor_begin(editor, &transaction, &arena, &doomed) && transaction_drop_references(&transaction) &&
                   transaction_remove(&transaction) && editor_commit(editor, "Delete", &transaction, false);
    arena_free(&arena);
    return is_done;
}

bool editor_begin_on_tops(Editor *editor, Transaction *transaction, Arena *arena) {
    IndexVec tops = editor_selected_tops(editor, arena);
    Ids ids = {0};
    for (size_t i = 0; i < tops.count; i++)
        VEC_PUSH(arena, &ids, prefab_entity_id(&editor->stage->prefab, tops.items[i]));
    return editor_begin(editor, transaction, arena, &ids);
}

Str editor_copy(Editor *editor, Arena *arena) {
    Arena scratch = {0};
    Transaction transaction;
    Str text = editor_begin_on_tops(editor, &transaction, &scratch) ? transaction_copy(&transaction) : (Str){0};
    text = text.data ? str_copy(arena, text) : text;
    arena_free(&scratch);
    return text;
}

static bool paste(Editor *editor, const char *label, Str text, uint64_t parent) {
    Arena arena = {0};
    Transaction transaction;
    bool is_done =
        editor_begin(editor, &transaction, &arena, &(Ids){&parent, parent != 0, 1}) &&
        transaction_paste(&transaction, text,
                          parent ? editor_address(editor, editor_number(editor, parent), &arena) : (Str){0}) &&
        editor_commit(editor, label, &transaction, true);
    arena_free(&arena);
    return is_done;
}

bool editor_paste(Editor *editor, Str text, uint64_t parent) {
    return paste(editor, "Paste", text, parent);
}

bool editor_duplicate(Editor *editor) {
    Arena arena = {0};
    Str text = editor_copy(editor, &arena);
    bool is_done = text.data && paste(editor, "Duplicate", text, 0);
    arena_free(&arena);
    return is_done;
}

static bool keep_in_place(Editor *editor, Transaction *transaction, uint32_t parent) {
    Arena *arena = transaction->arena;
    StrVec selection = transaction->selection;
    bool is_done = true;
    for (size_t i = 0; is_done && i < selection.count; i++) {
        uint32_t entity = editor_number(editor, hash_fnv(selection.items[i]));
        Assignments placing = {0};
        if (editor->stage->prefab.entities[entity].parent != parent)
            assign_world(editor, arena, &placing, entity, editor_world(editor, parent), editor_world(editor, entity));
        transaction->selection = (StrVec){&selection.items[i], 1, 1};
        for (size_t k = 0; is_done && k < placing.count; k++)
            is_done = !placing.items[k].path.size ||
                      transaction_set(transaction, placing.items[k].path, placing.items[k].json);
    }
    transaction->selection = selection;
    return is_done;
}

static bool reparent(Editor *editor, Arena *arena, uint64_t parent, uint64_t follower) {
    Transaction transaction;
    if (!editor_begin_on_tops(editor, &transaction, arena))
        return false;
    const Prefab *prefab = &editor->stage->prefab;
    uint32_t above = editor_expect_entity(editor, root_unless(parent));
    uint32_t next = follower ? editor_expect_entity(editor, follower) : NO_INDEX;
    if (above == NO_INDEX || (follower && next == NO_INDEX))
        return false;
    while (next != NO_INDEX &&
           (prefab->entities[next].row == NO_INDEX || editor_is_selected(editor, prefab_entity_id(prefab, next))))
        next = prefab->entities[next].next_sibling;
    return keep_in_place(editor, &transaction, above) &&
           transaction_move(&transaction, prefab_entity_address(arena, prefab, above),
                            next == NO_INDEX ? (Str){0} : prefab_entity_address(arena, prefab, next)) &&
           editor_commit(editor, "Move in the tree", &transaction, false);
}

bool editor_reparent(Editor *editor, uint64_t parent, uint64_t follower) {
    Arena arena = {0};
    bool is_done = reparent(editor, &arena, parent, follower);
    arena_free(&arena);
    return is_done;
}
