// What the draft gives once all is written. The instance is about to take that, so it has to be what the game has.
#include "builder/save_edits.h"
#include "prefab/edit/replacing.h"

typedef struct Result {
    ValueNames names; // First, so that its callback finds the rest.
    SaveEdit *edit;
    Prefab prefab;
    IdMap numbers; // By id.
} Result;

static Str entity_address(const ValueNames *names, uint32_t number) {
    const Result *result = (const Result *)names;
    return prefab_entity_address(result->edit->save->arena, &result->prefab, number - 1);
}

static Result result_of(SaveEdit *edit) {
    Result result = {{entity_address}, edit, .prefab = edit->transaction.resolved};
    VEC_EACH (const uint32_t, number, &result.prefab.rows)
        id_map_add(edit->save->arena, &result.numbers, prefab_entity_id(&result.prefab, *number), *number);
    return result;
}

// NO_INDEX if the draft lacks it.
static uint32_t number_of(const Result *result, uint32_t subject) {
    return id_map_get(&result->numbers, result->edit->save->subjects.items[subject].id);
}

static const Value *value_for(const Result *result, const Difference *change, Arena *scratch) {
    Prefab prefab = prefab_borrow(&result->prefab, scratch);
    uint32_t number = number_of(result, change->subject);
    return number == NO_INDEX ? NULL : save_part_in(&prefab, number, change, scratch).value;
}

// The keys of items that come one by one have no dots.
static Difference list_around(const Difference *item) {
    return (Difference){item->subject, item->component, str_prefix(item->path, str_find_last(item->path, '.')),
                        item->list, .after = item->after};
}

static bool adds_to(const Difference *change, const Difference *list) {
    return change->list && change->after && change->subject == list->subject && change->component == list->component &&
           str_equal(list_around(change).path, list->path);
}

// Moves the added items to the end. Returns whether that changes the order.
static bool put_last(Arena *arena, const Type *list, Value *value, const Difference *added, size_t count) {
    StrMap ranks = {0};
    for (uint32_t i = 0; i < count; i++)
        str_map_add(arena, &ranks, str_skip(added[i].path, str_find_last(added[i].path, '.') + 1), i);
    Value *items = ARENA_ARRAY(arena, Value, value->count + count);
    size_t others = 0;
    bool moves = false;
    for (size_t i = 0; i < value->count; i++) {
        uint32_t rank = str_map_get(&ranks, value_key(list, &value->items[i])->text);
        moves |= rank != NO_INDEX && i + count != value->count + rank;
        items[rank == NO_INDEX ? others++ : value->count + rank] = value->items[i];
    }
    memmove(items + others, items + value->count, count * sizeof *items);
    value->items = items;
    // One that is missing is for the check of values to report.
    return moves && others + count == value->count;
}

// By key, an item that comes back takes its former place. Only the whole list can say otherwise.
static bool order_list(Result *result, const Difference *added, size_t count, Arena *scratch) {
    SaveEdit *edit = result->edit;
    Save *save = edit->save;
    Difference list = list_around(added);
    // Materials go by their slots' names, and a whole list would keep out those of the next export.
    const Value *given = list.component == result->prefab.mesh_type ? NULL : value_for(result, &list, scratch);
    Value value = given ? *given : (Value){0};
    if (!given || !put_last(scratch, list.type, &value, added, count))
        return false;
    Str path = difference_path(save->arena, &list);
    if (list.subject < save->row_count &&
        unseen_reference_in(edit, &list, save_part_in(&edit->found, edit->numbers[list.subject], &list, save->arena))
            .size) {
        save_leave_out(save, list.subject, str_format(save->arena, "the order in %.*s", STR_ARG(path)),
                       "the list refers to something that the game does not have");
        return false;
    }
    edit->transaction.selection = (StrVec){&save->subjects.items[list.subject].address, 1, 1};
    return transaction_set(&edit->transaction, path, replacing_json(save->arena, list.type, &value, &result->names));
}

// A list's additions follow each other, and those of the lists inside it. Going backwards writes the outer one first.
bool result_put_items_in_order(SaveEdit *edit) {
    Result result = result_of(edit);
    const Difference *written = edit->written.items;
    Arena scratch = {0};
    bool has_changed = false;
    for (size_t end = edit->written.count, first; end > 0; end = first, arena_reset(&scratch)) {
        first = end - 1;
        if (!written[first].list || !written[first].after)
            continue;
        Difference list = list_around(&written[first]);
        while (first > 0 && adds_to(&written[first - 1], &list))
            first--;
        has_changed |= order_list(&result, written + first, end - first, &scratch);
    }
    arena_free(&scratch);
    return has_changed;
}

// A rotation is always written whole, and reading makes it of unit length.
static bool is_given(const Result *result, const Type *type, const Value *wanted, const Value *given) {
    if (wanted->state == VALUE_UNSET || type->is_rotation)
        return true;
    if (type->kind == TYPE_ENTITY && wanted->entity.number)
        return given->entity.number && given->entity.number - 1 == number_of(result, wanted->entity.number - 1);
    if (type->kind < TYPE_ARRAY)
        return values_match(result->edit->save->arena, type, wanted, given, 0);
    bool is_so = wanted->count == given->count;
    for (size_t i = 0; is_so && i < wanted->count; i++)
        is_so = is_given(result, type_of_part(type, i), &wanted->items[i], &given->items[i]);
    return is_so;
}

// A new component's fields are changes of their own.
static bool is_in_force(const Result *result, const Difference *change, const Value *given) {
    if (!change->after || !given)
        return !change->after && !given;
    return !change->path.size || is_given(result, change->type, change->after, given);
}

void result_check_values(SaveEdit *edit) {
    const Save *save = edit->save;
    Result result = result_of(edit);
    Arena scratch = {0};
    for (size_t i = 0; i < edit->written.count; i++, arena_reset(&scratch)) {
        const Difference *change = &edit->written.items[i];
        const Value *given = value_for(&result, change, &scratch);
        if (is_in_force(&result, change, given))
            continue;
        diag_report(save->diags, DIAG_EDIT_REFUSED, place_of_file(save->file),
                    "nothing is saved, since the file would not give %.*s of \"%.*s\" as the game has it",
                    STR_ARG(difference_path(&scratch, change)), STR_ARG(save->subjects.items[change->subject].label));
        if (given)
            diag_note(save->diags, "it would be: %.*s",
                      STR_ARG(value_json(&scratch, change->type, given, &result.names)));
        diag_note(save->diags, "fix: give it another value, or leave that entity or type out of the save");
    }
    arena_free(&scratch);
}
