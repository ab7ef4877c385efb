// Making an instance's entities this file's own. This file's references follow them.
#include "prefab/edit/units.h"
#include "prefab/placeholders.h"
#include "json/scan.h"

static void readdress_outside(const Units *units, const Addresses *addresses) {
    VEC_EACH (const Address, address, addresses)
        if (!units->is_inside[address->owner] && units->is_inside[address->target])
            address_rewrite(address, units_address(units, address->target));
}

static void add_unpacked(Units *units, const Member *instance) {
    Transaction *transaction = units->transaction;
    const Prefab *prefab = &transaction->resolved;
    const Document *nested = instance->nested;
    units_add(units, (Unit){instance->number, instance->key, nested->root.nested, 1, NULL});
    for (size_t row = 0; row < prefab->rows.count; row++) {
        uint32_t entity = prefab->rows.items[row];
        bool is_within = entity > instance->number && entity < instance->number + nested->entity_count;
        const Member *member = is_within ? document_holder_of(nested, entity - instance->number) : NULL;
        if (member && instance->number + member->number == entity)
            units_add(units, (Unit){entity, transaction_new_key(transaction, prefab_entity_facts(prefab, entity).name),
                                    member->nested, 1, NULL});
    }
}

// Its values are about to be written anew, so the comments among them go above it.
static void lift_comments(Syntax *entity) {
    Str text = syntax_value_text(entity);
    Str before = entity->layout.before;
    Str line = str_skip(before, str_find_last(before, '\n') + 1);
    Str indent = str_prefix(line, line.size - str_skip_spaces(line).size);
    Buffer lifted = {.arena = entity->arena};
    buffer_add(&lifted, before);
    for (size_t at = 0; at < text.size; at++) {
        size_t end = json_skip_blank(text, at);
        Str comments = str_trim((Str){text.data + at, end - at});
        // On the line of the entity before, it would be that one's.
        if (comments.size && str_find(buffer_text(&lifted), '\n') == NOT_FOUND)
            buffer_add(&lifted, syntax_newline(entity));
        if (comments.size)
            buffer_format(&lifted, "%.*s%.*s%.*s", STR_ARG(comments), STR_ARG(syntax_newline(entity)), STR_ARG(indent));
        at = end;
        if (at < text.size && text.data[at] == '"')
            for (at++; text.data[at] != '"'; at++)
                at += text.data[at] == '\\';
    }
    entity->layout.before = buffer_text(&lifted);
}

// By an instance's number: the first member that hangs inside it and precedes it in the file.
static IdMap find_early_children(const Units *units) {
    const Prefab *prefab = &units->transaction->resolved;
    const Document *document = prefab->document;
    IdMap early = {0};
    for (uint32_t i = 0; i < document->members.count; i++) {
        uint32_t parent = prefab->entities[document->members.items[i].number].parent;
        uint32_t instance = document_holder_of(document, parent)->number;
        if (units->is_inside[parent] && document->members.items[i].number < instance)
            id_map_add(units->transaction->arena, &early, instance, i);
    }
    return early;
}

// The first unit of an instance takes the place of its object. The others follow that, unless they have to precede
// this file's own children, as they did.
static void write_unpacked(const Units *units) {
    Transaction *transaction = units->transaction;
    Syntax *entities = syntax_find(transaction->draft, STR("entities"));
    IdMap early = find_early_children(units);
    Syntax *previous = NULL;
    VEC_EACH (const Unit, unit, &units->list) {
        Syntax *own = transaction_member(transaction, unit->key);
        Str json = units_flatten(units, unit);
        if (!own) {
            Syntax *added = units_put(entities, unit->key, NULL, json);
            syntax_unlink(added);
            syntax_link(entities, previous, added);
            previous = added;
            continue;
        }
        Str before = syntax_compact(syntax_find(own, STR("before")));
        uint32_t child = id_map_get(&early, unit->entity);
        lift_comments(own);
        syntax_set_value(own, json);
        if (before.size)
            syntax_add(own, STR("before"), before, false);
        previous =
            child == NO_INDEX
                ? own
                : transaction_member(transaction, transaction->resolved.document->members.items[child].key)->previous;
    }
}

static bool can_unpack(const Transaction *transaction, const Spot *spot) {
    const Member *instance = spot->member;
    if (spot->inner.size || !spot->number || !instance->nested)
        return transaction_refuse(transaction,
                                  "only an instance that this file has under \"entities\" can be unpacked");
    if (instance->nested->is_placeholder)
        return transaction_refuse(transaction, "the prefab of this instance is missing");
    // What the unpacked file says of a missing prefab's entities is not among the values that are written out.
    for (size_t i = 0; i < instance->nested->entity_count; i++) {
        const Document *missing = document_placeholder(transaction->resolved.entities[spot->number + i].member->nested);
        if (missing)
            return transaction_refuse_orphan(transaction, missing->name);
    }
    return true;
}

bool transaction_unpack(Transaction *transaction) {
    Spots spots = {0};
    if (!spots_of_selection(transaction, &spots))
        return false;
    Units units = units_begin(transaction);
    for (size_t i = 0; i < spots.count; i++) {
        if (!can_unpack(transaction, &spots.items[i]))
            return false;
        add_unpacked(&units, spots.items[i].member);
    }
    if (!units_expect_no_orphan(&units))
        return false;
    Addresses addresses = addresses_find(transaction, units.is_inside);
    for (size_t i = 0; i < addresses.count; i++)
        if (addresses.items[i].beyond.size)
            return transaction_refuse_orphan(transaction, json_string(addresses.items[i].item->source));
    readdress_outside(&units, &addresses);
    write_unpacked(&units);
    transaction->is_resolved = false;
    return true;
}
