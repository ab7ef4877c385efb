// An entity's values, from its layers.
#include "base/path.h"
#include "prefab/components.h"
#include "prefab/idle.h"
#include "prefab/references.h"
#include "prefab/resolve.h"

Str prefab_root_name(Str asset) {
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
        else if (!layer->is_override && !layer->is_refinement)
            facts.name = layer->target == 0 ? prefab_root_name(layer->document->name) : entity->member->key;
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

static Str mesh_asset(Arena *scratch, const Component *mesh) {
    const Type *type;
    const Value *asset = mesh ? mesh_part(scratch, mesh, "asset", TYPE_ASSET, &type) : NULL;
    return asset ? asset->text : (Str){0};
}

// A file may call a slot by any name that it has had. One that the mesh lacks would never be seen, and is left out.
static Component with_slot_keys(Prefab *prefab, const Layer *layer, Component patch, const Component *below,
                                Arena *scratch) {
    const Type *list;
    const Value *written = mesh_part(scratch, &patch, "materials", TYPE_LIST, &list);
    Str asset = mesh_asset(scratch, &patch).size ? mesh_asset(scratch, &patch) : mesh_asset(scratch, below);
    if (!written || !list->key || !asset.size || list->key->type->kind == TYPE_INTEGER ||
        list->key->type->kind == TYPE_ENUM)
        return patch;
    Found mesh = prefab->library.reader->find_asset(prefab->library.reader, asset);
    if (mesh.outcome != OUTCOME_FOUND || !mesh.is_part)
        return patch;
    size_t field = (size_t)(written - patch.value.items);
    patch.value.items = arena_copy(scratch, patch.value.items, patch.value.count, sizeof(Value));
    Value *changes = &patch.value.items[field];
    changes->items = ARENA_RAW(scratch, Value, written->count);
    changes->count = 0;
    StrMap seen = {0};
    for (size_t i = 0; i < written->count; i++) {
        Value change = written->items[i];
        change.items = arena_copy(scratch, change.items, change.count, sizeof(Value));
        Value *slot = &change.items[list->key - list->item->fields.items];
        Json member = layer_value(layer, written->state == VALUE_BY_KEY ? change.source : slot->source);
        bool is_first = member.node && prefab_is_first_report(prefab, member.node);
        // A slot may be emptied precisely because a new mesh lacks it.
        Str key = follow_slot(&prefab->library, &mesh, member, slot->text, !is_first || change.state == VALUE_REMOVED);
        slot->text = key.size || change.state != VALUE_REMOVED ? key : slot->text;
        if (is_first && key.size && str_map_add(scratch, &seen, key, (uint32_t)i) != i)
            diag_report(prefab->library.diags, DIAG_SET_TWICE, json_key_place(member),
                        "this slot is set under another of its names too; remove one");
        if (slot->text.size)
            changes->items[changes->count++] = change;
    }
    return patch;
}

Components prefab_inner_components(Prefab *prefab, uint32_t index, uint32_t depth, Arena *scratch) {
    Components components = {0};
    if (prefab->transform_type)
        VEC_PUSH(scratch, &components, (Component){prefab->transform_type, prefab->transform_type->initial});
    for (uint32_t i = prefab->entities[index].first_applied; i != NO_INDEX; i = prefab->applied.items[i].next) {
        const Layer *layer = prefab->applied.items[i].layer;
        OffsetMap map = {{add_offset}, prefab->applied.items[i].offset};
        for (size_t k = 0; k < layer->components.count && prefab->applied.items[i].depth >= depth; k++) {
            Component patch = layer->components.items[k];
            if (patch.type == prefab->mesh_type && (!layer->document->generated || layer->is_refinement) &&
                patch.value.state == VALUE_SET)
                patch = with_slot_keys(prefab, layer, patch, components_find(&components, patch.type), scratch);
            components_apply(scratch, &components, &patch, &map.map);
        }
    }
    return components;
}

Components prefab_entity_components(Prefab *prefab, uint32_t index, Arena *scratch) {
    Components components = prefab_inner_components(prefab, index, 0, scratch);
    if (prefab->entities[index].row == NO_INDEX)
        return components;
    for (size_t i = 0; i < components.count; i++)
        value_each_entity(components.items[i].type, &components.items[i].value, check_reference, prefab);
    report_idle_overrides(prefab, index, &components, scratch);
    return components;
}

bool prefab_inherits(const Prefab *prefab, uint32_t entity, const Type *type) {
    bool is_so = false;
    for (uint32_t at = prefab->entities[entity].first_applied; at != NO_INDEX; at = prefab->applied.items[at].next) {
        const Component *patch = components_find(&prefab->applied.items[at].layer->components, type);
        if (patch && prefab->applied.items[at].depth > 0)
            is_so = patch->value.state != VALUE_REMOVED;
    }
    return is_so;
}
