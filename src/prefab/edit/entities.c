// Where in the file a change to an entity goes: its own object, or an override in the instance that brings it.
#include "prefab/edit/fields.h"
#include "prefab/edit/transaction.h"

static const char *const FACTS[] = {"name", "active", "tags", "layer", "parent", NULL};

typedef struct Spot {
    uint32_t number;
    const Member *member; // The entity itself, or the instance.
    Syntax *holder;       // The member's object.
    Str inner;            // Today's address inside the instance. Empty for the member itself.
} Spot;

static const Prefab *current(Transaction *transaction) {
    if (transaction->is_resolved)
        return &transaction->resolved;
    Diags *found = diags_create(transaction->arena);
    const Prefab *prefab = transaction_resolve(transaction, (Str){0}, found);
    for (size_t i = 0; !prefab && i < found->list.count; i++)
        diag_add_copy(transaction->diags, &found->list.items[i]);
    return prefab;
}

static Str address_today(const Transaction *transaction, const Document *document, Str address) {
    Lookup lookup = document_find(document, address);
    if (lookup.number == NO_INDEX || !lookup.searched->generated)
        return address;
    const KnownPath *past =
        transaction->reader->find_path(transaction->reader, lookup.searched->scene, THING_NODE, lookup.rest, false);
    return past ? str_format(transaction->arena, "%.*s%.*s",
                             STR_ARG(str_prefix(address, address.size - lookup.rest.size)), STR_ARG(past->today))
                : address;
}

static Spot spot_of(Transaction *transaction, const Prefab *prefab, uint32_t number) {
    const Document *document = prefab->document;
    size_t low = 0;
    for (size_t high = document->members.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (document->members.items[middle].number <= number)
            low = middle + 1;
        else
            high = middle;
    }
    Spot spot = {number, low ? &document->members.items[low - 1] : &document->root, .holder = transaction->draft};
    if (low)
        spot.holder = syntax_find(syntax_find(transaction->draft, STR("entities")), spot.member->key);
    if (spot.member->number != number)
        spot.inner = address_today(
            transaction, spot.member->nested,
            str_skip(prefab_entity_address(transaction->arena, prefab, number), low ? spot.member->key.size + 1 : 0));
    return spot;
}

typedef VEC(Spot) Spots;

static bool find_selected(Transaction *transaction, Spots *spots) {
    const Prefab *prefab = current(transaction);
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

static bool is_about(const Spot *spot, const Syntax *override) {
    uint32_t inner = spot->member->nested ? document_find(spot->member->nested, override->key).number : NO_INDEX;
    return inner != NO_INDEX && spot->member->number + inner == spot->number;
}

static void remove_if_empty(Syntax *object) {
    if (object && object->parent && !syntax_first(object))
        syntax_remove(object);
}

static void write_in(const Transaction *transaction, Syntax *object, Str path, Str json) {
    bool is_fact = str_choice(path, FACTS) != NOT_FOUND || str_is(path, "remove");
    Syntax *member = syntax_find(object, is_fact ? path : STR("components"));
    if (!is_fact && (member || json.data)) {
        member = syntax_ensure(object, STR("components"), false);
        fields_set(transaction->reader, member, path, json);
        remove_if_empty(member);
    } else if (member && json.data) {
        syntax_set_value(member, json);
    } else if (member) {
        syntax_remove(member);
    } else if (json.data) {
        syntax_add(object, path, json, false);
    }
}

// Several objects may speak of one entity, by its several paths. The value goes in one, and out of the others.
static void write_at(const Transaction *transaction, const Spot *spot, Str path, Str json) {
    Syntax *overrides = syntax_find(spot->holder, STR("overrides"));
    Syntax *chosen = spot->inner.size ? syntax_find(overrides, spot->inner) : spot->holder;
    SYNTAX_EACH(override, overrides) {
        if (override == chosen || !is_about(spot, override))
            continue;
        if (!chosen && json.data) {
            syntax_rename(chosen = override, spot->inner);
            continue;
        }
        write_in(transaction, override, path, (Str){0});
        remove_if_empty(override);
    }
    if (!chosen && json.data)
        chosen = syntax_add(syntax_ensure(spot->holder, STR("overrides"), false), spot->inner, STR("{}"), true);
    if (chosen)
        write_in(transaction, chosen, path, json);
    if (spot->inner.size)
        remove_if_empty(chosen);
    remove_if_empty(overrides);
}

static bool write_selected(Transaction *transaction, Str path, Str json) {
    Spots spots = {0};
    if (!find_selected(transaction, &spots))
        return false;
    for (size_t i = 0; i < spots.count; i++)
        write_at(transaction, &spots.items[i], path, json);
    transaction->is_resolved &= !str_is(path, "parent");
    return true;
}

bool transaction_set(Transaction *transaction, Str path, Str json) {
    Json value = json_parse(transaction->arena, path, json, (JsonOptions){0}, transaction->diags);
    const Prefab *prefab = json_exists(value) ? current(transaction) : NULL;
    if (prefab && str_is(path, "parent") && json_kind(value) == JSON_STRING)
        json = json_quoted(transaction->arena, address_today(transaction, prefab->document, json_string(value)));
    return prefab && write_selected(transaction, path, str_trim(json));
}

bool transaction_unset(Transaction *transaction, Str path) {
    return write_selected(transaction, path, (Str){0});
}

static void forget(const Spot *spot) {
    Syntax *overrides = syntax_find(spot->holder, STR("overrides"));
    if (!spot->inner.size && spot->holder && spot->holder->parent)
        syntax_remove(spot->holder);
    SYNTAX_EACH(override, spot->inner.size ? overrides : NULL)
    if (is_about(spot, override))
        syntax_remove(override);
    if (spot->inner.size)
        remove_if_empty(overrides);
}

// An instance takes all its entities along, wherever their parents are.
static bool *find_doomed(Transaction *transaction, const Prefab *prefab, const Spots *spots) {
    bool *is_doomed = ARENA_ARRAY(transaction->arena, bool, prefab->document->entity_count);
    for (size_t i = 0; i < spots->count; i++)
        is_doomed[spots->items[i].number] = true;
    for (size_t i = 1; i < prefab->rows.count; i++)
        is_doomed[prefab->rows.items[i]] |= is_doomed[prefab->entities[prefab->rows.items[i]].parent];
    return is_doomed;
}

bool transaction_remove(Transaction *transaction) {
    Spots spots = {0};
    if (!find_selected(transaction, &spots))
        return false;
    const Prefab *prefab = &transaction->resolved;
    const bool *is_doomed = find_doomed(transaction, prefab, &spots);
    if (is_doomed[0]) {
        diag_report(transaction->diags, DIAG_EDIT_REFUSED, place_of_file(transaction->document.file),
                    "a file's root cannot be removed");
        return false;
    }
    for (uint32_t number = 1; number < prefab->document->entity_count; number++) {
        Spot spot = is_doomed[number] ? spot_of(transaction, prefab, number) : (Spot){0};
        if (!spot.holder)
            continue;
        // One that this file moved here goes back to its old parent once that is forgotten, so it is removed by name.
        bool is_placed_here = prefab->applied.items[prefab->entities[number].placed_by].depth == 0;
        forget(&spot);
        if (spot.inner.size && (is_placed_here || !is_doomed[prefab->entities[number].parent]))
            write_at(transaction, &spot, STR("remove"), STR("true"));
    }
    transaction->selection.count = 0;
    transaction->is_resolved = false;
    return true;
}

// The suffix keeps two people from ever adding the same key.
static Str new_key(Transaction *transaction, Str name) {
    enum { LONGEST_STEM = 24 };
    Buffer key = {.arena = transaction->arena};
    for (size_t i = 0; i < name.size && key.size < LONGEST_STEM; i++)
        if (char_is_word(name.data[i]))
            buffer_add_char(&key, char_lower(name.data[i]));
    transaction->seed = hash_mix(transaction->seed, 1);
    buffer_format(&key, "%s_%08x", key.size ? "" : "entity", (unsigned)(transaction->seed >> 32));
    return buffer_text(&key);
}

bool transaction_add(Transaction *transaction, Str name, Str prefab) {
    Arena *arena = transaction->arena;
    Spots parents = {0};
    StrVec added = {0};
    if (!find_selected(transaction, &parents))
        return false;
    for (size_t i = 0; i < parents.count; i++) {
        Str key = new_key(transaction, name);
        Syntax *entity = syntax_add(syntax_ensure(transaction->draft, STR("entities"), true), key, STR("{}"), true);
        Str parent = address_today(transaction, transaction->resolved.document, transaction->selection.items[i]);
        syntax_add(entity, STR("name"), json_quoted(arena, name), false);
        if (parents.items[i].number != 0)
            syntax_add(entity, STR("parent"), json_quoted(arena, parent), false);
        if (prefab.size)
            syntax_add(entity, STR("prefab"), json_quoted(arena, prefab), false);
        VEC_PUSH(arena, &added, key);
    }
    transaction->selection = added;
    transaction->is_resolved = false;
    return true;
}
