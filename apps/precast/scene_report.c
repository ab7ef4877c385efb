#include "precast/scene_report.h"

#include "precast/output.h"
#include "precast/shapes.h"
#include "scene/keys.h"

typedef struct Report {
    Call *call;
    JsonWriter *writer;
    const Scene *scene;
    Matrix *worlds;
    Bounds *bounds;
    uint32_t **slot_triangles; // By mesh, counted on first use.
} Report;

static void write_labels(JsonWriter *writer, Str labels) {
    json_begin_array(writer);
    while (labels.size)
        json_write_string(writer, str_cut(&labels, '~'));
    json_end_array(writer);
}

static void write_properties(JsonWriter *writer, const Properties *properties) {
    json_begin_object(json_member(writer, "properties"));
    for (size_t i = 0; i < properties->count; i++) {
        const Property *property = &properties->items[i];
        json_begin_object(json_write_key(writer, property->name));
        json_write_text(json_member(writer, "type"), property_type_text(property->type));
        property_write_value(json_member(writer, "value"), property);
        if (property->type == PROPERTY_ENUM)
            write_labels(json_member(writer, "labels"), property->text);
        json_end_object(writer);
    }
    json_end_object(writer);
}

static uint32_t triangles_in_slot(Report *report, uint32_t mesh_index, uint32_t slot) {
    const Mesh *mesh = &report->scene->meshes.items[mesh_index];
    uint32_t **counts = &report->slot_triangles[mesh_index];
    if (!mesh->triangle_slots || slot >= mesh->slot_count)
        return slot == 0 ? mesh->triangle_count : 0;
    if (!*counts) {
        *counts = ARENA_ARRAY(report->call->arena, uint32_t, mesh->slot_count);
        for (size_t i = 0; i < mesh->triangle_count; i++)
            (*counts)[mesh_triangle_slot(mesh, i)]++;
    }
    return (*counts)[slot];
}

static void write_node_materials(Report *report, const Node *node) {
    JsonWriter *writer = report->writer;
    json_begin_array(json_member(writer, "materials"));
    for (uint32_t slot = 0; slot < node->material_count; slot++) {
        if (node->materials[slot] == NO_INDEX)
            continue;
        const Material *material = &report->scene->materials.items[node->materials[slot]];
        json_begin_object(writer);
        json_write_string(json_member(writer, "name"), material->name);
        json_write_uint(json_member(writer, "triangles"), triangles_in_slot(report, node->mesh, slot));
        write_properties(writer, &material->properties);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_mesh(Report *report, const Node *node, const Bounds *bounds) {
    JsonWriter *writer = report->writer;
    const Mesh *mesh = &report->scene->meshes.items[node->mesh];
    json_begin_object(json_member(writer, "mesh"));
    json_write_string(json_member(writer, "name"), mesh->name);
    json_write_uint(json_member(writer, "triangles"), mesh->triangle_count);
    write_bounds(json_member(writer, "bbox"), bounds_are_empty(bounds) ? NULL : bounds);
    if (node->instance_count)
        json_write_uint(json_member(writer, "instances"), node->instance_count);
    write_properties(writer, &mesh->properties);
    write_node_materials(report, node);
    json_end_object(writer);
}

static void write_path(Report *report, uint32_t index) {
    const Node *node = &report->scene->nodes.items[index];
    if (node->parent != NO_INDEX)
        write_path(report, node->parent);
    json_write_string(report->writer, scene_node_name(report->scene, node));
}

static void write_node(Report *report, uint32_t index) {
    JsonWriter *writer = report->writer;
    const Node *node = &report->scene->nodes.items[index];
    json_begin_object(writer);
    json_begin_array(json_member(writer, "path"));
    write_path(report, index);
    json_end_array(writer);
    json_write_text(json_member(writer, "kind"), node_kind_text(node->kind));
    write_matrix(json_member(writer, "world"), &report->worlds[index]);
    if (node->mesh != NO_INDEX)
        write_mesh(report, node, &report->bounds[index]);
    write_properties(writer, &node->properties);
    json_end_object(writer);
}

typedef struct Tally {
    const char *name;
    size_t count;
} Tally;

enum { TALLY_COUNT = 8 };

static void tally(const Scene *scene, Tally *tallies) {
    const Tally all[TALLY_COUNT] = {
        {"nodes", scene->nodes.count},       {"meshes", scene->meshes.count}, {"materials", scene->materials.count},
        {"textures", scene->textures.count}, {"lights", scene->lights.count}, {"cameras", scene->cameras.count},
        {"skins", scene->skins.count},       {"clips", scene->clips.count},
    };
    memcpy(tallies, all, sizeof all);
}

void scene_report_json(Call *call, const Scene *scene) {
    Report report = {call, call->json, scene, .worlds = scene_world_matrices(call->arena, scene)};
    Tally tallies[TALLY_COUNT];
    report.bounds = scene_mesh_bounds(call->arena, scene, report.worlds);
    report.slot_triangles = ARENA_ARRAY(call->arena, uint32_t *, scene->meshes.count);
    json_begin_array(json_member(call->json, "nodes"));
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        write_node(&report, i);
        output_flush_some(call);
    }
    json_end_array(call->json);
    write_properties(call->json, &scene->properties);
    tally(scene, tallies);
    json_begin_object(json_member(call->json, "counts"));
    for (size_t i = 0; i < TALLY_COUNT; i++)
        json_write_uint(json_member(call->json, tallies[i].name), tallies[i].count);
    json_end_object(call->json);
}

static void print_properties(Call *call, size_t indent, const char *owner, const Properties *properties) {
    Arena scratch = {0};
    for (size_t i = 0; i < properties->count; i++) {
        Buffer value = {.arena = &scratch};
        property_write_value(&(JsonWriter){.out = &value}, &properties->items[i]);
        output_line(call, indent, "%s%.*s = %s", owner, STR_ARG(properties->items[i].name), buffer_text(&value).data);
    }
    arena_free(&scratch);
}

static void print_node(Call *call, const Scene *scene, const Node *node, size_t depth, const Matrix *world) {
    const Mesh *mesh = node->mesh == NO_INDEX ? NULL : &scene->meshes.items[node->mesh];
    Arena scratch = {0};
    Buffer line = {.arena = &scratch};
    Vec3 position = matrix_column(world, 3);
    buffer_format(&line, "%.*s: %s at ", STR_ARG(scene_node_name(scene, node)), node_kind_text(node->kind));
    json_write_vector(&(JsonWriter){.out = &line}, position.v, 3);
    if (mesh)
        buffer_format(&line, ", %u triangle%s", mesh->triangle_count, plural(mesh->triangle_count));
    for (uint32_t slot = 0; slot < node->material_count; slot++)
        if (node->materials[slot] != NO_INDEX)
            buffer_format(&line, ", %.*s", STR_ARG(scene->materials.items[node->materials[slot]].name));
    output_line(call, 2 * depth, "%s", buffer_text(&line).data);
    print_properties(call, 2 * depth + 1, "", &node->properties);
    if (mesh)
        print_properties(call, 2 * depth + 1, "mesh: ", &mesh->properties);
    arena_free(&scratch);
}

void scene_report_text(Call *call, const Scene *scene) {
    const Matrix *worlds = scene_world_matrices(call->arena, scene);
    uint32_t *depths = ARENA_RAW(call->arena, uint32_t, scene->nodes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        depths[i] = node->parent == NO_INDEX ? 0 : depths[node->parent] + 1;
        print_node(call, scene, node, depths[i], &worlds[i]);
    }
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *material = &scene->materials.items[i];
        print_properties(call, 0, str_format(call->arena, "material %.*s: ", STR_ARG(material->name)).data,
                         &material->properties);
    }
    print_properties(call, 0, "scene: ", &scene->properties);
    for (size_t i = 0; i < scene->clips.count; i++)
        output_line(call, 0, "clip %.*s: %g s", STR_ARG(scene->clips.items[i].name), scene->clips.items[i].duration);
    Tally tallies[TALLY_COUNT];
    Buffer summary = {.arena = call->arena};
    tally(scene, tallies);
    for (size_t i = 0; i < TALLY_COUNT; i++)
        if (tallies[i].count || i == 0)
            buffer_format(&summary, "%s%s: %zu", i ? ", " : "", tallies[i].name, tallies[i].count);
    call->summary = buffer_text(&summary);
}
