// The built-in components that a scene's own data gives.
#include "generate/builtins.h"
#include "generate/variants.h"
#include "prefab/references.h"

void write_floats(JsonWriter *writer, const char *key, const float *values, size_t count) {
    json_begin_array(json_member(writer, key));
    for (size_t i = 0; i < count; i++)
        json_write_float(writer, values[i]);
    json_end_array(writer);
}

static void write_transform(const Source *source, JsonWriter *writer) {
    json_write_vector(json_member(writer, "position"), source->local.position.v, 3);
    json_write_vector(json_member(writer, "rotation"), source->local.rotation.v, 4);
    json_write_vector(json_member(writer, "scale"), source->local.scale.v, 3);
}

static void write_shear(const Source *source, JsonWriter *writer) {
    static const char *const names[] = {"xy", "xz", "yz"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        json_write_float(json_member(writer, names[i]), (float)source->local.shear.v[i]);
}

static void write_light(const Source *source, JsonWriter *writer) {
    static const char *const types[] = {"PC_LIGHT_POINT", "PC_LIGHT_SPOT", "PC_LIGHT_DIRECTIONAL", "PC_LIGHT_AREA"};
    const pc_light *light = &source->scene->lights.items[source->node->light];
    json_write_text(json_member(writer, "type"), types[light->type]);
    write_floats(writer, "color", light->color, 3);
    json_write_float(json_member(writer, "intensity"), light->intensity);
    json_write_float(json_member(writer, "range"), light->range);
    json_write_float(json_member(writer, "inner_angle"), light->inner_angle);
    json_write_float(json_member(writer, "outer_angle"), light->outer_angle);
}

static void write_camera(const Source *source, JsonWriter *writer) {
    const pc_camera *camera = &source->scene->cameras.items[source->node->camera];
    json_write_text(json_member(writer, "projection"),
                    camera->projection == PC_PERSPECTIVE ? "PC_PERSPECTIVE" : "PC_ORTHOGRAPHIC");
    json_write_float(json_member(writer, "fov_y"), camera->fov_y);
    json_write_float(json_member(writer, "aspect"), camera->aspect);
    json_write_float(json_member(writer, "half_height"), camera->half_height);
    json_write_float(json_member(writer, "near_plane"), camera->near_plane);
    json_write_float(json_member(writer, "far_plane"), camera->far_plane);
}

static void write_property_map(JsonWriter *writer, Str key, const Properties *properties) {
    if (properties->count == 0)
        return;
    json_begin_object(json_write_key(writer, key));
    for (size_t i = 0; i < properties->count; i++)
        property_write_value(json_write_key(writer, properties->items[i].name), &properties->items[i]);
    json_end_object(writer);
}

// Without the stamp, and those that choose or change a material, which have done their work.
static Properties properties_left(const Source *source, const Properties *all, bool is_material) {
    Properties plain = {0};
    for (size_t i = 0; i < all->count; i++)
        if (!str_is(all->items[i].name, STAMP_PROPERTY) &&
            !(is_material && str_starts_with(all->items[i].name, "precast.material")))
            VEC_PUSH(source->subject->scratch, &plain, all->items[i]);
    return plain;
}

static Properties mesh_properties(const Source *source) {
    return properties_left(source, &source->scene->meshes.items[source->node->mesh].properties, false);
}

static Properties slot_properties(const Source *source, uint32_t slot) {
    uint32_t material = node_material(source->node, slot);
    return material == NO_INDEX ? (Properties){0}
                                : properties_left(source, &source->scene->materials.items[material].properties, true);
}

static void write_properties(const Source *source, JsonWriter *writer) {
    const Node *node = source->node;
    write_property_map(writer, STR("values"), source->plain);
    if (!node_draws_mesh(node))
        return;
    const StrVec *slots = &source->subject->view->keys.slots[node->mesh];
    Properties of_mesh = mesh_properties(source);
    write_property_map(writer, STR("mesh"), &of_mesh);
    json_begin_object(json_member(writer, "materials"));
    for (uint32_t slot = 0; slot < slots->count; slot++) {
        Properties properties = slot_properties(source, slot);
        write_property_map(writer, slots->items[slot], &properties);
    }
    json_end_object(writer);
}

static bool has_properties(const Source *source) {
    const Node *node = source->node;
    size_t count = source->plain->count + (node_draws_mesh(node) ? mesh_properties(source).count : 0);
    for (uint32_t slot = 0; node_draws_mesh(node) && slot < node->material_count; slot++)
        count += slot_properties(source, slot).count;
    return count > 0;
}

void add_builtin(const Source *source, SceneComponents *components, const char *name,
                 void (*write)(const Source *, JsonWriter *)) {
    const Type *type = view_builtin(source->subject->view, name);
    Buffer text = {.arena = source->subject->scratch};
    JsonWriter writer = {.out = &text};
    if (!type)
        return;
    json_begin_object(&writer);
    write(source, &writer);
    json_end_object(&writer);
    VEC_PUSH(text.arena, components, (SceneComponent){type, buffer_text(&text)});
}

static Json mesh_given(Json components) {
    Json mesh = json_get(components, "Mesh");
    Json asset = json_exists(mesh) ? json_get(mesh, "asset") : json_get(components, "Mesh.asset");
    JSON_EACH (patch, json_kind(mesh) == JSON_ARRAY ? mesh : (Json){0})
        asset = json_exists(json_get(patch, "asset")) ? json_get(patch, "asset") : asset;
    return asset;
}

// A mesh that a manifest or a script gives comes with its own materials, and not the node's.
static void choose_drawing(Source *source) {
    const Subject *subject = source->subject;
    SceneView *own = subject->generation->view;
    Json given = mesh_given(json_get(subject_json(subject), "components"));
    source->drawn_from = subject->view;
    if (json_exists(given)) {
        Reader *reader = own->views->reader;
        Found found = reader->find_owner(reader, asset_name_in_scene(subject->scratch, own->name, json_string(given)));
        bool is_mesh = found.outcome == OUTCOME_FOUND && found.generated && str_starts_with(found.part, "mesh/");
        SceneView *view = source->drawn_from =
            is_mesh ? own->views->open(own->views, found.owner, (Place){0}, own->views->diags) : NULL;
        if (view)
            source->drawing = drawing_called(view, generation_plan_of(subject->generation, view),
                                             str_skip(found.part, strlen("mesh/")));
    } else if (subject->placement && subject->placement->drawing) {
        source->drawing = *subject->placement->drawing;
    } else if (subject->node &&
               !node_setting(subject->view, generation_steerings_of(subject->generation, subject->view),
                             subject->placement->node, SETTING_COLLISION_ONLY)
                    ->bits) {
        source->drawing =
            drawing_of_node(subject->view, generation_plan_of(subject->generation, subject->view), subject->node);
    }
}

// Normals and physics need a matrix that has an inverse. A bone's scale is its skeleton's business.
static void repair_zero_scale(Source *source) {
    const double least = 1e-6;
    SceneView *view = source->subject->view;
    double *scale = source->local.scale.v;
    if ((scale[0] != 0 && scale[1] != 0 && scale[2] != 0) || source->node->kind == NODE_BONE)
        return;
    for (size_t axis = 0; axis < 3; axis++)
        scale[axis] = scale[axis] == 0 ? least : scale[axis];
    Str key = view_node_path(view, source->subject->placement->node);
    if (view_first_warning(view, str_format(source->subject->scratch, "scale %.*s", STR_ARG(key))))
        diag_report(view->views->diags, DIAG_MESH_REPAIRED, place_of_file(view->file),
                    "the node \"%.*s\" has a scale of zero; it becomes %g", STR_ARG(key), least);
}

SceneComponents generate_builtins(const Subject *subject, const Properties *plain) {
    const Node *node = subject->node;
    Source source = {subject, &subject->view->scene, node, plain,
                     .local =
                         node ? trs_canonical(placement_local(subject->blueprint, subject->placement)) : TRS_IDENTITY};
    SceneComponents components = {0};
    bool is_placed_root = !subject->placement && !subject->blueprint->name.size && source.scene->engine.has_root;
    choose_drawing(&source);
    repair_zero_scale(&source);
    if (is_placed_root)
        source.local = trs_canonical(source.scene->engine.root);
    if (node || is_placed_root)
        add_builtin(&source, &components, "Transform", write_transform);
    if (vec3_dot(source.local.shear, source.local.shear) > 0 || (node && node->is_sheared_by_clips))
        add_builtin(&source, &components, "Shear", write_shear);
    add_mesh_component(&source, &components);
    if (node && node->light != NO_INDEX)
        add_builtin(&source, &components, "Light", write_light);
    if (node && node->camera != NO_INDEX)
        add_builtin(&source, &components, "Camera", write_camera);
    add_lod_component(&source, &components);
    add_collider_component(&source, &components);
    add_rig_components(&source, &components);
    if (has_properties(&source))
        add_builtin(&source, &components, "Properties", write_properties);
    return components;
}
