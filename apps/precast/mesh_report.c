#include "precast/mesh_report.h"

#include "cook/mesh_options.h"
#include "precast/output.h"
#include "precast/shapes.h"

static Str text_of(pc_string string) {
    return (Str){string.data, string.count};
}

static void write_streams(JsonWriter *writer, Arena *arena, const pc_mesh_view *mesh) {
    json_begin_array(json_member(writer, "streams"));
    for (size_t i = 0; i < mesh->stream_count; i++)
        json_write_string(writer, stream_name(arena, mesh->streams[i].kind, mesh->streams[i].set));
    json_end_array(writer);
    json_begin_array(json_member(writer, "formats"));
    for (size_t i = 0; i < mesh->stream_count; i++)
        json_write_text(writer, vertex_format_text(mesh->streams[i].format));
    json_end_array(writer);
}

static void write_mesh(JsonWriter *writer, Arena *arena, const pc_mesh_view *mesh) {
    json_write_uint(json_member(writer, "vertices"), mesh->vertex_count);
    json_write_uint(json_member(writer, "triangles"), mesh->index_count / 3);
    write_bounds(json_member(writer, "bbox"),
                 mesh->index_count ? &(Bounds){vec3_from_floats(mesh->min), vec3_from_floats(mesh->max)} : NULL);
    write_streams(writer, arena, mesh);
    json_write_uint(json_member(writer, "index_bits"), (uint64_t)mesh->index_size * 8);
    json_begin_object(json_member(writer, "slots"));
    for (size_t i = 0; i < mesh->part_count; i++)
        json_write_uint(json_write_key(writer, text_of(mesh->parts[i].slot)), mesh->parts[i].index_count / 3);
    json_end_object(writer);
    json_begin_array(json_member(writer, "blend_shapes"));
    for (size_t i = 0; i < mesh->blend_shape_count; i++)
        json_write_string(writer, text_of(mesh->blend_shapes[i].name));
    json_end_array(writer);
}

static void write_shape(JsonWriter *writer, Arena *arena, const pc_shape_view *shape) {
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, shape->surface_count);
    json_write_uint(json_member(writer, "points"), shape->point_count);
    json_write_uint(json_member(writer, "triangles"), shape->triangle_count);
    json_write_uint(json_member(writer, "polygons"), shape->polygon_count);
    write_bounds(json_member(writer, "bbox"), &(Bounds){vec3_from_floats(shape->min), vec3_from_floats(shape->max)});
    for (size_t i = 0; shape->triangle_surfaces && i < shape->triangle_count; i++)
        counts[shape->triangle_surfaces[i]]++;
    json_begin_object(json_member(writer, "surfaces"));
    for (size_t i = 0; i < shape->surface_count; i++)
        json_write_uint(json_write_key(writer, text_of(shape->surfaces[i])), counts[i]);
    json_end_object(writer);
}

bool mesh_report(Call *call, const pc_context *context, pc_asset asset) {
    const pc_mesh_view *mesh = pc_get_mesh(context, asset);
    const pc_shape_view *shape = pc_get_shape(context, asset);
    const char *kind = mesh ? "mesh" : "shape";
    if (!mesh && !shape)
        return false;
    Buffer text = {.arena = call->arena};
    JsonWriter *writer = call->json ? json_member(call->json, kind) : &(JsonWriter){.out = &text};
    json_begin_object(writer);
    if (mesh)
        write_mesh(writer, call->arena, mesh);
    else
        write_shape(writer, call->arena, shape);
    json_end_object(writer);
    if (!call->json)
        output_line(call, 0, "%s %s", kind, buffer_text(&text).data);
    return true;
}
