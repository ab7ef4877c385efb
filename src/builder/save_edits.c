// The gathered changes, as one transaction on the source as it is now.
#include "builder/save_edits.h"

typedef struct Move {
    uint32_t depth;
    uint32_t subject;
} Move;

static Str entity_address(const ValueNames *names, uint32_t number) {
    return ((const Editor *)names)->save->subjects.items[number - 1].address;
}

static Transaction *with_selected(Editor *editor, uint32_t subject) {
    editor->transaction.selection = (StrVec){&editor->save->subjects.items[subject].address, 1, 1};
    return &editor->transaction;
}

static bool is_gone(const Editor *editor, uint32_t subject) {
    return subject < editor->save->row_count && editor->numbers[subject] == NO_INDEX;
}

static void copy_all(Diags *to, const Diags *from) {
    diags_add_all(to, from);
}

// Null after an error. `orphans` gets the others.
static const Prefab *resolve(Editor *editor, Diags *orphans) {
    Diags *found = diags_create(editor->save->arena);
    const Prefab *prefab = transaction_resolve(&editor->transaction, (Str){0}, found);
    Arena scratch = {0};
    // That is what finds references to removed entities.
    for (size_t row = 0; prefab && row < prefab->rows.count; row++, arena_reset(&scratch))
        prefab_entity_components(&editor->transaction.resolved, prefab->rows.items[row], &scratch);
    arena_free(&scratch);
    for (size_t i = 0; i < found->list.count; i++)
        if (found->list.items[i].code == DIAG_ORPHAN)
            diag_add_copy(orphans, &found->list.items[i]);
    if (prefab && !found->error_count)
        return prefab;
    copy_all(editor->save->diags, found);
    diag_report(editor->save->diags, DIAG_EDIT_REFUSED, place_of_file(editor->save->file),
                "nothing is saved, since the prefab would have these errors");
    return NULL;
}

static void match_rows(Editor *editor) {
    const Save *save = editor->save;
    const Prefab *found = &editor->found;
    editor->numbers = ARENA_RAW(save->arena, uint32_t, save->row_count);
    editor->rows = ARENA_RAW(save->arena, uint32_t, found->document->entity_count);
    memset(editor->numbers, 0xff, save->row_count * sizeof(uint32_t));
    memset(editor->rows, 0xff, found->document->entity_count * sizeof(uint32_t));
    for (size_t i = 0; i < found->rows.count; i++) {
        uint32_t number = found->rows.items[i];
        uint32_t row = pci_row_with_id(save->instance->prefab, prefab_entity_id(found, number));
        editor->rows[number] = row;
        if (row != PCI_NONE)
            editor->numbers[row] = number;
    }
}

static bool add_entities(Editor *editor) {
    Save *save = editor->save;
    for (Subject *subject = save->subjects.items + save->row_count;
         subject < save->subjects.items + save->subjects.count; subject++) {
        if (!transaction_add(with_selected(editor, 0), subject->label, (Str){0}))
            return false;
        subject->address = editor->transaction.selection.items[0];
        subject->id = hash_fnv(subject->address);
    }
    return true;
}

static int compare_moves(const void *a, const void *b) {
    const Move *first = a;
    const Move *second = b;
    return first->depth == second->depth ? COMPARE(first->subject, second->subject)
                                         : COMPARE(first->depth, second->depth);
}

// From the top down, so that no step on the way makes a loop.
static bool move_entities(Editor *editor) {
    Save *save = editor->save;
    const Subject *subjects = save->subjects.items;
    VEC(Move) moves = {0};
    for (uint32_t i = 1; i < save->subjects.count; i++) {
        Move move = {0, i};
        for (uint32_t up = i; subjects[i].is_moved && up && move.depth < save->subjects.count; up = subjects[up].parent)
            move.depth++;
        if (subjects[i].is_moved && (is_gone(editor, i) || is_gone(editor, subjects[i].parent)))
            save_leave_out(save, i, STR("the parent"), "one of the two is no longer in the source");
        else if (subjects[i].is_moved)
            VEC_PUSH(save->arena, &moves, move);
    }
    VEC_SORT(&moves, compare_moves);
    for (size_t i = 0; i < moves.count; i++) {
        uint32_t subject = moves.items[i].subject;
        if (subject < save->row_count)
            clash_check_parent(editor, subject);
        if (!transaction_set(with_selected(editor, subject), STR("parent"),
                             json_quoted(save->arena, subjects[subjects[subject].parent].address)))
            return false;
    }
    return true;
}

static Str replacing_json(const Editor *editor, const Type *type, const Value *value) {
    if (!type->is_map)
        return value_json(editor->save->arena, type, value, &editor->names);
    Buffer text = {.arena = editor->save->arena};
    JsonWriter writer = {.out = &text};
    // Written by key, it would merge with the list below, and an item that the game took out would stay.
    json_begin_array(&writer);
    for (size_t i = 0; i < value->count; i++)
        value_write(&writer, type->item, &value->items[i], &editor->names);
    json_end_array(&writer);
    return buffer_text(&text);
}

// A new item's key is in its path, and its defaults stay free to change.
static Str json_after(const Editor *editor, const Difference *change) {
    Arena *arena = editor->save->arena;
    const Type *type = change->type;
    if (!change->after)
        return STR("null");
    if (!change->list || change->list->is_map)
        return replacing_json(editor, type, change->after);
    Value item = *change->after;
    item.items = arena_copy(arena, item.items, item.count, sizeof(Value));
    for (size_t i = 0; i < item.count; i++)
        if (&type->fields.items[i] == change->list->key ||
            values_match(arena, type->fields.items[i].type, &item.items[i], &type->initial.items[i], 0))
            item.items[i].state = VALUE_UNSET;
    return replacing_json(editor, type, &item);
}

// Where nothing lies below, a component goes by taking it out of the file.
static bool has_nothing_below(const Editor *editor, const Difference *change) {
    const Prefab *found = &editor->found;
    if (change->component == found->transform_type || change->subject >= editor->save->row_count)
        return false;
    const Entity *entity = &found->entities[editor->numbers[change->subject]];
    return entity->first_applied == entity->last_applied && found->applied.items[entity->first_applied].depth == 0;
}

static SourcePart source_part(Editor *editor, const Difference *change) {
    Arena *arena = editor->save->arena;
    Components components = prefab_entity_components(&editor->found, editor->numbers[change->subject], arena);
    SourcePart part = {components_find(&components, change->component), change->component, NULL};
    if (part.component)
        part.value = change->path.size ? value_part(arena, &part.type, &part.component->value, change->path)
                                       : &part.component->value;
    return part;
}

static bool write_change(Editor *editor, const Difference *change) {
    const Save *save = editor->save;
    Str name = change->component->name;
    Str path = change->path.size ? str_format(save->arena, "%.*s.%.*s", STR_ARG(name), STR_ARG(change->path)) : name;
    // A destroyed entity's components go with it, and only have to be checked.
    if (save->subjects.items[change->subject].is_removed) {
        if (!is_gone(editor, change->subject))
            clash_check_value(editor, change, source_part(editor, change), path);
        return true;
    }
    if (is_gone(editor, change->subject)) {
        save_leave_out(save, change->subject, path, "the entity is no longer in the source");
        return true;
    }
    bool is_in_source = change->subject < save->row_count;
    SourcePart source = is_in_source ? source_part(editor, change) : (SourcePart){0};
    Str unseen = unseen_reference_in(editor, change, source);
    if (unseen.size) {
        save_leave_out(
            save, change->subject, path,
            str_format(save->arena, "it refers to \"%.*s\", which the game does not have", STR_ARG(unseen)).data);
        return true;
    }
    if (is_in_source)
        clash_check_value(editor, change, source, path);
    Transaction *transaction = with_selected(editor, change->subject);
    if (change->path.size)
        return transaction_set(transaction, path, json_after(editor, change));
    if (change->after)
        return transaction_set(transaction, path, STR("{}"));
    return has_nothing_below(editor, change) ? transaction_unset(transaction, path)
                                             : transaction_set(transaction, path, STR("null"));
}

static bool remove_entities(Editor *editor) {
    const Save *save = editor->save;
    StrVec doomed = {0};
    for (uint32_t row = 0; row < save->row_count; row++) {
        if (!save->subjects.items[row].is_removed || is_gone(editor, row))
            continue;
        clash_check_new_components(editor, row);
        clash_check_labels(editor, row);
        VEC_PUSH(save->arena, &doomed, save->subjects.items[row].address);
    }
    editor->transaction.selection = doomed;
    return !doomed.count || transaction_remove(&editor->transaction);
}

void save_plan(Save *save, Plan *plan) {
    Editor editor = {{entity_address}, .save = save};
    Diags *old_orphans = diags_create(save->arena);
    Diags *orphans = diags_create(save->arena);
    if (!transaction_begin(&editor.transaction, save->arena, plan->reader, save->project->settings.prefab_rules,
                           save->name, &(StrVec){0}, save->diags) ||
        !resolve(&editor, old_orphans))
        return;
    editor.found = editor.transaction.resolved;
    match_rows(&editor);
    bool is_fine = add_entities(&editor) && move_entities(&editor);
    for (size_t i = 0; is_fine && i < save->changes.count; i++)
        is_fine = write_change(&editor, &save->changes.items[i]);
    const Prefab *result = is_fine && remove_entities(&editor) ? resolve(&editor, orphans) : NULL;
    if (!result)
        return;
    clash_check_survivors(&editor, result);
    if (orphans->list.count > old_orphans->list.count) {
        copy_all(save->diags, orphans);
        diag_report(save->diags, DIAG_EDIT_REFUSED, place_of_file(save->file),
                    "nothing is saved, since a reference would lose its entity");
        diag_note(save->diags, "fix: save the entity that refers to it too");
    }
    plan_commit(plan, &editor.transaction);
}
