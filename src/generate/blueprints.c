#include "generate/blueprints.h"

#include "json/expect.h"

const Placement *blueprint_find_node(Blueprint *blueprint, const SceneView *view, uint32_t node) {
    for (uint32_t i = 0, end = blueprint->by_node.count ? 0 : (uint32_t)blueprint->placements.count; i < end; i++) {
        const Placement *placement = &blueprint->placements.items[i];
        if (placement->view)
            id_map_add(view->views->arena, &blueprint->by_node,
                       (uintptr_t)&placement->view->scene.nodes.items[placement->node], i);
    }
    uint32_t index = id_map_get(&blueprint->by_node, (uintptr_t)&view->scene.nodes.items[node]);
    return index == NO_INDEX ? NULL : &blueprint->placements.items[index];
}

uint32_t blueprint_find(const Blueprint *blueprint, SceneView *view, Str address, Str *rest) {
    for (Str key = address; key.size; key.size = str_find_last(key, '/') == NOT_FOUND ? 0 : str_find_last(key, '/')) {
        uint32_t index = str_map_get(&blueprint->by_key, key);
        const KnownPath *past = index == NO_INDEX ? lineage_find(view_index(view)->lineage, THING_NODE, key) : NULL;
        index = past ? str_map_get(&blueprint->by_key, past->key) : index;
        *rest = str_skip(address, key.size + 1);
        if (index != NO_INDEX)
            return index;
    }
    return NO_INDEX;
}

Trs placement_local(const Blueprint *blueprint, const Placement *placement) {
    const Node *node = &placement->view->scene.nodes.items[placement->node];
    uint32_t above = placement->parent;
    // Parents that go round in a circle are reported when the prefab is resolved.
    for (size_t steps = 0; above != NO_INDEX && blueprint->placements.items[above].view != placement->view; steps++)
        above = steps < SCENE_MAX_DEPTH ? blueprint->placements.items[above].parent : NO_INDEX;
    uint32_t anchor = above == NO_INDEX ? NO_INDEX : blueprint->placements.items[above].node;
    if (anchor == node->parent)
        return node->local;
    const Matrix *worlds = view_worlds(placement->view);
    Matrix local = anchor == NO_INDEX ? worlds[placement->node]
                                      : matrix_multiply(matrix_inverse(worlds[anchor]), worlds[placement->node]);
    return trs_from_matrix(&local);
}

// A merged mesh is drawn by its pivot or else by an entity of its own, if the prefab has all its nodes. A node counts
// for one group only.
static void draw_groups(Blueprint *blueprint, const SceneView *view, const MeshPlan *meshes) {
    static const Drawing nothing;
    for (size_t i = 0; i < meshes->groups.count; i++) {
        const GroupMesh *group = &meshes->groups.items[i];
        bool is_free = !json_exists(group->space);
        for (size_t k = 0; k < group->nodes.count && is_free; k++) {
            const Placement *member = blueprint_find_node(blueprint, view, group->nodes.items[k]);
            is_free = member && !member->drawing;
        }
        for (size_t k = 0; k < group->nodes.count && is_free; k++)
            ((Placement *)blueprint_find_node(blueprint, view, group->nodes.items[k]))->drawing =
                group->nodes.items[k] == group->pivot ? &group->drawing : &nothing;
        if (is_free && group->pivot == NO_INDEX)
            VEC_PUSH(view->views->arena, &blueprint->placements,
                     (Placement){scene_part_name(view->views->arena, (Str){0}, "mesh", group->drawing.key),
                                 .parent = NO_INDEX, .drawing = &group->drawing});
    }
}

static Blueprint whole_scene(SceneView *view, const Steerings *steerings) {
    size_t count = view->scene.nodes.count;
    Blueprint blueprint = {.placements = {ARENA_RAW(view->views->arena, Placement, count), 0, count}};
    uint32_t *placed = ARENA_RAW(view->views->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = view->scene.nodes.items[i].parent;
        placed[i] = (uint32_t)blueprint.placements.count;
        if (!steerings->is_excluded[i] && steerings->definer[i] == NO_INDEX)
            blueprint.placements.items[blueprint.placements.count++] = (Placement){
                view->keys.nodes.items[i], view, i, .parent = parent == NO_INDEX ? NO_INDEX : placed[parent]};
    }
    return blueprint;
}

static void warn_of_twin(const Blueprints *blueprints, SceneView *view, uint32_t node, Str name) {
    enum { MOST_COMPARED = 1000 };
    for (size_t i = 0; i < MIN(blueprints->count, MOST_COMPARED); i++)
        if (str_equal_folded(blueprints->items[i].name, name))
            diag_report(view->views->diags, DIAG_ODD_PROPERTY, place_of_file(view->file),
                        "the node \"%.*s\" is split into \"%.*s\", which is another prefab than \"%.*s\"",
                        STR_ARG(view->keys.nodes.items[node]), STR_ARG(name), STR_ARG(blueprints->items[i].name));
}

static void add_splits(Blueprints *blueprints, StrMap *by_name, SceneView *view, const Steerings *steerings) {
    Arena *arena = view->views->arena;
    uint32_t *placed = ARENA_RAW(arena, uint32_t, view->scene.nodes.count);
    for (uint32_t i = 0; i < view->scene.nodes.count; i++) {
        Str name = steerings->split[i];
        if (!name.size || steerings->is_excluded[i])
            continue;
        uint32_t index = str_map_add(arena, by_name, name, (uint32_t)blueprints->count);
        if (index == blueprints->count) {
            warn_of_twin(blueprints, view, i, name);
            VEC_PUSH(arena, blueprints, (Blueprint){.name = name});
        }
        uint32_t above = view->scene.nodes.items[i].parent;
        while (above != NO_INDEX && !str_equal(steerings->split[above], name))
            above = view->scene.nodes.items[above].parent;
        Blueprint *blueprint = &blueprints->items[index];
        placed[i] = (uint32_t)blueprint->placements.count;
        VEC_PUSH(
            arena, &blueprint->placements,
            (Placement){view->keys.nodes.items[i], view, i, .parent = above == NO_INDEX ? NO_INDEX : placed[above]});
    }
}

static bool begin_definition(Blueprints *blueprints, StrMap *by_name, SceneView *view, uint32_t node, Str name) {
    Arena *arena = view->views->arena;
    if (str_map_add(arena, by_name, name, (uint32_t)blueprints->count) == blueprints->count) {
        VEC_PUSH(arena, blueprints, (Blueprint){.name = name, .has_root = true});
        return true;
    }
    diag_report(view->views->diags, DIAG_SET_TWICE, place_of_file(view->file),
                "the node \"%.*s\" defines the prefab \"%.*s\", which this scene has already",
                STR_ARG(view_node_path(view, node)), STR_ARG(name));
    diag_note(view->views->diags, "fix: give one of them another name");
    return false;
}

static void add_definitions(Blueprints *blueprints, StrMap *by_name, SceneView *view, const Steerings *steerings) {
    Arena *arena = view->views->arena;
    uint32_t *placed = ARENA_RAW(arena, uint32_t, view->scene.nodes.count);
    for (uint32_t i = 0; i < view->scene.nodes.count; i++) {
        uint32_t definer = steerings->definer[i];
        if (definer == NO_INDEX || steerings->is_excluded[i])
            continue;
        Str name = steerings->own[definer]->values[SETTING_DEFINE].text;
        if (definer == i && !begin_definition(blueprints, by_name, view, i, name))
            return;
        Blueprint *blueprint = &blueprints->items[str_map_get(by_name, name)];
        placed[i] = (uint32_t)blueprint->placements.count;
        VEC_PUSH(arena, &blueprint->placements,
                 (Placement){view->keys.nodes.items[i], view, i,
                             .parent = definer == i ? NO_INDEX : placed[view->scene.nodes.items[i].parent]});
    }
}

static void find_node(SceneView *own, const ManifestLayer *layer, Placement *placement) {
    Json node = json_get(placement->json, "node");
    Json scene = json_get(placement->json, "scene");
    bool is_key = json_kind(node) == JSON_BOOL;
    if (json_exists(scene) && !json_exists(node))
        json_require(placement->json, "node", JSON_STRING, layer->diags);
    if (is_key ? !json_bool(node) : !json_expect(node, JSON_STRING, layer->diags))
        return;
    SceneView *view = own;
    if (json_expect(scene, JSON_STRING, layer->diags))
        view = own->views->open(own->views, json_string(scene), json_place(scene), layer->diags);
    Str text = is_key ? placement->key : json_string(node);
    uint32_t index = view ? view_find(view, text) : NO_INDEX;
    Place place = is_key ? json_key_place(placement->json) : json_place(node);
    if (view && index >= NAME_IS_SHARED) {
        view_report_lost(view, text, place, layer->diags);
    } else if (view && view->steerings.is_excluded[index]) {
        diag_report(layer->diags, DIAG_UNKNOWN_NAME, place, "the node \"%.*s\" is excluded", STR_ARG(text));
    } else if (view) {
        // An exporter writes today's paths, and ids must not change with them.
        const KnownPath *past = lineage_find(view->index->lineage, THING_NODE, placement->key);
        if (view == own && past && str_equal(past->key, view->keys.nodes.items[index]))
            placement->key = past->key;
        placement->view = view;
        placement->node = index;
    }
}

Blueprint blueprint_as_written(SceneView *view, const Group *group) {
    Arena *arena = view->views->arena;
    Blueprint blueprint = {group->name, group->json, .layer = group->layer};
    JSON_EACH (entity, json_get(group->json, "entities")) {
        Placement placement = {json_key(entity), .parent = NO_INDEX, .json = entity};
        uint32_t count = (uint32_t)blueprint.placements.count;
        find_node(view, group->layer, &placement);
        if (placement.key.size == 0 || str_is(placement.key, ".") || str_find(placement.key, 0) != NOT_FOUND)
            diag_report(group->layer->diags, DIAG_BAD_KEY, json_key_place(entity),
                        "an entity's key cannot be empty or \".\"");
        else if (str_map_add(arena, &blueprint.by_key, placement.key, count) != count)
            diag_report(group->layer->diags, DIAG_DUPLICATE_ADDRESS, json_key_place(entity),
                        "the prefab has an entity \"%.*s\" already; give this one another key", STR_ARG(placement.key));
        VEC_PUSH(arena, &blueprint.placements, placement);
    }
    for (size_t i = 0; i < blueprint.placements.count; i++) {
        Placement *placement = &blueprint.placements.items[i];
        Str rest;
        placement->parent = blueprint_find(&blueprint, view, json_string(json_get(placement->json, "parent")), &rest);
    }
    return blueprint;
}

static Blueprint default_prefab(SceneView *view, const Manifest *manifest, const Steerings *steerings) {
    Group group = {0};
    for (size_t i = manifest->count; i-- > 0 && !json_exists(group.json);)
        group = (Group){{0}, json_get(manifest->items[i].json, "prefab"), &manifest->items[i]};
    return json_kind(group.json) == JSON_OBJECT ? blueprint_as_written(view, &group) : whole_scene(view, steerings);
}

Blueprints blueprints_make(SceneView *view, const Manifest *manifest, const Steerings *steerings,
                           const MeshPlan *meshes) {
    Arena *arena = view->views->arena;
    Blueprints blueprints = {0};
    StrMap by_name = {0};
    VEC_PUSH(arena, &blueprints, default_prefab(view, manifest, steerings));
    add_splits(&blueprints, &by_name, view, steerings);
    add_definitions(&blueprints, &by_name, view, steerings);
    Groups groups = manifest_groups(arena, manifest, "prefabs");
    for (size_t i = 0; i < groups.count; i++) {
        if (json_kind(groups.items[i].json) == JSON_NULL)
            continue;
        uint32_t index = str_map_add(arena, &by_name, groups.items[i].name, (uint32_t)blueprints.count);
        if (index == blueprints.count)
            VEC_PUSH(arena, &blueprints, (Blueprint){0});
        blueprints.items[index] = blueprint_as_written(view, &groups.items[i]);
    }
    for (size_t i = 0; i < blueprints.count; i++)
        if (!blueprints.items[i].layer)
            draw_groups(&blueprints.items[i], view, meshes);
    return blueprints;
}
