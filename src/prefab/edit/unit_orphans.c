// Flattening writes what applies. An orphan in a layer that is written out would be left behind, and the result would
// not regain it when its target comes back. Those of deeper layers stay in a prefab that is still nested.
#include "prefab/edit/units.h"
#include "prefab/name_paths.h"

typedef struct Search {
    const Units *units;
    Prefab *prefab;
    const Applied *applied;
    Str orphan; // As it is written.
} Search;

static bool is_written_out(const Search *search, uint32_t entity) {
    const Units *units = search->units;
    const Unit *unit = units->is_inside[entity] ? &units->list.items[units->unit_of[entity]] : NULL;
    return unit && !unit->text && search->applied->depth <= unit->depth;
}

// `number` is of the layer's document.
static bool is_removed(const Search *search, uint32_t number) {
    return search->prefab->entities[search->applied->offset + number].row == NO_INDEX;
}

// The instance in which the address gets lost, or NO_INDEX if it does not.
static uint32_t lost_in(const Search *search, const Document *document, Str address) {
    Lookup lookup = document_find(document, address);
    return lookup.number != NO_INDEX || address_in_ids(&search->prefab->library, &lookup, address).size
               ? NO_INDEX
               : lookup.instance;
}

// One that leads nowhere has no layer, so it is looked for beside its instance.
static void search_overrides(Search *search, uint32_t entity) {
    const Layer *layer = search->applied->layer;
    const Document *nested =
        layer->target ? search->prefab->entities[entity].member->nested : layer->document->root.nested;
    JSON_EACH (override, nested ? json_get(layer->json, "overrides") : (Json){0}) {
        uint32_t instance = lost_in(search, nested, json_key(override));
        if (instance != NO_INDEX && is_written_out(search, entity + instance))
            search->orphan = json_key(override);
    }
}

static void search_reference(const Type *type, const Value *reference, void *user) {
    Search *search = user;
    Str written = json_string(layer_value(search->applied->layer, reference->source));
    if (value_is_null_reference(type, reference) && written.size)
        search->orphan = written;
}

// Lost material slots, and references to removed entities, show only when the values are worked out.
static void search_values(Search *search, uint32_t entity) {
    Arena scratch = {0};
    Prefab prefab = prefab_borrow(search->prefab, &scratch);
    prefab_entity_components(&prefab, entity, &scratch);
    VEC_EACH (const Diagnostic, found, &prefab.library.diags->list)
        if (found->code == DIAG_ORPHAN && str_equal(found->file, search->applied->layer->json.document->file))
            search->orphan = str_copy(search->units->transaction->arena, found->address);
    arena_free(&scratch);
}

static void search_living(Search *search, uint32_t entity) {
    const Layer *layer = search->applied->layer;
    Str parent = json_string(layer_value(layer, layer->parent_address));
    if (parent.size && (lost_in(search, layer->document, parent) != NO_INDEX || is_removed(search, layer->parent)) &&
        &search->prefab->applied.items[search->prefab->entities[entity].placed_by] == search->applied)
        search->orphan = parent;
    if (layer->before == NO_INDEX)
        search->orphan = json_string(json_get(layer->json, "before"));
    VEC_EACH (const Component, component, &layer->components)
        value_each_written_reference(component->type, &component->value, search_reference, search);
    if (layer->components.count)
        search_values(search, entity);
}

// A removal further out is meant to take the override along.
static void search_removed(Search *search, uint32_t entity) {
    const Layer *layer = search->applied->layer;
    const Applied *remover = &search->prefab->applied.items[search->prefab->entities[entity].removed_by];
    if (layer->is_override && !json_bool(layer_value(layer, layer->remove)) && search->applied->depth <= remover->depth)
        search->orphan = json_key(layer->json);
}

bool units_expect_no_orphan(const Units *units) {
    Transaction *transaction = units->transaction;
    Prefab *prefab = &transaction->resolved;
    VEC_EACH (const Applied, applied, &prefab->applied) {
        const Layer *layer = applied->layer;
        Search search = {units, prefab, .applied = applied};
        uint32_t entity = applied->offset + layer->target;
        // Other engines' files are full of stale overrides, which no one can settle.
        if (layer->document->is_translated)
            continue;
        search_overrides(&search, entity);
        if (is_written_out(&search, entity))
            (is_removed(&search, layer->target) ? search_removed : search_living)(&search, entity);
        if (!search.orphan.size)
            continue;
        transaction_refuse_orphan(transaction, search.orphan);
        diag_note(transaction->diags, "it is in %.*s", STR_ARG(layer->document->file));
        return false;
    }
    return true;
}
