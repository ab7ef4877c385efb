// A prefab's entities as nodes.
//
// glTF has no shear. But any matrix is a turn, a stretch and another turn, so a sheared entity is a node with the first
// two, and below that a node with the last, which holds what the entity has.
#include "base/steady.h"
#include "export/exporter.h"

#include <math.h>

// Turns two columns of both matrices until those of `stretched` are at right angles.
static void square_columns(Matrix *stretched, Matrix *turn, int a, int b) {
    Vec3 first = matrix_column(stretched, a);
    Vec3 second = matrix_column(stretched, b);
    double angle = steady_atan2(2 * vec3_dot(first, second), vec3_dot(first, first) - vec3_dot(second, second)) / 2;
    Matrix step = MATRIX_IDENTITY;
    step.m[a][a] = step.m[b][b] = steady_cos(angle);
    step.m[b][a] = steady_sin(angle);
    step.m[a][b] = -steady_sin(angle);
    *stretched = matrix_multiply(*stretched, step);
    *turn = matrix_multiply(*turn, step);
}

// Jacobi's method, which is exact to rounding after a few sweeps.
static Trs split_shear(Matrix matrix, Quat *inner_turn) {
    enum { SWEEPS = 8 };
    Matrix turn = MATRIX_IDENTITY;
    for (int i = 0; i < 3 * SWEEPS; i++)
        square_columns(&matrix, &turn, i % 3 == 2, i % 3 ? 2 : 1);
    *inner_turn = quat_conjugate(trs_from_matrix(&turn).rotation);
    return trs_from_matrix(&matrix);
}

Trs split_transform(const Exporter *exporter, Trs local, Quat *inner_turn) {
    *inner_turn = QUAT_IDENTITY;
    return vec3_length(local.shear) > 0
               ? split_shear(space_matrix(&exporter->back, matrix_from_trs(&local)), inner_turn)
               : space_pose(&exporter->back, &local);
}

static void write_transform(JsonWriter *writer, Trs trs) {
    if (vec3_dot(trs.position, trs.position) != 0)
        json_write_vector(json_member(writer, "translation"), trs.position.v, 3);
    if (trs.rotation.v[0] != 0 || trs.rotation.v[1] != 0 || trs.rotation.v[2] != 0)
        json_write_vector(json_member(writer, "rotation"), quat_normalize(trs.rotation).v, 4);
    if (trs.scale.v[0] != 1 || trs.scale.v[1] != 1 || trs.scale.v[2] != 1)
        json_write_vector(json_member(writer, "scale"), trs.scale.v, 3);
}

static void write_children(JsonWriter *writer, const uint32_t *children, size_t count) {
    if (count == 0)
        return;
    json_begin_array(json_member(writer, "children"));
    for (size_t i = 0; i < count; i++)
        json_write_uint(writer, children[i]);
    json_end_array(writer);
}

static void write_index(JsonWriter *writer, const char *key, uint32_t index) {
    if (index != NO_INDEX)
        json_write_uint(json_member(writer, key), index);
}

static void write_content(Exporter *exporter, JsonWriter *writer, uint32_t row) {
    LoadedAsset *loaded = exporter->loaded;
    const ExportedNode *node = &exporter->nodes.items[row];
    write_children(writer, node->children.items, node->children.count);
    if (node->is_hidden || row >= loaded->row_count)
        return;
    Fields mesh = loaded_component(loaded, row, "Mesh");
    uint32_t light = export_light(exporter, loaded_component(loaded, row, "Light"));
    write_index(writer, "mesh", export_mesh(exporter, fields_text(mesh, "asset"), fields_get(mesh, "materials")));
    write_index(writer, "skin", node->skin);
    write_index(writer, "camera", export_camera(exporter, loaded_component(loaded, row, "Camera")));
    if (light != NO_INDEX) {
        json_begin_object(json_member(writer, "extensions"));
        json_begin_object(glb_extension(exporter->glb, writer, "KHR_lights_punctual"));
        write_index(writer, "light", light);
        json_end_object(writer);
        json_end_object(writer);
    }
    arena_reset(loaded->unpacker.arena);
}

static void hide_coarser_levels(LoadedAsset *loaded, uint32_t row, ExportedNode *nodes) {
    Fields levels = fields_get(loaded_component(loaded, row, "Lod"), "levels");
    uint32_t finest = fields_row(fields_get(fields_item(levels, 0), "entity"));
    for (uint32_t i = 1; i < fields_count(levels); i++) {
        uint32_t level = fields_row(fields_get(fields_item(levels, i), "entity"));
        if (level != NO_INDEX && level != finest && level != row)
            nodes[level].is_hidden = true;
    }
    arena_reset(loaded->unpacker.arena);
}

uint32_t export_add_node(Exporter *exporter, Str name, Trs local, uint32_t parent) {
    uint32_t index = (uint32_t)exporter->nodes.count;
    VEC_PUSH(exporter->arena, &exporter->nodes,
             (ExportedNode){name, local, .is_split = vec3_length(local.shear) > 0, .skin = NO_INDEX, .rig = NO_INDEX});
    if (parent != NO_INDEX)
        VEC_PUSH(exporter->arena, &exporter->nodes.items[parent].children, index);
    return index;
}

// What is not drawn keeps its node, since a skin may have joints there.
static void plan_entities(Exporter *exporter) {
    LoadedAsset *loaded = exporter->loaded;
    for (uint32_t row = 0; row < loaded->row_count; row++)
        export_add_node(exporter, str_from(pc_prefab_entity(loaded->prefab, row).name), loaded->rows[row].local,
                        loaded->rows[row].parent);
    ExportedNode *nodes = exporter->nodes.items;
    for (uint32_t row = 0; row < loaded->row_count; row++)
        hide_coarser_levels(loaded, row, nodes);
    for (uint32_t row = 0; row < loaded->row_count; row++) {
        uint32_t parent = loaded->rows[row].parent;
        nodes[row].is_hidden |=
            !pc_prefab_entity(loaded->prefab, row).active || (parent != NO_INDEX && nodes[parent].is_hidden);
    }
}

static void write_outer_node(Exporter *exporter, uint32_t index) {
    ExportedNode *node = &exporter->nodes.items[index];
    JsonWriter *writer = glb_begin(exporter->glb, GLB_NODES);
    json_write_string(json_member(writer, "name"), node->name);
    write_transform(writer, split_transform(exporter, node->local, &node->inner_turn));
    if (node->is_split)
        write_children(writer, &node->inner, 1);
    else
        write_content(exporter, writer, index);
    glb_end(exporter->glb, GLB_NODES);
}

static void write_inner_node(Exporter *exporter, uint32_t index) {
    const ExportedNode *node = &exporter->nodes.items[index];
    JsonWriter *writer = glb_begin(exporter->glb, GLB_NODES);
    const char *reason = node->rig != NO_INDEX && vec3_length(node->local.shear) == 0 ? "root motion" : "shear";
    json_write_string(json_member(writer, "name"),
                      str_format(exporter->arena, "%.*s (%s)", STR_ARG(node->name), reason));
    write_transform(writer, (Trs){.rotation = node->inner_turn, .scale = {{1, 1, 1}}});
    write_content(exporter, writer, index);
    glb_end(exporter->glb, GLB_NODES);
}

void export_nodes(Exporter *exporter) {
    plan_entities(exporter);
    plan_rigs(exporter);
    uint32_t count = (uint32_t)exporter->nodes.count;
    for (uint32_t i = 0, next = count; i < count; i++) {
        exporter->nodes.items[i].inner = next;
        next += exporter->nodes.items[i].is_split;
        write_outer_node(exporter, i);
    }
    for (uint32_t i = 0; i < count; i++)
        if (exporter->nodes.items[i].is_split)
            write_inner_node(exporter, i);
    export_skins(exporter);
    export_clips(exporter);
}
