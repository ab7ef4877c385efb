// Passes each call on to the built-in world, and notes what it changes.
#include "view/stage.h"

static const pc_host *inner(void *user) {
    return pc_world_host(((Stage *)user)->world);
}

static void touch(Stage *stage, pc_entity entity, unsigned dirt) {
    Node *node = dirt ? stage_node(stage, entity) : NULL;
    if (node)
        stage_touch(stage, node, dirt);
}

static unsigned dirt_of(const Stage *stage, uint32_t type) {
    TypeEffect effect = builtins_effect(stage->builtins, type);
    return effect == EFFECT_MOVES ? DIRT_EDITED | DIRT_MOVED : effect == EFFECT_CHANGES ? DIRT_EDITED : 0;
}

static bool create(void *user, const pc_prefab *prefab, const uint32_t *rows, pc_entity *entities, uint32_t count) {
    Stage *stage = user;
    if (!inner(user)->create(stage->world, prefab, rows, entities, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        pc_entity_info info = pc_prefab_entity(prefab, rows[i]);
        Node *node = NEW(Node, 1);
        *node = (Node){.entity = entities[i], .id = info.id, .is_active = info.active};
        id_table_set(&stage->nodes, node->entity, node);
        stage_touch(stage, node, DIRT_EDITED | DIRT_MOVED);
    }
    return true;
}

static bool set_parents(void *user, const pc_entity *entities, const pc_entity *parents, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        touch(user, entities[i], DIRT_EDITED | DIRT_MOVED);
    return inner(user)->set_parents(inner(user)->user, entities, parents, count);
}

static bool add_column(void *user, uint32_t type, const pc_entity *entities, const void *values, uint32_t count) {
    unsigned dirt = dirt_of(user, type);
    for (uint32_t i = 0; i < count; i++)
        touch(user, entities[i], dirt);
    return inner(user)->add_column(inner(user)->user, type, entities, values, count);
}

static void destroy(void *user, const pc_entity *entities, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Node *node = stage_node(user, entities[i]);
        if (node)
            node_free(user, node);
    }
    inner(user)->destroy(inner(user)->user, entities, count);
}

static bool is_alive(void *user, pc_entity entity) {
    return inner(user)->is_alive(inner(user)->user, entity);
}

static pc_entity parent_of(void *user, pc_entity entity) {
    return inner(user)->parent_of(inner(user)->user, entity);
}

static bool read_value(void *user, uint32_t type, pc_entity entity, void *value) {
    return inner(user)->read(inner(user)->user, type, entity, value);
}

static bool update(void *user, uint32_t type, pc_entity entity, const void *value, uint32_t offset, uint32_t size) {
    touch(user, entity, dirt_of(user, type));
    return inner(user)->update(inner(user)->user, type, entity, value, offset, size);
}

static bool remove_value(void *user, uint32_t type, pc_entity entity) {
    touch(user, entity, dirt_of(user, type));
    return inner(user)->remove(inner(user)->user, type, entity);
}

static bool relabel(void *user, pc_entity entity, const pc_prefab *prefab, uint32_t row) {
    Node *node = stage_node(user, entity);
    if (node && node->is_active != pc_prefab_entity(prefab, row).active) {
        node->is_active = !node->is_active;
        stage_touch(user, node, DIRT_EDITED);
    }
    return inner(user)->relabel(inner(user)->user, entity, prefab, row);
}

static pc_entity no_parent(void *user, pc_entity entity) {
    (void)user, (void)entity;
    return 0;
}

void stage_make_hosts(Stage *stage) {
    stage->host = (pc_host){create,     set_parents, add_column,   destroy, is_alive,     parent_of,
                            read_value, update,      remove_value, relabel, .user = stage};
    stage->flat_host = *inner(stage);
    stage->flat_host.parent_of = no_parent;
    stage->flat_host.shortcut = NULL;
}
