#include "generate/variants.h"

#include "base/hash.h"
#include "scene/part_kinds.h"

const Value *node_setting(const SceneView *view, const Steerings *steerings, uint32_t index, Setting setting) {
    static const Value unset;
    const Node *node = &view->scene.nodes.items[index];
    const Node *parent = node->parent == NO_INDEX ? NULL : &view->scene.nodes.items[node->parent];
    if (parent && parent->instance_count && parent->mesh == node->mesh && steerings->own[node->parent] &&
        steerings->own[node->parent]->values[setting].state != VALUE_UNSET)
        return &steerings->own[node->parent]->values[setting];
    return steerings->own[index] ? &steerings->own[index]->values[setting] : &unset;
}

Str node_collider(const SceneView *view, const Steerings *steerings, uint32_t node) {
    Str named = node_setting(view, steerings, node, SETTING_COLLIDER)->text;
    return named.size ? named
                      : str_from(node_setting(view, steerings, node, SETTING_COLLISION_ONLY)->bits ? "mesh" : "none");
}

float node_keep(const SceneView *view, const Steerings *steerings, uint32_t node) {
    float keep = (float)node_setting(view, steerings, node, SETTING_OPTIMIZE)->real;
    return keep > 0 ? keep : 1;
}

Reductions node_levels(Arena *arena, const SceneView *view, const Steerings *steerings, uint32_t node) {
    const Value *ratios = node_setting(view, steerings, node, SETTING_LOD_RATIOS);
    const Value *errors = node_setting(view, steerings, node, SETTING_LOD_ERRORS);
    uint32_t parent = view->scene.nodes.items[node].parent;
    Reductions levels = {0};
    if (steerings->is_excluded[node] || node_setting(view, steerings, node, SETTING_COLLISION_ONLY)->bits ||
        node_setting(view, steerings, node, SETTING_LOD)->state != VALUE_UNSET ||
        (parent != NO_INDEX && view->scene.nodes.items[parent].lod_group != NO_INDEX))
        return levels;
    for (size_t i = 0; i < MAX(ratios->count, errors->count); i++)
        VEC_PUSH(arena, &levels,
                 (Reduction){i < ratios->count ? (float)ratios->items[i].real * node_keep(view, steerings, node) : 0,
                             i < errors->count ? (float)errors->items[i].real : 0});
    return levels;
}

StrVec drawing_surfaces(Arena *arena, const SceneView *view, const Steerings *steerings, const Drawing *drawing) {
    Str own = node_setting(view, steerings, drawing->node, SETTING_PHYSICS_MATERIAL)->text;
    StrVec surfaces = {0};
    for (size_t slot = 0; slot < drawing->slots.count; slot++) {
        uint32_t material = slot < drawing->materials.count ? drawing->materials.items[slot] : NO_INDEX;
        const Steering *said = material == NO_INDEX ? NULL : steerings->of_materials[material];
        Str name = own.size || !said ? own : said->values[SETTING_PHYSICS_MATERIAL].text;
        VEC_PUSH(arena, &surfaces, name.size ? name : drawing->slots.items[slot]);
    }
    return surfaces;
}

static void add_number(Buffer *text, const char *word, float number) {
    buffer_add_text(text, number > 0 ? word : "");
    if (number > 0)
        json_write_float(&(JsonWriter){.out = text}, number);
}

Str reduced_key(Arena *arena, Str key, Reduction reduction) {
    Buffer text = {.arena = arena};
    buffer_add(&text, key);
    add_number(&text, VARIANT_KEEP, reduction.keep);
    add_number(&text, VARIANT_ERROR, reduction.error);
    return buffer_text(&text);
}

static uint64_t hash_of_names(const StrVec *names) {
    Digest digest = {0};
    for (size_t i = 0; i < names->count; i++)
        digest = digest_join(digest, digest_of(names->items[i]));
    return digest.low;
}

Str collision_key(Arena *arena, const SceneView *view, const MeshPlan *plan, const Drawing *drawing) {
    const MeshUse *use = plan && drawing->pieces.count == 0 ? &plan->uses[drawing->mesh] : NULL;
    if (!use || !use->is_collider || use->node == drawing->node ||
        !str_is(node_collider(view, &plan->steerings, drawing->node), "mesh"))
        return drawing->whole_key;
    Drawing first = drawing_of_node(view, plan, &view->scene.nodes.items[use->node]);
    StrVec usual = drawing_surfaces(arena, view, &plan->steerings, &first);
    StrVec own = drawing_surfaces(arena, view, &plan->steerings, drawing);
    return hash_of_names(&own) == hash_of_names(&usual)
               ? drawing->whole_key
               : str_format(arena, "%.*s" VARIANT_SURFACES "%016llx", STR_ARG(drawing->whole_key),
                            (unsigned long long)hash_of_names(&own));
}

void mesh_plan_find_uses(SceneView *view, MeshPlan *plan) {
    const Scene *scene = &view->scene;
    plan->uses = ARENA_RAW(view->views->arena, MeshUse, scene->meshes.count);
    for (size_t i = 0; i < scene->meshes.count; i++)
        plan->uses[i] = (MeshUse){.node = NO_INDEX, .keep = 1};
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        if (!node_draws_mesh(&scene->nodes.items[i]) || plan->steerings.is_excluded[i])
            continue;
        MeshUse *use = &plan->uses[scene->nodes.items[i].mesh];
        float keep = node_keep(view, &plan->steerings, i);
        bool is_collider = str_is(node_collider(view, &plan->steerings, i), "mesh");
        use->keep = use->node == NO_INDEX || use->keep == keep ? keep : 1;
        use->node = use->node == NO_INDEX || (is_collider && !use->is_collider) ? i : use->node;
        use->is_collider |= is_collider;
    }
}
