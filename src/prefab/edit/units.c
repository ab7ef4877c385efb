#include "prefab/edit/units.h"

#include "base/text.h"

static Str name_of_reference(const ValueNames *names, uint32_t number) {
    return units_address((const Units *)names, number - 1);
}

Units units_begin(Transaction *transaction) {
    size_t count = transaction->resolved.document->entity_count;
    Units units = {{name_of_reference},
                   transaction,
                   .unit_of = ARENA_RAW(transaction->arena, uint32_t, count),
                   .is_inside = ARENA_ARRAY(transaction->arena, bool, count)};
    memset(units.unit_of, 0xff, count * sizeof(uint32_t));
    return units;
}

void units_add(Units *units, Unit unit) {
    for (size_t i = 0; i < (unit.nested ? unit.nested->entity_count : 1); i++) {
        units->unit_of[unit.entity + i] = (uint32_t)units->list.count;
        units->is_inside[unit.entity + i] = true;
    }
    VEC_PUSH(units->transaction->arena, &units->list, unit);
}

// Of the file that has it under "entities". The layers before that one are the roots of what it nests.
static uint32_t depth_of_member(const Prefab *prefab, uint32_t entity) {
    const Applied *applied = &prefab->applied.items[prefab->entities[entity].first_applied];
    while (applied->layer->target == 0)
        applied = &prefab->applied.items[applied->next];
    return applied->depth;
}

typedef struct Ranked {
    uint32_t row;
    Unit unit;
} Ranked;

static int compare_rows(const void *a, const void *b) {
    return COMPARE(((const Ranked *)a)->row, ((const Ranked *)b)->row);
}

bool units_add_selection(Units *units, bool keeps_keys) {
    Transaction *transaction = units->transaction;
    const Prefab *prefab = &transaction->resolved;
    Spots spots = {0};
    VEC(Ranked) found = {0};
    if (!spots_of_selection(transaction, &spots))
        return false;
    const bool *is_chosen = spots_with_subtrees(transaction, &spots);
    if (is_chosen[0] || !spots.count)
        return transaction_refuse(transaction, "select entities below the root for this");
    for (uint32_t number = 1; number < prefab->document->entity_count; number++) {
        if (!is_chosen[number])
            continue;
        const Member *member = prefab->entities[number].member;
        Unit unit = {number, member->key, member->nested, depth_of_member(prefab, number), NULL};
        unit.text = unit.depth ? NULL : transaction_member(transaction, member->key);
        if (!keeps_keys || !unit.text)
            unit.key = transaction_new_key(transaction, prefab_entity_facts(prefab, number).name);
        VEC_PUSH(transaction->arena, &found, (Ranked){prefab->entities[number].row, unit});
        number += member->nested ? (uint32_t)member->nested->entity_count - 1 : 0;
    }
    VEC_SORT(&found, compare_rows);
    for (size_t i = 0; i < found.count; i++)
        units_add(units, found.items[i].unit);
    return true;
}

Str units_address(const Units *units, uint32_t entity) {
    Arena *arena = units->transaction->arena;
    const Prefab *prefab = &units->transaction->resolved;
    if (!units->is_inside[entity])
        return units->drops_outside ? (Str){0} : prefab_address_below(arena, prefab, 0, prefab->document, entity);
    const Unit *unit = &units->list.items[units->unit_of[entity]];
    if (entity == unit->entity)
        return unit->key.size ? unit->key : STR(".");
    Str inner = prefab_address_below(arena, prefab, unit->entity, unit->nested, entity);
    return unit->key.size ? str_format(arena, "%.*s/%.*s", STR_ARG(unit->key), STR_ARG(inner)) : inner;
}

Syntax *units_put(Syntax *entities, Str key, const Syntax *original, Str json) {
    Arena *arena = entities->arena;
    Str newline = syntax_newline(entities);
    Syntax *added = syntax_add(entities, key, text_with_newlines(arena, json, newline), true);
    if (original && str_trim(original->layout.before).size)
        added->layout.before = text_with_newlines(arena, original->layout.before, newline);
    if (original)
        added->layout.after = original->layout.after;
    return added;
}

Syntax *units_gather(Units *units, const Addresses *addresses, Syntax **root) {
    Transaction *transaction = units->transaction;
    Arena *arena = transaction->arena;
    Str empty = text_with_newlines(arena, STR("{\n  \"precast\": 1\n}\n"), syntax_newline(transaction->draft));
    Syntax *document = syntax_parse(arena, (Str){0}, empty, transaction->diags);
    VEC_EACH (const Address, address, addresses) {
        bool is_inside = units->is_inside[address->target];
        if (units->is_inside[address->owner] && units->list.items[units->unit_of[address->owner]].text)
            address_rewrite(address, is_inside || address->role != ADDRESS_BEFORE
                                         ? units_address(units, address->target)
                                         : (Str){0});
    }
    VEC_EACH (const Unit, unit, &units->list) {
        Str key = transaction->resolved.entities[unit->entity].member->key;
        if (unit->text && !str_equal(unit->key, key) && !syntax_find(unit->text, STR("name")))
            syntax_add(unit->text, STR("name"), json_quoted(arena, key), false);
        Str json = unit->text ? syntax_value_text(unit->text) : units_flatten(units, unit);
        if (unit->key.size)
            units_put(syntax_ensure(document, STR("entities"), true), unit->key, unit->text, json);
        else
            *root = syntax_parse(arena, (Str){0}, str_copy(arena, json), transaction->diags);
    }
    return document;
}
