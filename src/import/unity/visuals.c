// Meshes, levels of detail, lights and cameras.
#include "import/import.h"
#include "import/unity/unity.h"

#include <float.h>

// Unity points lights and cameras along +Z.
static const Quat HALF_TURN = {{0, 1, 0, 0}};

static void write_mesh(UnitySubject renderer, const void *user, JsonWriter *writer) {
    Reader *reader = renderer.prefab->unity->reader;
    Str mesh = *(const Str *)user;
    const Yaml *materials = yaml_get(renderer.body, "m_Materials");
    StrVec slots = reader->find_asset(reader, mesh).slots;
    json_write_string(json_member(writer, "asset"), mesh);
    json_begin_object(json_member(writer, "materials"));
    for (size_t i = 0; i < slots.count; i++) {
        Str material = unity_asset_of(renderer, yaml_item(materials, i), UNITY_MATERIAL);
        if (material.size)
            json_write_string(json_write_key(writer, slots.items[i]), material);
    }
    json_end_object(writer);
    if (slots.count && yaml_count(materials) > slots.count)
        unity_count_unmapped(renderer, STR("renderer with more materials than slots"));
}

static void translate_mesh(const UnityComponents *components) {
    UnitySubject renderer = unity_find_component(components, UNITY_MESH_RENDERER);
    UnitySubject holder = unity_find_component(components, UNITY_MESH_FILTER);
    if (!renderer.body)
        renderer = holder = unity_find_component(components, UNITY_SKINNED_MESH_RENDERER);
    Str mesh =
        renderer.body && holder.body ? unity_asset_of(holder, yaml_get(holder.body, "m_Mesh"), UNITY_MESH) : (Str){0};
    if (mesh.size)
        unity_set(renderer, "Mesh", write_mesh, &mesh);
    if (yaml_count(yaml_get(renderer.body, "m_Bones")))
        unity_count_unmapped(renderer, STR("SkinnedMeshRenderer.m_Bones"));
}

// A level is one entity, with its children. So several renderers need one that is above all of them and no others.
static uint32_t entity_of_level(UnitySubject group, const Yaml *level) {
    const LevelEntity *entities = group.prefab->level->entities.items;
    uint32_t own = group.prefab->objects.items[group.object].entity;
    uint32_t first = NO_INDEX;
    uint32_t top = NO_INDEX;
    bool shares_top = true;
    YAML_EACH (entry, yaml_get(level, "renderers")) {
        uint32_t entity = unity_entity_of(group, yaml_get(entry, "renderer"));
        uint32_t above = entity;
        for (size_t steps = 0; above != NO_INDEX && above != own && entities[above].parent != own; steps++)
            above = steps < SCENE_MAX_DEPTH ? entities[above].parent : NO_INDEX;
        if (first == NO_INDEX) {
            first = entity;
            top = above;
        }
        shares_top &= entity == NO_INDEX || above == top;
    }
    if (yaml_count(yaml_get(level, "renderers")) > 1 && shares_top && top != NO_INDEX)
        return top;
    if (yaml_count(yaml_get(level, "renderers")) > 1)
        unity_count_unmapped(group, STR("LODGroup level whose renderers have no parent of their own"));
    return first;
}

// Unity gives the height at which each level ends, and Lod the one at which it starts.
static void write_lod(UnitySubject group, const void *user, JsonWriter *writer) {
    uint32_t own = group.prefab->objects.items[group.object].entity;
    uint32_t finest = NO_INDEX;
    double threshold = 1;
    (void)user;
    json_write_bool(json_member(writer, "by_screen_size"), true);
    json_begin_array(json_member(writer, "levels"));
    YAML_EACH (level, yaml_get(group.body, "m_LODs")) {
        uint32_t entity = entity_of_level(group, level);
        finest = finest == NO_INDEX ? entity : finest;
        json_begin_object(writer);
        if (entity != NO_INDEX)
            json_write_string(json_member(writer, "entity"), str_format(writer->out->arena, "%u", entity));
        json_write_float(json_member(writer, "threshold"), (float)threshold);
        json_end_object(writer);
        if (entity != NO_INDEX && entity != finest && entity != own) {
            group.prefab->entities.items[entity].is_coarse = true;
            group.prefab->entities.items[entity].lod_group = own;
        }
        threshold = yaml_number(yaml_get(level, "screenRelativeHeight"), 0);
    }
    json_end_array(writer);
    if (threshold > 0 && threshold < 1)
        unity_count_unmapped(group, STR("LODGroup's Culled range"));
}

static void write_number(JsonWriter *writer, const char *field, const Yaml *value, double fallback, double factor) {
    json_write_float(json_member(writer, field), clamp_to_float(yaml_number(value, fallback) * factor, 0, FLT_MAX));
}

enum { LIGHT_SPOT, LIGHT_DIRECTIONAL, LIGHT_POINT };

static void write_light(UnitySubject light, const void *user, JsonWriter *writer) {
    static const char *const types[] = {"PC_LIGHT_SPOT", "PC_LIGHT_DIRECTIONAL", "PC_LIGHT_POINT", "PC_LIGHT_AREA"};
    uint64_t type = (uint64_t)yaml_integer(yaml_get(light.body, "m_Type"));
    double colour[] = {1, 1, 1};
    (void)user;
    yaml_vector(yaml_get(light.body, "m_Color"), "rgb", colour);
    for (size_t i = 0; i < COUNT_OF(colour); i++)
        colour[i] = linear_from_srgb(clamp_to_float(colour[i], 0, 1));
    json_write_text(json_member(writer, "type"), types[MIN(type, COUNT_OF(types) - 1)]);
    json_write_vector(json_member(writer, "color"), colour, COUNT_OF(colour));
    write_number(writer, "intensity", yaml_get(light.body, "m_Intensity"), 1, 1);
    if (type != LIGHT_DIRECTIONAL)
        write_number(writer, "range", yaml_get(light.body, "m_Range"), 10, 1);
    if (type != LIGHT_SPOT)
        return;
    write_number(writer, "inner_angle", yaml_get(light.body, "m_InnerSpotAngle"), 0, RADIANS_PER_DEGREE / 2);
    write_number(writer, "outer_angle", yaml_get(light.body, "m_SpotAngle"), 30, RADIANS_PER_DEGREE / 2);
}

static void write_camera(UnitySubject camera, const void *user, JsonWriter *writer) {
    (void)user;
    json_write_text(json_member(writer, "projection"),
                    yaml_integer(yaml_get(camera.body, "orthographic")) ? "PC_ORTHOGRAPHIC" : "PC_PERSPECTIVE");
    write_number(writer, "fov_y", yaml_get(camera.body, "field of view"), 60, RADIANS_PER_DEGREE);
    write_number(writer, "half_height", yaml_get(camera.body, "orthographic size"), 5, 1);
    json_write_float(json_member(writer, "near_plane"),
                     (float)yaml_number(yaml_get(camera.body, "near clip plane"), 0.3));
    write_number(writer, "far_plane", yaml_get(camera.body, "far clip plane"), 1000, 1);
}

void unity_translate_visuals(const UnityComponents *components) {
    UnitySubject group = unity_find_component(components, UNITY_LOD_GROUP);
    UnitySubject light = unity_find_component(components, UNITY_LIGHT);
    UnitySubject camera = unity_find_component(components, UNITY_CAMERA);
    translate_mesh(components);
    if (group.body)
        unity_set(group, "Lod", write_lod, NULL);
    if (light.body)
        unity_set(light, "Light", write_light, NULL);
    if (camera.body)
        unity_set(camera, "Camera", write_camera, NULL);
    if (camera.body || (light.body && yaml_integer(yaml_get(light.body, "m_Type")) != LIGHT_POINT))
        components->prefab->level->entities.items[components->entity].aim = &HALF_TURN;
}
