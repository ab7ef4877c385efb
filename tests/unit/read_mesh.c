// Loads meshes or shapes as a game does, and prints all of each as a line of JSON.
// Usage: read_mesh FOLDER ASSET...
#include "unit.h"

#include <precast/mesh.h>

#include <stdio.h>

static void print_floats(const char *key, const float *values, size_t count) {
    printf("\"%s\": [", key);
    for (size_t i = 0; values && i < count; i++)
        printf("%s%.9g", i ? ", " : "", (double)values[i]);
    printf("], ");
}

static void print_numbers(const char *key, const uint32_t *values, size_t count) {
    printf("\"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        printf("%s%u", i ? ", " : "", values[i]);
    printf("]");
}

static void print_stream(const pc_mesh_view *mesh, const pc_mesh_stream *stream) {
    static const char *const names[] = {"position", "normal", "tangent", "uv", "color", "joints", "weights"};
    assert_ptr_equal(pc_mesh_find_stream(mesh, stream->kind, stream->set), stream);
    printf("\"%s%.0u\": [", names[stream->kind], stream->set);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float numbers[4];
        pc_mesh_read(mesh, stream, vertex, numbers);
        for (size_t i = 0; i < stream->width; i++)
            printf("%s%.9g", i ? ", " : vertex ? ", [" : "[", (double)numbers[i]);
        printf("]");
    }
    printf("], ");
}

static void print_mesh(const pc_mesh_view *mesh) {
    print_floats("min", mesh->min, 3);
    print_floats("max", mesh->max, 3);
    for (size_t i = 0; i < mesh->stream_count; i++)
        print_stream(mesh, &mesh->streams[i]);
    printf("\"vertex_bytes\": %u, \"layout\": [", mesh->vertex_bytes);
    for (size_t i = 0; i < mesh->stream_count; i++)
        printf("%s[%u, %u]", i ? ", " : "", mesh->streams[i].offset, mesh->streams[i].stride);
    printf("], \"parts\": [");
    for (size_t i = 0; i < mesh->part_count; i++)
        printf("%s[%u, %u]", i ? ", " : "", mesh->parts[i].first_index / 3, mesh->parts[i].index_count / 3);
    printf("], \"blend_shapes\": [");
    for (const pc_blend_shape *shape = mesh->blend_shapes; shape < mesh->blend_shapes + mesh->blend_shape_count;
         shape++) {
        printf("%s{\"channel\": %u, \"full_weight\": %g, \"rest_weight\": %g, ", shape > mesh->blend_shapes ? ", " : "",
               shape->channel, (double)shape->full_weight, (double)shape->rest_weight);
        print_floats("position_offsets", shape->position_offsets, (size_t)shape->count * 3);
        print_floats("normal_offsets", shape->normal_offsets, (size_t)shape->count * 3);
        print_numbers("vertices", shape->vertices, shape->count);
        printf("}");
    }
    printf("], \"indices\": [");
    for (uint32_t i = 0; i < mesh->index_count; i++)
        printf("%s%u", i ? ", " : "", pc_mesh_index(mesh, i));
    printf("]");
}

static void print_shape(const pc_shape_view *shape) {
    print_floats("points", shape->points, (size_t)shape->point_count * 3);
    printf("\"polygons\": [");
    for (const pc_shape_polygon *polygon = shape->polygons; polygon < shape->polygons + shape->polygon_count;
         polygon++) {
        printf("%s{\"distance\": %.9g, ", polygon > shape->polygons ? ", " : "", (double)polygon->distance);
        print_floats("normal", polygon->normal, 3);
        print_numbers("corners", shape->corners + polygon->first_corner, polygon->corner_count);
        printf("}");
    }
    printf("], \"surfaces\": [");
    for (size_t i = 0; shape->triangle_surfaces && i < shape->triangle_count; i++)
        printf("%s\"%s\"", i ? ", " : "", shape->surfaces[shape->triangle_surfaces[i]].data);
    printf("], ");
    print_numbers("indices", shape->triangles, (size_t)shape->triangle_count * 3);
}

int main(int count, char **arguments) {
    pc_context *context = pc_context_create(&(pc_context_desc){0});
    assert_int_equal(pc_mount(context, arguments[1]), PC_OK);
    for (int i = 2; i < count; i++) {
        pc_asset asset = pc_asset_from_name(arguments[i]);
        assert_int_equal(pc_acquire(context, asset), PC_OK);
        printf("{");
        if (pc_get_mesh(context, asset))
            print_mesh(pc_get_mesh(context, asset));
        else
            print_shape(pc_get_shape(context, asset));
        puts("}");
    }
    pc_context_destroy(context);
    return 0;
}
