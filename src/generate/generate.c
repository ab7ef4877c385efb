#include "generate/assetinfo.h"
#include "generate/lod_sets.h"

Generation *generation_make(SceneView *view, const ManifestLayer *script) {
    Arena *arena = view->views->arena;
    Generation generation = {view, .steerings = view->steerings};
    assetinfo_complete(view);
    for (size_t i = 0; i < view->manifest.count; i++)
        VEC_PUSH(arena, &generation.manifest, view->manifest.items[i]);
    if (script && manifest_check(script)) {
        VEC_PUSH(arena, &generation.manifest, *script);
        steerings_apply(&generation.steerings, view, script);
        steerings_inherit(&generation.steerings, view);
    }
    generation.meshes = mesh_plan_make(view, &generation.manifest, &generation.steerings);
    generation.rig = rig_of_nodes(view, &generation.steerings);
    rig_add_aliases(view, &generation.rig);
    rig_add_clips(view, &generation.manifest, &generation.rig);
    generation.materials =
        script ? material_plan_make(view, &generation.manifest, &generation.steerings) : view_material_plan(view);
    generation.prefabs = blueprints_make(view, &generation.manifest, &generation.steerings, &generation.meshes);
    return arena_copy(arena, &generation, 1, sizeof generation);
}

Subject subject_of(Arena *scratch, Generation *generation, Blueprint *blueprint, const Placement *placement) {
    SceneView *view = placement ? placement->view : NULL;
    return (Subject){scratch,
                     generation,
                     blueprint,
                     placement,
                     view ? view : generation->view,
                     view ? &view->scene.nodes.items[placement->node] : NULL};
}

// Null unless a node is this prefab's root.
static const Placement *root_placement(const Generation *generation, const Blueprint *blueprint) {
    const Placement *first = blueprint->placements.items;
    bool is_whole_scene = !blueprint->layer && !blueprint->name.size && blueprint->placements.count;
    bool is_engines = generation->view->scene.engine.has_root && is_whole_scene && first->view && first->node == 0;
    return is_engines || blueprint->has_root ? first : NULL;
}

// The root keeps its own place, and no clip moves it.
static void add_root_node(const Subject *root, SceneComponents *components) {
    Subject subject =
        subject_of(root->scratch, root->generation, root->blueprint, root_placement(root->generation, root->blueprint));
    SceneComponents added = subject.placement ? generate_components(&subject) : (SceneComponents){0};
    for (size_t i = 0; i < added.count; i++) {
        const Type *type = added.items[i].type;
        size_t place = 0;
        while (place < components->count && components->items[place].type != type)
            place++;
        if (type->origin != ORIGIN_GAME && (str_is(type->name, "Transform") || str_is(type->name, "Bone")))
            continue;
        if (place == components->count)
            VEC_PUSH(root->scratch, components, added.items[i]);
        components->items[place] = added.items[i];
    }
}

const Steering *subject_steering(const Subject *subject) {
    return subject->node ? generation_steerings_of(subject->generation, subject->view)->own[subject->placement->node]
                         : NULL;
}

static void write_components(JsonWriter *writer, const Subject *subject) {
    SceneComponents components = generate_components(subject);
    if (!subject->placement)
        add_root_node(subject, &components);
    if (is_spare_bone(subject, &components))
        json_write_bool(json_member(writer, GENERATED_SPARE), true);
    json_begin_object(json_member(writer, "components"));
    for (size_t i = 0; i < components.count; i++)
        json_write_raw(json_write_key(writer, components.items[i].type->name), components.items[i].json);
    json_end_object(writer);
    arena_reset(subject->scratch);
}

static void write_entity(JsonWriter *writer, const Subject *subject) {
    const Placement *placement = subject->placement;
    json_begin_object(json_write_key(writer, placement->key));
    if (subject->node)
        json_write_string(json_member(writer, "name"), scene_node_name(&subject->view->scene, subject->node));
    if (placement->parent != NO_INDEX && !subject->blueprint->layer)
        json_write_string(json_member(writer, "parent"), subject->blueprint->placements.items[placement->parent].key);
    if (is_coarser_level(subject))
        json_write_bool(json_member(writer, "active"), false);
    steering_write_facts(writer, subject->view, subject_steering(subject), (Json){0});
    write_components(writer, subject);
    json_end_object(writer);
}

static void write_upper_layer(JsonWriter *writer, Generation *generation, Blueprint *blueprint) {
    if (blueprint->layer->source == LAYER_SCRIPT || blueprint->layer->source == LAYER_TRANSLATED) {
        flatten_prefab(json_member(writer, GENERATED_SCRIPT), generation, blueprint, FLATTEN_PATCHES);
        return;
    }
    json_begin_object(json_member(writer, GENERATED_MANIFEST));
    json_write_string(json_member(writer, "file"), blueprint->json.document->file);
    json_write_string(json_member(writer, "prefab"), blueprint->name);
    json_end_object(writer);
}

static void write_merged(JsonWriter *writer, const Blueprint *blueprint) {
    json_begin_object(json_member(writer, GENERATED_MERGED));
    for (size_t i = 0; i < blueprint->placements.count; i++)
        if (blueprint->placements.items[i].drawing && !blueprint->placements.items[i].drawing->key.size)
            json_write_bool(json_write_key(writer, blueprint->placements.items[i].key), true);
    json_end_object(writer);
}

Str generate_prefab(Generation *generation, Blueprint *blueprint) {
    Arena scratch = {0};
    Buffer text = {.arena = generation->view->views->arena};
    JsonWriter writer = {.out = &text, .spread_depth = 2};
    Subject subject = subject_of(&scratch, generation, blueprint, NULL);
    json_begin_object(&writer);
    json_write_int(json_member(&writer, "precast"), 1);
    if (blueprint->name.size)
        json_write_string(json_member(&writer, "name"), blueprint->name);
    const Placement *root = root_placement(generation, blueprint);
    if (root) {
        Subject top = subject_of(&scratch, generation, blueprint, root);
        json_write_string(json_member(&writer, GENERATED_ROOT), root->key);
        steering_write_facts(&writer, top.view, subject_steering(&top), (Json){0});
    }
    write_components(&writer, &subject);
    json_begin_object(json_member(&writer, "entities"));
    for (size_t i = root != NULL; i < blueprint->placements.count; i++) {
        subject = subject_of(&scratch, generation, blueprint, &blueprint->placements.items[i]);
        write_entity(&writer, &subject);
    }
    json_end_object(&writer);
    if (blueprint->layer)
        write_upper_layer(&writer, generation, blueprint);
    else if (generation->meshes.groups.count)
        write_merged(&writer, blueprint);
    json_end_object(&writer);
    arena_free(&scratch);
    return buffer_text(&text);
}
