// Where in the file a change to an entity goes: its own object, or an override in the instance that brings it.
#include "prefab/edit/fields.h"
#include "prefab/edit/spots.h"

static const char *const FACTS[] = {"name", "active", "tags", "layer", "parent", "prefab", NULL};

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
static void write_at(Transaction *transaction, const Spot *spot, Str path, Str json) {
    Syntax *overrides = syntax_find(spot->holder, STR("overrides"));
    Syntax *chosen = spot->inner.size ? syntax_find(overrides, spot->inner) : spot->holder;
    Syntaxes others = spot_other_overrides(transaction, spot);
    for (size_t i = 0; i < others.count; i++) {
        Syntax *override = others.items[i];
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

// An override without its last field would still say that the entity has the component. Only an inner file need do so.
static void drop_empty_component(Transaction *transaction, const Spot *spot, Str path) {
    const Prefab *prefab = &transaction->resolved;
    Str name = str_cut(&path, '.');
    const Type *type = path.size ? transaction->reader->find_type(transaction->reader, name) : NULL;
    Syntax *overrides = syntax_find(spot->holder, STR("overrides"));
    Syntax *object = spot->inner.size ? syntax_find(overrides, spot->inner) : spot->holder;
    Syntax *member = type ? syntax_find(syntax_find(object, STR("components")), type->name) : NULL;
    if (member && syntax_kind(member) == JSON_OBJECT && !syntax_first(member) &&
        prefab_inherits(prefab, spot->number, type))
        write_at(transaction, spot, name, (Str){0});
}

static bool write_selected(Transaction *transaction, Str path, Str json) {
    Spots spots = {0};
    if (!spots_of_selection(transaction, &spots))
        return false;
    for (size_t i = 0; i < spots.count; i++) {
        write_at(transaction, &spots.items[i], path, json);
        if (!json.data)
            drop_empty_component(transaction, &spots.items[i], path);
    }
    transaction->is_resolved &= !str_is(path, "parent") && !str_is(path, "prefab");
    return true;
}

bool transaction_set(Transaction *transaction, Str path, Str json) {
    Json value = json_parse(transaction->arena, path, json, (JsonOptions){0}, transaction->diags);
    const Prefab *prefab = json_exists(value) ? transaction_current(transaction) : NULL;
    if (prefab && str_is(path, "parent") && json_kind(value) == JSON_STRING)
        json = json_quoted(transaction->arena,
                           document_address_today(transaction->arena, prefab->document, json_string(value)));
    return prefab && write_selected(transaction, path, str_trim(json));
}

bool transaction_unset(Transaction *transaction, Str path) {
    return write_selected(transaction, path, (Str){0});
}

static void forget(Transaction *transaction, const Spot *spot) {
    if (!spot->inner.size) {
        if (spot->holder->parent)
            syntax_remove(spot->holder);
        return;
    }
    Syntax *overrides = syntax_find(spot->holder, STR("overrides"));
    Syntax *own = syntax_find(overrides, spot->inner);
    Syntaxes others = spot_other_overrides(transaction, spot);
    for (size_t i = 0; i < others.count; i++)
        syntax_remove(others.items[i]);
    if (own)
        syntax_remove(own);
    remove_if_empty(overrides);
}

bool transaction_remove(Transaction *transaction) {
    Spots spots = {0};
    if (!spots_of_selection(transaction, &spots))
        return false;
    const Prefab *prefab = &transaction->resolved;
    const bool *is_doomed = spots_with_subtrees(transaction, &spots);
    if (is_doomed[0])
        return transaction_refuse(transaction, "a file's root cannot be removed");
    for (uint32_t number = 1; number < prefab->document->entity_count; number++) {
        Spot spot = is_doomed[number] ? spot_of(transaction, prefab, number) : (Spot){0};
        if (!spot.holder)
            continue;
        // One that this file moved here goes back to its old parent once that is forgotten, so it is removed by name.
        bool is_placed_here = prefab->applied.items[prefab->entities[number].placed_by].depth == 0;
        forget(transaction, &spot);
        if (spot.inner.size && (is_placed_here || !is_doomed[prefab->entities[number].parent]))
            write_at(transaction, &spot, STR("remove"), STR("true"));
    }
    transaction->selection.count = 0;
    transaction->is_resolved = false;
    return true;
}

bool transaction_add(Transaction *transaction, Str name, Str prefab) {
    Arena *arena = transaction->arena;
    Spots parents = {0};
    StrVec added = {0};
    if (!spots_of_selection(transaction, &parents))
        return false;
    for (size_t i = 0; i < parents.count; i++) {
        Str key = transaction_new_key(transaction, name);
        Syntax *entity = syntax_add(syntax_ensure(transaction->draft, STR("entities"), true), key, STR("{}"), true);
        Str parent =
            document_address_today(transaction->arena, transaction->resolved.document, transaction->selection.items[i]);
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
