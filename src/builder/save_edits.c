// The gathered changes, as one transaction on the source as it is now.
#include "builder/save_edits.h"

static Str entity_address(const ValueNames *names, uint32_t number) {
    return ((const SaveEdit *)names)->save->subjects.items[number - 1].address;
}

static Transaction *with_selected(SaveEdit *edit, uint32_t subject) {
    edit->transaction.selection = (StrVec){&edit->save->subjects.items[subject].address, 1, 1};
    return &edit->transaction;
}

static bool is_gone(const SaveEdit *edit, uint32_t subject) {
    return subject < edit->save->row_count && edit->numbers[subject] == NO_INDEX;
}

// Null after an error. `orphans` gets the others.
static const Prefab *resolve(SaveEdit *edit, Diags *orphans) {
    Diags *found = diags_create(edit->save->arena);
    const Prefab *prefab = transaction_resolve(&edit->transaction, (Str){0}, found);
    Arena scratch = {0};
    // That is what finds references to removed entities.
    for (size_t row = 0; prefab && row < prefab->rows.count; row++, arena_reset(&scratch))
        prefab_entity_components(&edit->transaction.resolved, prefab->rows.items[row], &scratch);
    arena_free(&scratch);
    for (size_t i = 0; i < found->list.count; i++)
        if (found->list.items[i].code == DIAG_ORPHAN)
            diag_add_copy(orphans, &found->list.items[i]);
    if (prefab && !found->error_count)
        return prefab;
    diags_add_all(edit->save->diags, found);
    diag_report(edit->save->diags, DIAG_EDIT_REFUSED, place_of_file(edit->save->file),
                "nothing is saved, since the prefab would have these errors");
    return NULL;
}

static void match_rows(SaveEdit *edit) {
    const Save *save = edit->save;
    const Prefab *found = &edit->found;
    edit->numbers = ARENA_RAW(save->arena, uint32_t, save->row_count);
    edit->rows = ARENA_RAW(save->arena, uint32_t, found->document->entity_count);
    memset(edit->numbers, 0xff, save->row_count * sizeof(uint32_t));
    memset(edit->rows, 0xff, found->document->entity_count * sizeof(uint32_t));
    for (size_t i = 0; i < found->rows.count; i++) {
        uint32_t number = found->rows.items[i];
        uint32_t row = pci_row_with_id(save->instance->prefab, prefab_entity_id(found, number));
        edit->rows[number] = row;
        if (row != PCI_NONE)
            edit->numbers[row] = number;
    }
}

// No addition or move changes what the next one looks up, so each batch shares one resolution. That also lets moves
// pass through a loop of parents on their way.
static bool add_entities(SaveEdit *edit) {
    Save *save = edit->save;
    for (size_t i = save->row_count; i < save->subjects.count; i++) {
        Subject *subject = &save->subjects.items[i];
        edit->transaction.is_resolved |= i > save->row_count;
        if (!transaction_add(with_selected(edit, 0), subject->label, (Str){0}))
            return false;
        subject->address = edit->transaction.selection.items[0];
        subject->id = hash_fnv(subject->address);
    }
    return true;
}

static bool move_entities(SaveEdit *edit) {
    Save *save = edit->save;
    const Subject *subjects = save->subjects.items;
    bool has_begun = false;
    for (uint32_t i = 1; i < save->subjects.count; i++) {
        if (!subjects[i].is_moved)
            continue;
        if (is_gone(edit, i) || is_gone(edit, subjects[i].parent)) {
            save_leave_out(save, i, STR("the parent"), "one of the two is no longer in the source");
            continue;
        }
        if (i < save->row_count)
            clash_check_parent(edit, i);
        edit->transaction.is_resolved |= has_begun;
        has_begun = true;
        if (!transaction_set(with_selected(edit, i), STR("parent"),
                             json_quoted(save->arena, subjects[subjects[i].parent].address)))
            return false;
    }
    return true;
}

static Str replacing_json(const SaveEdit *edit, const Type *type, const Value *value) {
    if (!type->is_map)
        return value_json(edit->save->arena, type, value, &edit->names);
    Buffer text = {.arena = edit->save->arena};
    JsonWriter writer = {.out = &text};
    // Written by key, it would merge with the list below, and an item that the game took out would stay.
    json_begin_array(&writer);
    for (size_t i = 0; i < value->count; i++)
        value_write(&writer, type->item, &value->items[i], &edit->names);
    json_end_array(&writer);
    return buffer_text(&text);
}

// A new item's key is in its path, and its defaults stay free to change.
static Str json_after(const SaveEdit *edit, const Difference *change) {
    Arena *arena = edit->save->arena;
    const Type *type = change->type;
    if (!change->after)
        return STR("null");
    if (!change->list || change->list->is_map)
        return replacing_json(edit, type, change->after);
    Value item = *change->after;
    item.items = arena_copy(arena, item.items, item.count, sizeof(Value));
    for (size_t i = 0; i < item.count; i++)
        if (&type->fields.items[i] == change->list->key ||
            values_match(arena, type->fields.items[i].type, &item.items[i], &type->initial.items[i], 0))
            item.items[i].state = VALUE_UNSET;
    return replacing_json(edit, type, &item);
}

// Where nothing lies below, a component goes by taking it out of the file.
static bool has_nothing_below(const SaveEdit *edit, const Difference *change) {
    const Prefab *found = &edit->found;
    if (change->component == found->transform_type || change->subject >= edit->save->row_count)
        return false;
    const Entity *entity = &found->entities[edit->numbers[change->subject]];
    return entity->first_applied == entity->last_applied && found->applied.items[entity->first_applied].depth == 0;
}

static SourcePart source_part(SaveEdit *edit, const Difference *change) {
    Arena *arena = edit->save->arena;
    Components components = prefab_entity_components(&edit->found, edit->numbers[change->subject], arena);
    SourcePart part = {components_find(&components, change->component), change->component, NULL};
    if (part.component)
        part.value = change->path.size ? value_part(arena, &part.type, &part.component->value, change->path)
                                       : &part.component->value;
    return part;
}

static bool write_change(SaveEdit *edit, const Difference *change) {
    const Save *save = edit->save;
    Str name = change->component->name;
    Str path = change->path.size ? str_format(save->arena, "%.*s.%.*s", STR_ARG(name), STR_ARG(change->path)) : name;
    // A destroyed entity's components go with it, and only have to be checked.
    if (save->subjects.items[change->subject].is_removed) {
        if (!is_gone(edit, change->subject))
            clash_check_value(edit, change, source_part(edit, change), path);
        return true;
    }
    if (is_gone(edit, change->subject)) {
        save_leave_out(save, change->subject, path, "the entity is no longer in the source");
        return true;
    }
    bool is_in_source = change->subject < save->row_count;
    SourcePart source = is_in_source ? source_part(edit, change) : (SourcePart){0};
    Str unseen = unseen_reference_in(edit, change, source);
    if (unseen.size) {
        save_leave_out(
            save, change->subject, path,
            str_format(save->arena, "it refers to \"%.*s\", which the game does not have", STR_ARG(unseen)).data);
        return true;
    }
    if (is_in_source)
        clash_check_value(edit, change, source, path);
    Transaction *transaction = with_selected(edit, change->subject);
    if (change->path.size)
        return transaction_set(transaction, path, json_after(edit, change));
    if (change->after)
        return transaction_set(transaction, path, STR("{}"));
    return has_nothing_below(edit, change) ? transaction_unset(transaction, path)
                                           : transaction_set(transaction, path, STR("null"));
}

static bool remove_entities(SaveEdit *edit) {
    const Save *save = edit->save;
    StrVec doomed = {0};
    for (uint32_t row = 0; row < save->row_count; row++) {
        if (!save->subjects.items[row].is_removed || is_gone(edit, row))
            continue;
        clash_check_new_components(edit, row);
        clash_check_labels(edit, row);
        VEC_PUSH(save->arena, &doomed, save->subjects.items[row].address);
    }
    edit->transaction.selection = doomed;
    return !doomed.count || transaction_remove(&edit->transaction);
}

void save_plan(Save *save, Plan *plan) {
    SaveEdit edit = {{entity_address}, .save = save};
    Diags *old_orphans = diags_create(save->arena);
    Diags *orphans = diags_create(save->arena);
    if (!transaction_begin(&edit.transaction, save->arena, plan->reader, save->project->settings.prefab_rules,
                           save->name, &(StrVec){0}, save->diags) ||
        !resolve(&edit, old_orphans))
        return;
    edit.found = edit.transaction.resolved;
    match_rows(&edit);
    bool is_fine = add_entities(&edit) && move_entities(&edit);
    for (size_t i = 0; is_fine && i < save->changes.count; i++)
        is_fine = write_change(&edit, &save->changes.items[i]);
    const Prefab *result = is_fine && remove_entities(&edit) ? resolve(&edit, orphans) : NULL;
    if (!result)
        return;
    clash_check_survivors(&edit, result);
    if (orphans->list.count > old_orphans->list.count) {
        diags_add_all(save->diags, orphans);
        diag_report(save->diags, DIAG_EDIT_REFUSED, place_of_file(save->file),
                    "nothing is saved, since a reference would lose its entity");
        diag_note(save->diags, "fix: save the entity that refers to it too");
    }
    plan_commit(plan, &edit.transaction);
}
