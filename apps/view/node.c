// From an entity's components to its node, and from its parent's node to its place.
#include "view/rigs.h"

static bool read_component(const Stage *stage, const Node *node, Builtin builtin, void *out) {
    return builtins_component(stage->builtins, stage->world, node->entity, builtin, out);
}

static Levels *read_levels(Stage *stage, const Node *node, const pc_mesh *mesh) {
    pc_lod lod;
    if (!read_component(stage, node, BUILTIN_LOD, &lod) || !lod.levels.count)
        return NULL;
    uint32_t count = lod.levels.count < MOST_LEVELS ? (uint32_t)lod.levels.count : MOST_LEVELS;
    Levels *levels = view_alloc(1, sizeof(Levels) + count * sizeof(Level));
    levels->by_screen_size = lod.by_screen_size;
    levels->count = count;
    for (uint32_t i = 0; i < count; i++) {
        pc_lod_level level;
        builtins_item(stage->builtins, BUILTIN_LEVEL_ITEM, lod.levels.items, i, &level);
        bool is_own = level.entity == node->entity && node->model;
        levels->items[i] = (Level){
            level.entity, is_own ? store_model(&stage->store, level.mesh ? level.mesh : mesh->asset, mesh) : NULL,
            level.threshold * (lod.by_screen_size ? 1 : stage->spaces.metres_per_unit)};
        levels->names_itself |= is_own;
    }
    return levels;
}

// A null light takes the node's away.
static void set_light(Stage *stage, Node *node, const pc_light *light) {
    if (!light && !node->light)
        return;
    stage->has_new_lights |=
        !light || !node->light || light->intensity != node->light->intensity || light->type != node->light->type;
    free(node->light);
    node->light = light ? memcpy(NEW(pc_light, 1), light, sizeof *light) : NULL;
    id_table_set(&stage->lights, node->entity, light ? node : NULL);
    id_table_set(&stage->suns, node->entity, light && light->type == PC_LIGHT_DIRECTIONAL ? node : NULL);
}

static ViewBounds box_of_collider(const Stage *stage, const pc_collider *collider) {
    vec3s center = v3_of(collider->center);
    const pc_shape_view *shape = pc_get_shape(stage->context, collider->mesh);
    if (collider->shape == PC_SHAPE_BOX)
        return bounds_around(center, glms_vec3_scale(v3_of(collider->size), 0.5F));
    if (collider->shape == PC_SHAPE_SPHERE)
        return bounds_of_ball(center, collider->radius);
    if (collider->shape == PC_SHAPE_CAPSULE)
        return bounds_of_ball(center, fmaxf(collider->radius, collider->height / 2));
    if (!shape)
        return NO_BOUNDS;
    ViewBounds box;
    for (int i = 0; i < 3; i++) {
        box.min[i] = shape->min[i] + center.raw[i];
        box.max[i] = shape->max[i] + center.raw[i];
    }
    return box;
}

void node_read(Stage *stage, Node *node) {
    float local[16];
    pc_mesh mesh = {0};
    pc_light light;
    pc_collider collider;
    pc_matrix(stage->context, &stage->flat_host, node->entity, local);
    node->local = m4_of_rows(local);
    read_component(stage, node, BUILTIN_MESH, &mesh);
    node->model = mesh.asset ? store_model(&stage->store, mesh.asset, &mesh) : NULL;
    free(node->levels);
    node->levels = read_levels(stage, node, &mesh);
    set_light(stage, node, read_component(stage, node, BUILTIN_LIGHT, &light) ? &light : NULL);
    node->is_camera = read_component(stage, node, BUILTIN_CAMERA, &(pc_camera){0});
    node->has_rigid_body = read_component(stage, node, BUILTIN_RIGID_BODY, &(pc_rigid_body){0});
    node->collider_box = NO_BOUNDS;
    for (size_t i = 0; stage_collider(stage, node, i, &collider); i++)
        bounds_take_in(&node->collider_box, box_of_collider(stage, &collider));
    rigs_read(stage, node);
}

// The Lod switches its coarser levels on and off, so their own flags do not count.
static void inherit(Node *node) {
    const Node *parent = node->parent;
    Node *scope = parent ? parent->scope : NULL;
    uint32_t mask = 0;
    for (uint32_t i = 0; scope && i < scope->levels->count; i++)
        mask |= (uint32_t)(scope->levels->items[i].entity == node->entity) << i;
    node->scope = node->levels ? node : scope;
    node->gate = mask ? scope : parent ? parent->gate : NULL;
    node->gate_mask = mask ? mask : parent ? parent->gate_mask : 0;
    node->is_shown = (node->is_active || (mask && !(mask & 1))) && (!parent || parent->is_shown);
    node->body = node->has_rigid_body ? node->entity : parent ? parent->body : 0;
    if (node->scope)
        node->scope->levels->has_box = false;
}

static ViewBounds box_of_model(const Model *model) {
    const pc_mesh_view *view = model ? model->mesh->view : NULL;
    if (!view || !view->index_count)
        return NO_BOUNDS;
    return (ViewBounds){{view->min[0], view->min[1], view->min[2]}, {view->max[0], view->max[1], view->max[2]}};
}

static ViewBounds box_of_meshes(const Node *node) {
    const ViewBounds *bent = node->bend ? bend_bounds(node->bend) : NULL;
    ViewBounds box = bent ? *bent : box_of_model(node->model);
    for (uint32_t i = 0; !bent && node->levels && i < node->levels->count; i++)
        bounds_take_in(&box, box_of_model(node->levels->items[i].model));
    return bounds_moved(&box, &node->world);
}

mat4s node_frame(const Stage *stage, const Node *node) {
    return glms_mat4_mul(node->world, stage->spaces.to_platform);
}

// One with no range ends where it is too weak to be seen.
float node_light_reach(const Stage *stage, const Node *node) {
    float natural = sqrtf(fminf(fmaxf(node->light->intensity, 0), BRIGHTEST_LAMP) / 0.02F);
    return node->light->range > 0 ? node->light->range * stage->spaces.metres_per_unit : natural;
}

void node_place(Stage *stage, Node *node) {
    bool was_shown = node->is_shown;
    inherit(node);
    stage->has_new_lights |= node->light && node->is_shown != was_shown;
    if (!node->is_driven)
        node->world = glms_mat4_mul(node->parent ? node->parent->world : stage->spaces.to_sources, node->local);
    node->is_mirrored = glms_mat3_det(glms_mat4_pick3(node->world)) < 0;
    node->box = box_of_meshes(node);
    float reach = node->light && node->light->type != PC_LIGHT_DIRECTIONAL ? node_light_reach(stage, node) : 0;
    ViewBounds boxes[TREE_COUNT] = {
        node->box, node->light || node->is_camera ? bounds_of_ball(m4_column(&node->world, 3), reach) : NO_BOUNDS,
        bounds_moved(&node->collider_box, &node->world)};
    for (int i = 0; i < TREE_COUNT; i++)
        box_tree_set(&stage->trees[i], &node->leaves[i], node->is_shown ? boxes[i] : NO_BOUNDS, node);
}

void node_free(Stage *stage, Node *node) {
    if (stage->is_playing)
        LIST_PUSH(&stage->changed_bodies, node->body ? node->body : node->entity);
    for (int i = 0; i < TREE_COUNT; i++)
        box_tree_set(&stage->trees[i], &node->leaves[i], NO_BOUNDS, node);
    set_light(stage, node, NULL);
    rigs_forget(stage, node);
    id_table_set(&stage->nodes, node->entity, NULL);
    free(node->levels);
    free(node);
}
