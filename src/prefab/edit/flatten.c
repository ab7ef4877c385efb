// Writing out what several files say of an entity as one object, which gives the same values.
#include "prefab/components.h"
#include "prefab/edit/units.h"

typedef struct Flattener {
    const Units *units;
    Prefab *prefab;
    Arena *arena;
    uint32_t depth;
} Flattener;

static void add_text(const Flattener *flattener, Syntax *object, const char *key, Str text) {
    syntax_add(object, str_from(key), json_quoted(flattener->arena, text), false);
}

// The last word on each, among the layers that are written out.
static void add_facts(const Flattener *flattener, Syntax *object, uint32_t entity, bool is_override) {
    static const char *const keys[] = {"name", "active", "tags", "layer", "remove"};
    const Prefab *prefab = flattener->prefab;
    Json said[COUNT_OF(keys)] = {{0}};
    for (uint32_t i = prefab->entities[entity].first_applied; i != NO_INDEX; i = prefab->applied.items[i].next) {
        const Layer *layer = prefab->applied.items[i].layer;
        const JsonNode *nodes[] = {layer->name, layer->active, layer->tags, layer->layer, layer->remove};
        for (size_t k = 0; k < COUNT_OF(keys) && prefab->applied.items[i].depth <= flattener->depth; k++)
            said[k] = nodes[k] ? layer_value(layer, nodes[k]) : said[k];
    }
    if (!is_override)
        add_text(flattener, object, "name", prefab_entity_facts(prefab, entity).name);
    for (size_t k = !is_override; k < COUNT_OF(keys) - !is_override; k++)
        if (json_exists(said[k]))
            syntax_add(object, str_from(keys[k]), json_compact(flattener->arena, said[k]), false);
}

static void drop_if_outside(Value *reference, void *units) {
    if (!units_address(units, reference->entity.number - 1).data)
        reference->entity.number = 0;
}

static void add_components(const Flattener *flattener, Syntax *object, uint32_t entity) {
    Arena *arena = flattener->arena;
    Components below = prefab_inner_components(flattener->prefab, entity, flattener->depth + 1, arena);
    Components all = prefab_entity_components(flattener->prefab, entity, arena);
    for (size_t i = 0; i < all.count; i++) {
        const Type *type = all.items[i].type;
        const Component *base = components_find(&below, type);
        Buffer text = {.arena = arena};
        value_each_entity(type, &all.items[i].value, drop_if_outside, (void *)flattener->units);
        Value patch = value_difference(arena, type, base ? &base->value : &type->initial, &all.items[i].value);
        if (patch.state != VALUE_UNSET)
            value_write(&(JsonWriter){.out = &text}, type, &patch, &flattener->units->names);
        if (text.size || !base)
            syntax_add(syntax_ensure(object, STR("components"), false), type->name,
                       text.size ? buffer_text(&text) : STR("{}"), false);
    }
    for (size_t i = 0; i < below.count; i++)
        if (!components_find(&all, below.items[i].type))
            syntax_add(syntax_ensure(object, STR("components"), false), below.items[i].type->name, STR("null"), false);
}

static void add_parent(const Flattener *flattener, Syntax *object, uint32_t entity, bool is_override) {
    const Entity *placed = &flattener->prefab->entities[entity];
    Str address = units_address(flattener->units, placed->parent);
    if (address.data && flattener->prefab->applied.items[placed->placed_by].depth <= flattener->depth &&
        (is_override || !str_is(address, ".")))
        add_text(flattener, object, "parent", address);
}

// Among those that are written out, their order says it. Those that a nested prefab still brings would come first.
static void add_before(const Flattener *flattener, Syntax *object, uint32_t entity) {
    const Prefab *prefab = flattener->prefab;
    const Applied *placing = &prefab->applied.items[prefab->entities[entity].placed_by];
    if (!placing->layer->before || !placing->depth || !flattener->units->is_inside[prefab->entities[entity].parent])
        return;
    uint32_t next = prefab->entities[entity].next_sibling;
    while (next != NO_INDEX && (prefab->entities[next].row == NO_INDEX ||
                                prefab->applied.items[prefab->entities[next].placed_by].depth <= flattener->depth))
        next = prefab->entities[next].next_sibling;
    if (next != NO_INDEX && flattener->units->is_inside[next])
        add_text(flattener, object, "before", units_address(flattener->units, next));
}

static bool is_spoken_of(const Flattener *flattener, uint32_t entity) {
    const Prefab *prefab = flattener->prefab;
    return prefab->applied.items[prefab->entities[entity].last_applied].depth <= flattener->depth;
}

// What is said of a removed entity would be an orphan.
static void add_override(const Flattener *flattener, Syntax *object, const Unit *unit, uint32_t entity) {
    const Prefab *prefab = flattener->prefab;
    uint32_t removal = prefab->entities[entity].removed_by;
    const Applied *remover = removal == NO_INDEX ? NULL : &prefab->applied.items[removal];
    bool is_removed_here = remover && remover->depth <= flattener->depth &&
                           (remover->offset + remover->layer->target == entity ||
                            prefab->applied.items[prefab->entities[entity].placed_by].depth <= flattener->depth);
    if (!is_spoken_of(flattener, entity) || (remover && !is_removed_here))
        return;
    Syntax *overrides = syntax_ensure(object, STR("overrides"), false);
    Syntax *override =
        syntax_add(overrides, prefab_address_below(flattener->arena, prefab, unit->entity, unit->nested, entity),
                   remover ? STR("{ \"remove\": true }") : STR("{}"), false);
    if (remover)
        return;
    add_facts(flattener, override, entity, true);
    add_parent(flattener, override, entity, true);
    add_components(flattener, override, entity);
    if (!override->first)
        syntax_remove(override);
    if (!overrides->first)
        syntax_remove(overrides);
}

Str units_flatten(const Units *units, const Unit *unit) {
    Transaction *transaction = units->transaction;
    Flattener flattener = {units, &transaction->resolved, transaction->arena, unit->depth};
    Syntax *object = syntax_parse(transaction->arena, (Str){0}, STR("{}"), transaction->diags);
    add_facts(&flattener, object, unit->entity, false);
    add_parent(&flattener, object, unit->entity, false);
    add_before(&flattener, object, unit->entity);
    if (unit->nested)
        add_text(&flattener, object, "prefab", unit->nested->name);
    add_components(&flattener, object, unit->entity);
    for (uint32_t i = 1; unit->nested && i < unit->nested->entity_count; i++)
        add_override(&flattener, object, unit, unit->entity + i);
    return syntax_value_text(object);
}
