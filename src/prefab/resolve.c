#include "prefab/resolve.h"

#include "prefab/components.h"
#include "prefab/placeholders.h"
#include "runtime/format.h"

static uint64_t id_in_scope(const Prefab *prefab, uint32_t scope, Str key) {
    uint64_t start = scope == NO_INDEX ? PCF_FNV_START : pcf_fnv(prefab->scopes.items[scope].id, "/", 1);
    return pcf_fnv(start, key.data, key.size);
}

uint64_t prefab_entity_id(const Prefab *prefab, uint32_t index) {
    const Entity *entity = &prefab->entities[index];
    return id_in_scope(prefab, entity->scope, index == 0 ? STR(".") : entity->member->key);
}

static void add_scope(Buffer *address, const Prefab *prefab, uint32_t scope) {
    if (scope == NO_INDEX)
        return;
    add_scope(address, prefab, prefab->scopes.items[scope].outer);
    buffer_add(address, prefab->scopes.items[scope].key);
    buffer_add_char(address, '/');
}

Str prefab_entity_address(Arena *arena, const Prefab *prefab, uint32_t index) {
    Buffer address = {.arena = arena};
    add_scope(&address, prefab, prefab->entities[index].scope);
    buffer_add(&address, index == 0 ? STR(".") : prefab->entities[index].member->key);
    return buffer_text(&address);
}

static Entity fresh_entity(const Member *member, uint32_t scope) {
    return (Entity){member,   scope,    NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX,
                    NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX, false};
}

static void apply_layer(Prefab *prefab, const Layer *layer, uint32_t offset, uint32_t depth) {
    Entity *entity = &prefab->entities[offset + layer->target];
    uint32_t index = (uint32_t)prefab->applied.count;
    VEC_PUSH(prefab->library.arena, &prefab->applied, (Applied){layer, offset, depth, NO_INDEX});
    *(entity->first_applied == NO_INDEX ? &entity->first_applied : &prefab->applied.items[entity->last_applied].next) =
        index;
    entity->last_applied = index;
    if (layer->parent != NO_INDEX) {
        entity->parent = offset + layer->parent;
        entity->placed_by = index;
    }
    if (layer->remove)
        entity->removed_by = json_bool(layer_value(layer, layer->remove)) ? index : NO_INDEX;
}

// All that a document nests is laid out before its own layers apply, so the outermost file has the last word.
static void expand(Prefab *prefab, const Document *document, uint32_t offset, uint32_t depth, uint32_t scope) {
    if (document->root.nested)
        expand(prefab, document->root.nested, offset, depth + 1, scope);
    for (size_t i = 0; i < document->members.count; i++) {
        const Member *member = &document->members.items[i];
        prefab->entities[offset + member->number] = fresh_entity(member, scope);
        if (!member->nested)
            continue;
        Scope inner = {member->key, scope, id_in_scope(prefab, scope, member->key)};
        VEC_PUSH(prefab->library.arena, &prefab->scopes, inner);
        expand(prefab, member->nested, offset + member->number, depth + 1, (uint32_t)prefab->scopes.count - 1);
    }
    for (size_t i = 0; i < document->layers.count; i++)
        apply_layer(prefab, &document->layers.items[i], offset, depth);
    for (size_t i = 0; i < document->referred.count; i++)
        prefab->entities[offset + document->referred.items[i]].is_needed = true;
}

bool prefab_resolve(Arena *arena, Reader *reader, PrefabRules rules, Diags *diags, Str name, Prefab *prefab) {
    *prefab = (Prefab){
        .library = {
            .arena = arena, .reader = reader, .diags = diags, .rules = rules, .absences = absences_create(arena)}};
    prefab->document = library_load(&prefab->library, name, (Place){0});
    if (!prefab->document || prefab->document->has_errors)
        return false;
    prefab->transform_type = builtin_type(reader, "Transform");
    prefab->mesh_type = builtin_type(reader, "Mesh");
    prefab->entities = ARENA_RAW(arena, Entity, prefab->document->entity_count);
    prefab->entities[0] = fresh_entity(&prefab->document->root, NO_INDEX);
    expand(prefab, prefab->document, 0, 0, NO_INDEX);
    return prefab_settle_tree(prefab);
}

Prefab prefab_borrow(const Prefab *prefab, Arena *arena) {
    Prefab borrowed = *prefab;
    borrowed.library = (Library){arena, prefab->library.reader, diags_create(arena), prefab->library.rules,
                                 .absences = absences_create(arena)};
    borrowed.reported = (IdMap){0};
    return borrowed;
}
