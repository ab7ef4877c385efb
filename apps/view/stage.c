#include "view/stage.h"

#include "view/rigs.h"
#include "view/specimen.h"

#include <precast/animation.h>

Stage *stage_spawn(pc_context *context, const Builtins *builtins, const Spaces *spaces, pc_asset asset,
                   const char **problem) {
    if (pc_acquire(context, asset) != PC_OK)
        return NULL;
    Stage *stage = NEW(Stage, 1);
    *stage = (Stage){
        *spaces, context, builtins, asset, .world = pc_world_create(context), .store = {context, .builtins = builtins}};
    bool is_open = false;
    if (!stage->world) {
        *problem = "out of memory";
    } else if (pc_get_prefab(context, asset)) {
        stage_make_hosts(stage);
        is_open = pc_spawn(context, &(pc_spawn_desc){.prefab = asset, .host = &stage->host}, &stage->instance) == PC_OK;
    } else {
        is_open = specimen_show(stage);
        *problem = is_open ? NULL : "only a prefab, a mesh, a material or a texture can be shown";
    }
    if (!is_open) {
        stage_despawn(stage);
        return NULL;
    }
    stage_settle(stage);
    return stage;
}

void stage_despawn(Stage *stage) {
    if (!stage)
        return;
    // Without their leaves, the nodes go without any work on the trees.
    ID_TABLE_EACH (Node, node, &stage->nodes)
        memset(node->leaves, 0, sizeof node->leaves);
    stage->is_playing = false;
    if (stage->instance)
        pc_despawn(stage->context, stage->instance);
    pc_release(stage->context, stage->asset);
    pc_world_destroy(stage->world);
    store_free(&stage->store);
    IdTable *tables[] = {&stage->nodes, &stage->lights, &stage->suns, &stage->rigged};
    for (size_t i = 0; i < LENGTH_OF(tables); i++)
        id_table_clear(tables[i]);
    for (int i = 0; i < TREE_COUNT; i++)
        box_tree_free(&stage->trees[i]);
    free(stage->specimen);
    free(stage->dirty.items);
    free(stage->changed_bodies.items);
    free(stage->moved_bodies.items);
    free(stage);
}

void stage_touch(Stage *stage, Node *node, unsigned dirt) {
    if (!node->dirt)
        LIST_PUSH(&stage->dirty, node->entity);
    node->dirt |= dirt;
}

Node *stage_next(const Stage *stage, const Node *node, const Node *top) {
    pc_entity next = pc_world_first_child(stage->world, node->entity);
    for (; !next && node != top; node = node->parent)
        next = pc_world_next_sibling(stage->world, node->entity);
    return next ? stage_node(stage, next) : NULL;
}

static Node *parent_in_world(const Stage *stage, const Node *node) {
    return stage_node(stage, pc_world_parent(stage->world, node->entity));
}

static void note_body(Stage *stage, Ids *list, const Node *node) {
    if (stage->is_playing && (node->body || node->leaves[TREE_COLLIDERS]))
        LIST_PUSH(list, node->body ? node->body : node->entity);
}

static void settle_below(Stage *stage, Node *top) {
    bool is_edit = top->dirt & DIRT_EDITED;
    for (Node *node = top; node; node = stage_next(stage, node, top)) {
        is_edit |= node->dirt & DIRT_EDITED;
        node->parent = parent_in_world(stage, node);
        node->was_moved = node->dirt & DIRT_MOVED || (node != top && node->parent->was_moved);
        node->is_driven &= !node->was_moved;
        if (is_edit)
            note_body(stage, &stage->changed_bodies, node);
        if (node->dirt & DIRT_EDITED)
            node_read(stage, node);
        node_place(stage, node);
        note_body(stage, is_edit ? &stage->changed_bodies : &stage->moved_bodies, node);
        node->dirt = 0;
    }
}

// A node takes much from its parent, so the highest dirty one goes first.
static void settle_dirty(Stage *stage) {
    for (size_t i = 0; i < stage->dirty.count; i++) {
        Node *top = stage_node(stage, stage->dirty.items[i]);
        if (!top || !top->dirt)
            continue;
        for (Node *above = top; above; above = parent_in_world(stage, above))
            top = above->dirt ? above : top;
        settle_below(stage, top);
        stage->version++;
    }
    stage->dirty.count = 0;
}

void stage_settle(Stage *stage) {
    settle_dirty(stage);
    if (stage->has_new_poses) {
        rigs_bend_skins(stage);
        settle_dirty(stage);
    }
    if (stage->has_new_lights) {
        stage->brightest_lamp = 0;
        ID_TABLE_EACH (Node, node, &stage->lights)
            if (node->is_shown && node->light->type != PC_LIGHT_DIRECTIONAL)
                stage->brightest_lamp = fmaxf(stage->brightest_lamp, node->light->intensity);
    }
    stage->has_new_poses = stage->has_new_lights = false;
}

void stage_reset(Stage *stage) {
    ID_TABLE_EACH (Node, node, &stage->nodes)
        if (node->is_driven || node->rig || node->bone.animator)
            stage_touch(stage, node, DIRT_EDITED | DIRT_MOVED);
    stage->changed_bodies.count = stage->moved_bodies.count = 0;
    stage_settle(stage);
}

static bool uses_any(const Stage *stage, const Node *node, const IdTable *assets) {
    bool uses = node->model && id_table_get(assets, node->model->mesh->asset);
    for (uint32_t i = 0; node->levels && i < node->levels->count; i++)
        uses |= node->levels->items[i].model && id_table_get(assets, node->levels->items[i].model->mesh->asset);
    pc_collider collider;
    for (size_t i = 0; node->leaves[TREE_COLLIDERS] && stage_collider(stage, node, i, &collider); i++)
        uses |= id_table_get(assets, collider.mesh) != NULL;
    return uses || (node->rig && rig_uses_any(node->rig, assets));
}

// No component changes with the asset that it names, so the host hears nothing of these.
void stage_follow(Stage *stage, pc_events events) {
    const pc_context *context = stage->context;
    IdTable shaping = {0};
    store_follow(&stage->store, events);
    for (uint32_t i = 0; i < events.count; i++) {
        pc_asset asset = events.items[i].asset;
        if (pc_get_mesh(context, asset) || pc_get_shape(context, asset) || pc_get_skeleton(context, asset) ||
            pc_get_clip(context, asset))
            id_table_set(&shaping, asset, stage);
    }
    if (shaping.count)
        ID_TABLE_EACH (Node, node, &stage->nodes)
            if (uses_any(stage, node, &shaping))
                stage_touch(stage, node, DIRT_EDITED);
    id_table_clear(&shaping);
    if (stage->specimen)
        specimen_show(stage);
    stage_settle(stage);
    stage->version++;
}

ViewBounds stage_bounds_below(const Stage *stage, const Node *top) {
    ViewBounds meshes = NO_BOUNDS, others = NO_BOUNDS;
    for (const Node *node = top; node; node = stage_next(stage, node, top)) {
        if (bounds_are_sound(&node->box) && (node->is_shown || !top->is_shown))
            bounds_take_in(&meshes, node->box);
        bounds_take_in(&others, bounds_are_sound(&node->collider_box)
                                    ? bounds_moved(&node->collider_box, &node->world)
                                    : bounds_of_ball(m4_column(&node->world, 3), 0.5F));
    }
    return bounds_are_sound(&meshes) ? meshes : others;
}

ViewBounds stage_bounds(const Stage *stage) {
    uint32_t count = 0;
    const pc_entity *entities = stage->instance ? pc_instance_entities(stage->context, stage->instance, &count) : NULL;
    if (stage->trees[TREE_MESHES].root || !count)
        return box_tree_bounds(&stage->trees[TREE_MESHES]);
    return stage_bounds_below(stage, stage_node(stage, entities[0]));
}

bool stage_collider(const Stage *stage, const Node *node, size_t index, pc_collider *collider) {
    pc_more_colliders more;
    if (builtins_component(stage->builtins, stage->world, node->entity, BUILTIN_COLLIDER, collider) && index-- == 0)
        return true;
    if (!builtins_component(stage->builtins, stage->world, node->entity, BUILTIN_MORE_COLLIDERS, &more) ||
        index >= more.colliders.count)
        return false;
    builtins_item(stage->builtins, BUILTIN_COLLIDER_ITEM, more.colliders.items, index, collider);
    return true;
}
