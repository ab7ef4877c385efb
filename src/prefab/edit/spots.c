#include "prefab/edit/spots.h"

// The draft's overrides by the entity that they speak of, so that a change need not look through all of its instance's.
typedef struct OverrideIndex {
    const Document *document; // Whose numbers these are.
    IdMap searched;           // The "overrides" objects, by address.
    IdMap by_number;
    VEC(Syntaxes) groups;
} OverrideIndex;

const Prefab *transaction_current(Transaction *transaction) {
    if (transaction->is_resolved)
        return &transaction->resolved;
    Diags *found = diags_create(transaction->arena);
    const Prefab *prefab = transaction_resolve(transaction, (Str){0}, found);
    for (size_t i = 0; !prefab && i < found->list.count; i++)
        diag_add_copy(transaction->diags, &found->list.items[i]);
    return prefab;
}

Str document_address_today(Arena *arena, const Document *document, Str address) {
    Lookup lookup = document_find(document, address);
    if (lookup.number == NO_INDEX || !lookup.searched->generated)
        return address;
    const KnownPath *past =
        document->reader->find_path(document->reader, lookup.searched->scene, THING_NODE, lookup.rest, false);
    return past ? str_format(arena, "%.*s%.*s", STR_ARG(str_prefix(address, address.size - lookup.rest.size)),
                             STR_ARG(past->today))
                : address;
}

const Member *document_holder_of(const Document *document, uint32_t number) {
    size_t low = 0;
    for (size_t high = document->members.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (document->members.items[middle].number <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &document->members.items[low - 1] : &document->root;
}

Str prefab_address_below(Arena *arena, const Prefab *prefab, uint32_t root, const Document *nested, uint32_t number) {
    size_t start = root ? prefab_entity_address(arena, prefab, root).size + 1 : 0;
    return document_address_today(arena, nested, str_skip(prefab_entity_address(arena, prefab, number), start));
}

Syntax *transaction_member(const Transaction *transaction, Str key) {
    return key.size ? syntax_find(syntax_find(transaction->draft, STR("entities")), key) : transaction->draft;
}

Spot spot_of(Transaction *transaction, const Prefab *prefab, uint32_t number) {
    const Member *member = document_holder_of(prefab->document, number);
    Spot spot = {number, member, .holder = transaction_member(transaction, member->key)};
    if (member->number != number)
        spot.inner = prefab_address_below(transaction->arena, prefab, member->number, member->nested, number);
    return spot;
}

static void index_overrides(Arena *arena, OverrideIndex *index, const Member *member, Syntax *overrides) {
    id_map_add(arena, &index->searched, (uintptr_t)overrides, 0);
    SYNTAX_EACH (override, member->nested ? overrides : NULL) {
        uint32_t inner = document_find(member->nested, override->key).number;
        if (inner == NO_INDEX)
            continue;
        uint32_t group = id_map_add(arena, &index->by_number, member->number + inner, (uint32_t)index->groups.count);
        if (group == index->groups.count)
            VEC_PUSH(arena, &index->groups, (Syntaxes){0});
        VEC_PUSH(arena, &index->groups.items[group], override);
    }
}

Syntaxes spot_other_overrides(Transaction *transaction, const Spot *spot) {
    Arena *arena = transaction->arena;
    Syntax *overrides = syntax_find(spot->holder, STR("overrides"));
    Syntaxes others = {0};
    if (!overrides)
        return others;
    OverrideIndex *index = transaction->override_index;
    if (!index || index->document != transaction->resolved.document) {
        index = transaction->override_index = ARENA_NEW(arena, OverrideIndex);
        index->document = transaction->resolved.document;
    }
    if (id_map_get(&index->searched, (uintptr_t)overrides) == NO_INDEX)
        index_overrides(arena, index, spot->member, overrides);
    uint32_t group = id_map_get(&index->by_number, spot->number);
    for (size_t i = 0; group != NO_INDEX && i < index->groups.items[group].count; i++) {
        Syntax *override = index->groups.items[group].items[i];
        if (override->parent == overrides && !str_equal(override->key, spot->inner))
            VEC_PUSH(arena, &others, override);
    }
    return others;
}

bool spots_of_selection(Transaction *transaction, Spots *spots) {
    const Prefab *prefab = transaction_current(transaction);
    for (size_t i = 0; prefab && i < transaction->selection.count; i++) {
        Str address = transaction->selection.items[i];
        uint32_t number = document_find(prefab->document, address).number;
        if (number == NO_INDEX || prefab->entities[number].row == NO_INDEX) {
            diag_report(transaction->diags, DIAG_EDIT_REFUSED, place_of_file(transaction->document.file),
                        "there is no entity \"%.*s\"", STR_ARG(address));
            return false;
        }
        Spot spot = spot_of(transaction, prefab, number);
        VEC_PUSH(transaction->arena, spots, spot);
    }
    return prefab != NULL;
}

bool transaction_refuse(const Transaction *transaction, const char *why) {
    diag_report(transaction->diags, DIAG_EDIT_REFUSED, place_of_file(transaction->document.file), "%s", why);
    return false;
}

Str transaction_new_key(Transaction *transaction, Str name) {
    enum { LONGEST_STEM = 24 };
    Buffer key = {.arena = transaction->arena};
    for (size_t i = 0; i < name.size && key.size < LONGEST_STEM; i++)
        if (char_is_word(name.data[i]))
            buffer_add_char(&key, char_lower(name.data[i]));
    transaction->seed = hash_mix(transaction->seed, 1);
    buffer_format(&key, "%s_%08x", key.size ? "" : "entity", (unsigned)(transaction->seed >> 32));
    return buffer_text(&key);
}

bool *spots_with_subtrees(const Transaction *transaction, const Spots *spots) {
    const Prefab *prefab = &transaction->resolved;
    bool *is_in = ARENA_ARRAY(transaction->arena, bool, prefab->document->entity_count);
    for (size_t i = 0; i < spots->count; i++)
        is_in[spots->items[i].number] = true;
    for (size_t i = 1; i < prefab->rows.count; i++)
        is_in[prefab->rows.items[i]] |= is_in[prefab->entities[prefab->rows.items[i]].parent];
    return is_in;
}
