#include "generate/variants.h"
#include "scene/part_kinds.h"

// A mesh of the scene gets this when a group takes its name.
#define DISPLACED "~~scene"

Drawing drawing_of_node(const SceneView *view, const MeshPlan *plan, const Node *node) {
    if (!node_draws_mesh(node))
        return (Drawing){0};
    Str key =
        plan && plan->keys.items[node->mesh].size ? plan->keys.items[node->mesh] : view->keys.meshes.items[node->mesh];
    uint32_t index = (uint32_t)(node - view->scene.nodes.items);
    float keep = plan && !plan->steerings.is_excluded[index] ? node_keep(view, &plan->steerings, index) : 1;
    bool is_variant = keep < 1 && keep != plan->uses[node->mesh].keep;
    return (Drawing){is_variant ? reduced_key(view->views->arena, key, (Reduction){.keep = keep}) : key,
                     view->keys.slots[node->mesh],
                     {(uint32_t *)node->materials, node->material_count, 0},
                     key,
                     index,
                     .mesh = node->mesh};
}

static uint32_t first_user(SceneView *view, Str key) {
    for (uint32_t i = 0, end = view->mesh_users.count ? 0 : (uint32_t)view->scene.nodes.count; i < end; i++)
        if (node_draws_mesh(&view->scene.nodes.items[i]))
            str_map_add(view->views->arena, &view->mesh_users, view->keys.meshes.items[view->scene.nodes.items[i].mesh],
                        i);
    const Lineage *lineage = str_map_get(&view->mesh_users, key) == NO_INDEX ? view_index(view)->lineage : NULL;
    const KnownPath *past = lineage ? lineage_find(lineage, THING_MESH, key) : NULL;
    return str_map_get(&view->mesh_users, past ? past->key : key);
}

Drawing drawing_called(SceneView *view, const MeshPlan *plan, Str key) {
    key = part_source_key(key);
    uint32_t group = plan ? str_map_get(&plan->by_key, key) : NO_INDEX;
    if (group != NO_INDEX)
        return plan->groups.items[group].drawing;
    uint32_t node =
        first_user(view, str_ends_with(key, DISPLACED) ? str_prefix(key, key.size - strlen(DISPLACED)) : key);
    return node == NO_INDEX ? (Drawing){0} : drawing_of_node(view, plan, &view->scene.nodes.items[node]);
}

// A lone mesh keeps its slots. Several get one for each material, which is named after that.
static void add_piece(SceneView *view, GroupMesh *group, StrMap *slots, uint32_t index, bool is_alone) {
    Arena *arena = view->views->arena;
    const Node *node = &view->scene.nodes.items[index];
    const Matrix *worlds = view_worlds(view);
    const StrVec *own = &view->keys.slots[node->mesh];
    MeshPiece piece = {node->mesh, MATRIX_IDENTITY, {0}};
    if (index != group->pivot)
        piece.place = group->pivot == NO_INDEX ? worlds[index]
                                               : matrix_multiply(matrix_inverse(worlds[group->pivot]), worlds[index]);
    size_t cell = 0;
    JSON_EACH (number, group->space) {
        if (cell < 12)
            piece.place.m[cell / 4][cell % 4] = json_number(number).real;
        cell++;
    }
    for (uint32_t i = 0; i < own->count; i++) {
        uint32_t material = node_material(node, i);
        Str name = is_alone || material == NO_INDEX ? own->items[i] : view->keys.materials.items[material];
        uint32_t slot = str_map_add(arena, slots, name, (uint32_t)group->drawing.slots.count);
        if (slot == group->drawing.slots.count) {
            VEC_PUSH(arena, &group->drawing.slots, name);
            VEC_PUSH(arena, &group->drawing.materials, material);
            VEC_PUSH(arena, &group->drawing.nodes, index);
        }
        VEC_PUSH(arena, &piece.slots, slot);
    }
    VEC_PUSH(arena, &group->drawing.pieces, piece);
}

static bool is_drawn(const SceneView *view, const MeshPlan *plan, uint32_t node) {
    return node_draws_mesh(&view->scene.nodes.items[node]) &&
           !node_setting(view, &plan->steerings, node, SETTING_COLLISION_ONLY)->bits;
}

// The nearest that a clip moves, from this one up.
static uint32_t mover_of(const Scene *scene, uint32_t node) {
    while (node != NO_INDEX && !scene->nodes.items[node].is_animated)
        node = scene->nodes.items[node].parent;
    return node;
}

static void warn_if_frozen(SceneView *view, const Group *source, uint32_t pivot, uint32_t node) {
    if (mover_of(&view->scene, node) == mover_of(&view->scene, pivot) ||
        !view_first_warning(view, str_format(view->views->arena, "frozen %.*s", STR_ARG(source->name))))
        return;
    diag_report(source->layer->diags, DIAG_SCENE_SKIPPED, json_key_place(source->json),
                "clips move \"%.*s\" apart from the mesh group \"%.*s\", but its mesh is merged, so that does not show",
                STR_ARG(view->keys.nodes.items[node]), STR_ARG(source->name));
    diag_note(source->layer->diags, "fix: merge only nodes that move together");
}

// Nodes that are only for collision stay out, unless the group has no others.
static void add_group_mesh(SceneView *view, MeshPlan *plan, const Group *source, Str key, IndexVec nodes,
                           bool has_pivot) {
    Json space = json_get(source->json, "space");
    has_pivot &= !json_exists(space);
    GroupMesh group = {{key, .whole_key = key, .node = nodes.count ? nodes.items[0] : NO_INDEX},
                       .nodes = nodes,
                       .pivot = has_pivot && nodes.count ? nodes.items[0] : NO_INDEX,
                       .space = space};
    if (nodes.count > 1 && has_pivot && matrix_determinant(&view_worlds(view)[group.pivot]) == 0)
        diag_report(source->layer->diags, DIAG_MESH_GROUP, json_key_place(source->json),
                    "\"%.*s\" has a scale of zero, so nothing can be merged into its space; put another node first",
                    STR_ARG(view->keys.nodes.items[group.pivot]));
    StrMap slots = {0};
    size_t count = 0;
    size_t drawn = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        count += node_draws_mesh(&view->scene.nodes.items[nodes.items[i]]);
        drawn += is_drawn(view, plan, nodes.items[i]);
    }
    count = drawn ? drawn : count;
    for (size_t i = 0; i < nodes.count; i++) {
        const Node *node = &view->scene.nodes.items[nodes.items[i]];
        if (drawn ? !is_drawn(view, plan, nodes.items[i]) : !node_draws_mesh(node))
            continue;
        if (node->skin != NO_INDEX && nodes.count > 1 && !json_exists(space))
            diag_report(source->layer->diags, DIAG_MESH_GROUP, json_key_place(source->json),
                        "\"%.*s\" is skinned, so it cannot be merged; take it out, or set \"merge\" to false",
                        STR_ARG(view->keys.nodes.items[nodes.items[i]]));
        else if (!json_exists(space))
            warn_if_frozen(view, source, group.pivot, nodes.items[i]);
        add_piece(view, &group, &slots, nodes.items[i], count == 1);
    }
    if (count == 0)
        return;
    str_map_add(view->views->arena, &plan->by_key, key, (uint32_t)plan->groups.count);
    VEC_PUSH(view->views->arena, &plan->groups, group);
}

static IndexVec nodes_of_group(SceneView *view, const Group *group, const Steerings *steerings) {
    Json written = json_get(group->json, "nodes");
    IndexVec nodes = {0};
    IdMap seen = {0};
    bool is_lone = json_kind(written) == JSON_STRING;
    for (Json selector = is_lone ? written : json_first(written); selector.node;
         selector = is_lone ? (Json){0} : json_next(selector)) {
        IndexVec found = view_select(view, group->layer, selector, false);
        for (size_t i = 0; i < found.count; i++)
            if (!steerings->is_excluded[found.items[i]] &&
                id_map_add(view->views->arena, &seen, found.items[i], (uint32_t)nodes.count) == nodes.count)
                VEC_PUSH(view->views->arena, &nodes, found.items[i]);
    }
    return nodes;
}

static void add_group(SceneView *view, MeshPlan *plan, const Group *group, const Steerings *steerings) {
    Diags *diags = group->layer->diags;
    size_t errors = diags->error_count;
    size_t count = plan->groups.count;
    IndexVec nodes = nodes_of_group(view, group, steerings);
    Json merge = json_get(group->json, "merge");
    // Whichever node a pattern finds first could change with any export.
    Json written = json_get(group->json, "nodes");
    uint32_t first = view_find(view, json_string(json_kind(written) == JSON_STRING ? written : json_first(written)));
    if (json_bool(merge) || !json_exists(merge))
        add_group_mesh(view, plan, group, group->name, nodes, nodes.count && nodes.items[0] == first);
    for (size_t i = 0; json_exists(merge) && !json_bool(merge) && i < nodes.count; i++) {
        Str key = str_format(view->views->arena, "%.*s/%.*s", STR_ARG(group->name),
                             STR_ARG(view->keys.nodes.items[nodes.items[i]]));
        add_group_mesh(view, plan, group, key, (IndexVec){&nodes.items[i], 1, 0}, true);
    }
    if (plan->groups.count == count && diags->error_count == errors && group->layer->source >= LAYER_BESIDE)
        diag_report(diags, DIAG_MESH_GROUP, json_key_place(group->json),
                    "the mesh group \"%.*s\" has no node with a mesh", STR_ARG(group->name));
}

static void choose_own_keys(SceneView *view, MeshPlan *plan, const Steerings *steerings) {
    enum { EXCLUDED = 1, USED = 2 };
    Arena *arena = view->views->arena;
    const Scene *scene = &view->scene;
    uint8_t *uses = ARENA_ARRAY(arena, uint8_t, scene->meshes.count);
    for (size_t i = 0; i < scene->nodes.count; i++)
        if (scene->nodes.items[i].mesh != NO_INDEX)
            uses[scene->nodes.items[i].mesh] |=
                view->steerings.is_excluded[i] && steerings->is_excluded[i] ? EXCLUDED : USED;
    for (uint32_t i = 0; i < scene->meshes.count; i++) {
        Str key = uses[i] == EXCLUDED ? (Str){0} : view->keys.meshes.items[i];
        uint32_t index = str_map_get(&plan->by_key, key);
        GroupMesh *group = index == NO_INDEX ? NULL : &plan->groups.items[index];
        // A group of just this mesh, under its own name, is this mesh.
        if (group && !(group->nodes.count == 1 && group->pivot != NO_INDEX && group->drawing.pieces.items[0].mesh == i))
            key = str_format(arena, "%.*s" DISPLACED, STR_ARG(key));
        VEC_PUSH(arena, &plan->keys, key);
    }
}

MeshPlan mesh_plan_make(SceneView *view, const Manifest *manifest, const Steerings *steerings) {
    MeshPlan plan = {.steerings = *steerings};
    Groups groups = manifest_groups(view->views->arena, manifest, "meshes");
    for (size_t i = 0; i < groups.count; i++)
        if (json_kind(groups.items[i].json) != JSON_NULL)
            add_group(view, &plan, &groups.items[i], steerings);
    choose_own_keys(view, &plan, steerings);
    mesh_plan_find_uses(view, &plan);
    return plan;
}

MeshPlan mesh_plan_with(SceneView *view, const MeshPlan *plan, const ManifestLayer *layer) {
    MeshPlan other = {plan->steerings, plan->keys, .uses = plan->uses};
    JSON_EACH (group, json_get(layer->json, "meshes"))
        add_group(view, &other, &(Group){json_key(group), group, layer}, &view->steerings);
    return other;
}
