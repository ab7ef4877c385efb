// An entity's values, from its layers.
#include "base/path.h"
#include "prefab/components.h"
#include "prefab/references.h"
#include "prefab/resolve.h"

// "levels/town.prefab.json" gives "town".
static Str root_name(Str asset) {
    Str name = path_file_name(asset);
    return str_prefix(name, str_ends_with_folded(name, ".prefab.json") ? name.size - strlen(".prefab.json")
                                                                       : str_find_last(name, '.'));
}

EntityFacts prefab_entity_facts(const Prefab *prefab, uint32_t index) {
    const Entity *entity = &prefab->entities[index];
    EntityFacts facts = {.active = true};
    for (uint32_t i = entity->first_applied; i != NO_INDEX; i = prefab->applied.items[i].next) {
        const Layer *layer = prefab->applied.items[i].layer;
        if (layer->name)
            facts.name = json_string(layer_value(layer, layer->name));
        else if (!layer->is_override)
            facts.name = layer->target == 0 ? root_name(layer->document->name) : entity->member->key;
        facts.active = layer->active ? json_bool(layer_value(layer, layer->active)) : facts.active;
        facts.tags = layer->tags ? layer_value(layer, layer->tags) : facts.tags;
        facts.layer = layer->layer ? json_string(layer_value(layer, layer->layer)) : facts.layer;
    }
    return facts;
}

typedef struct OffsetMap {
    EntityMap map;
    uint32_t offset;
} OffsetMap;

static uint32_t add_offset(const EntityMap *map, uint32_t number) {
    return number + ((const OffsetMap *)map)->offset;
}

static void check_reference(Value *reference, void *user) {
    Prefab *prefab = user;
    uint32_t target = reference->entity.number - 1;
    if (prefab->entities[target].row != NO_INDEX)
        return;
    Json written = {reference->entity.document, reference->source};
    if (prefab_is_first_report(prefab, written.node))
        prefab_report_removed(prefab, json_place(written), json_string(written), written, target);
    reference->entity.number = 0;
}

static const Value *mesh_part(Arena *scratch, const Component *mesh, const char *field, TypeKind kind,
                              const Type **type) {
    *type = mesh->type;
    const Value *part = value_part(scratch, type, &mesh->value, str_from(field));
    return part && part->state != VALUE_REMOVED && (*type)->kind == kind ? part : NULL;
}

static void report_lost_slot(Prefab *prefab, Json written, Str slot, const Found *mesh) {
    Suggestions suggestions = {.wrong = slot};
    for (size_t i = 0; i < mesh->slots.count; i++)
        suggest_offer(&suggestions, mesh->slots.items[i]);
    report_orphan(&prefab->library, json_key_place(written), slot, written, "%.*s has no material slot \"%.*s\"%.*s",
                  STR_ARG(mesh->name), STR_ARG(slot), STR_ARG(suggest_text(prefab->library.arena, &suggestions)));
}

// A material for a slot that the mesh lacks would never be seen.
static void check_slots(Prefab *prefab, const Layer *layer, const Component *patch, const Component *merged,
                        Arena *scratch) {
    const Type *list;
    const Type *unused;
    const Value *changes = mesh_part(scratch, patch, "materials", TYPE_LIST, &list);
    const Value *asset = changes && list->key ? mesh_part(scratch, merged, "asset", TYPE_ASSET, &unused) : NULL;
    if (!asset || !asset->text.size || list->key->type->kind == TYPE_INTEGER || list->key->type->kind == TYPE_ENUM)
        return;
    Found mesh = prefab->library.reader->find_asset(prefab->library.reader, asset->text);
    for (size_t i = 0; mesh.outcome == OUTCOME_FOUND && i < changes->count; i++) {
        const Value *change = &changes->items[i];
        Str slot = value_key(list, change)->text;
        if (change->state != VALUE_REMOVED && str_index(&mesh.slots, slot) == NOT_FOUND &&
            prefab_is_first_report(prefab, change->source))
            report_lost_slot(prefab, layer_value(layer, change->source), slot, &mesh);
    }
}

Components prefab_entity_components(Prefab *prefab, uint32_t index, Arena *scratch) {
    Components components = {0};
    if (prefab->transform_type)
        VEC_PUSH(scratch, &components, (Component){prefab->transform_type, prefab->transform_type->initial});
    for (uint32_t i = prefab->entities[index].first_applied; i != NO_INDEX; i = prefab->applied.items[i].next) {
        const Layer *layer = prefab->applied.items[i].layer;
        OffsetMap map = {{add_offset}, prefab->applied.items[i].offset};
        for (size_t k = 0; k < layer->components.count; k++) {
            const Component *patch = &layer->components.items[k];
            components_apply(scratch, &components, patch, &map.map);
            if (patch->type == prefab->mesh_type && !layer->document->generated && patch->value.state == VALUE_SET)
                check_slots(prefab, layer, patch, components_find(&components, patch->type), scratch);
        }
    }
    for (size_t i = 0; i < components.count && prefab->entities[index].row != NO_INDEX; i++)
        value_each_entity(components.items[i].type, &components.items[i].value, check_reference, prefab);
    return components;
}
