// The gathered changes, as one transaction on the source as it is now.
#include "builder/save_edits.h"

#include "prefab/edit/replacing.h"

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

// Null after an error. `orphans` gets the others, and the notice if there are too many to list.
static const Prefab *resolve(SaveEdit *edit, Diags *orphans) {
    Diags *found = diags_create(edit->save->arena);
    const Prefab *prefab = transaction_resolve(&edit->transaction, (Str){0}, found);
    Arena scratch = {0};
    // That is what finds references to removed entities.
    for (size_t row = 0; prefab && row < prefab->rows.count; row++, arena_reset(&scratch))
        prefab_entity_components(&edit->transaction.resolved, prefab->rows.items[row], &scratch);
    arena_free(&scratch);
    for (size_t i = 0; i < found->list.count; i++)
        if (found->list.items[i].code == DIAG_ORPHAN || found->list.items[i].code == DIAG_TOO_MANY)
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

// `components` are of the change's entity.
static SourcePart part_among(Arena *arena, const Components *components, const Difference *change) {
    SourcePart part = {components_find(components, change->component), change->component, NULL};
    if (part.component)
        part.value = value_part(arena, &part.type, &part.component->value, change->path);
    return part;
}

SourcePart save_part_in(Prefab *prefab, uint32_t entity, const Difference *change, Arena *arena) {
    Components components = prefab_entity_components(prefab, entity, arena);
    return part_among(arena, &components, change);
}

static SourcePart source_part(SaveEdit *edit, const Difference *change) {
    return save_part_in(&edit->found, edit->numbers[change->subject], change, edit->save->arena);
}

// Whether a nested prefab, or the field's default, has an item of that key.
static bool has_item_below(SaveEdit *edit, const Difference *change) {
    Arena scratch = {0};
    Components below = {0};
    if (change->subject < edit->save->row_count) {
        Prefab found = prefab_borrow(&edit->found, &scratch);
        below = prefab_inner_components(&found, edit->numbers[change->subject], 1, &scratch);
    }
    if (!components_find(&below, change->component))
        VEC_PUSH(&scratch, &below, (Component){change->component, change->component->initial});
    bool is_so = part_among(&scratch, &below, change).value != NULL;
    arena_free(&scratch);
    return is_so;
}

// A new item's key is in its path. Its defaults stay free to change, unless it would inherit other values instead.
static Str json_after(SaveEdit *edit, const Difference *change) {
    Arena *arena = edit->save->arena;
    const Type *type = change->type;
    if (!change->after)
        return STR("null");
    if (!change->list || change->list->is_map)
        return replacing_json(arena, type, change->after, &edit->names);
    bool inherits = has_item_below(edit, change);
    Value item = *change->after;
    item.items = arena_copy(arena, item.items, item.count, sizeof(Value));
    for (size_t i = 0; i < item.count; i++)
        if (&type->fields.items[i] == change->list->key ||
            (!inherits && values_match(arena, type->fields.items[i].type, &item.items[i], &type->initial.items[i], 0)))
            item.items[i].state = VALUE_UNSET;
    return replacing_json(arena, type, &item, &edit->names);
}

// Where nothing lies below, a component goes by taking it out of the file.
static bool has_nothing_below(const SaveEdit *edit, const Difference *change) {
    const Prefab *found = &edit->found;
    if (change->component == found->transform_type || change->subject >= edit->save->row_count)
        return false;
    const Entity *entity = &found->entities[edit->numbers[change->subject]];
    return entity->first_applied == entity->last_applied && found->applied.items[entity->first_applied].depth == 0;
}

static bool write_change(SaveEdit *edit, const Difference *change) {
    const Save *save = edit->save;
    Str path = difference_path(save->arena, change);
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
    VEC_PUSH(save->arena, &edit->written, *change);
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
    edit->removes_entities = doomed.count > 0;
    return !doomed.count || transaction_remove(&edit->transaction);
}

static Str orphan_key(Arena *arena, const Diagnostic *orphan) {
    return str_format(arena, "%.*s\n%.*s", STR_ARG(orphan->file), STR_ARG(orphan->address));
}

// Lines move, so an orphan is known by its file and address. One that the save cures makes up for no other.
static void refuse_new_orphans(const SaveEdit *edit, const Diagnostics *before, const Diagnostics *now) {
    const Save *save = edit->save;
    StrMap places = {0};
    size_t *counts = ARENA_ARRAY(save->arena, size_t, before->count);
    for (uint32_t i = 0; i < before->count; i++)
        counts[str_map_add(save->arena, &places, orphan_key(save->arena, &before->items[i]), i)]++;
    bool is_cut = false;
    bool has_new = false;
    VEC_EACH (const Diagnostic, orphan, now) {
        uint32_t place = str_map_get(&places, orphan_key(save->arena, orphan));
        if (orphan->code == DIAG_TOO_MANY) {
            is_cut = true;
        } else if (place != NO_INDEX && counts[place]) {
            counts[place]--;
        } else {
            diag_add_copy(save->diags, orphan);
            has_new = true;
        }
    }
    if (has_new) {
        diag_report(save->diags, DIAG_EDIT_REFUSED, place_of_file(save->file),
                    "nothing is saved, since a reference would lose its entity");
        diag_note(save->diags, "fix: save the entity that refers to it too");
    } else if (is_cut && edit->removes_entities) {
        diag_report(save->diags, DIAG_EDIT_REFUSED, place_of_file(save->file),
                    "nothing is saved: the prefab has too many problems to tell if a reference would lose its entity");
        diag_note(save->diags, "fix: settle some first, or leave the destroyed entities out of the save");
    }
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
    refuse_new_orphans(&edit, &old_orphans->list, &orphans->list);
    if (save->diags->error_count || (result_put_items_in_order(&edit) && !resolve(&edit, diags_create(save->arena))))
        return;
    result_check_values(&edit);
    plan_commit(plan, &edit.transaction);
}
