// Prints the vertices that a 16-entry FIFO cache misses for each triangle, as meshoptimizer counts them.
// Usage: cache_misses FOLDER MESH..., or without arguments for index buffers on stdin, each after its count.
#include <precast/mesh.h>

#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Tally {
    double misses;
    double triangles;
} Tally;

// Frees the indices.
static void count_misses(Tally *tally, uint32_t *indices, size_t count) {
    size_t vertex_count = 0;
    for (size_t i = 0; i < count; i++)
        vertex_count = indices[i] < vertex_count ? vertex_count : indices[i] + 1;
    tally->misses += meshopt_analyzeVertexCache(indices, count, vertex_count, 16, 0, 0).vertices_transformed;
    tally->triangles += (double)count / 3;
    free(indices);
}

static uint32_t *make_indices(size_t count) {
    uint32_t *indices = calloc(count + 1, sizeof *indices);
    if (!indices)
        exit(1);
    return indices;
}

static void count_cooked(Tally *tally, pc_context *context, const char *name) {
    if (pc_acquire(context, pc_asset_from_name(name)) != PC_OK) {
        fprintf(stderr, "%s\n", pc_error_message(context));
        exit(1);
    }
    const pc_mesh_view *mesh = pc_get_mesh(context, pc_asset_from_name(name));
    uint32_t *indices = make_indices(mesh->index_count);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        indices[i] = pc_mesh_index(mesh, i);
    count_misses(tally, indices, mesh->index_count);
}

int main(int count, char **arguments) {
    Tally tally = {0};
    pc_context *context = pc_context_create(&(pc_context_desc){0});
    if (count > 1)
        pc_mount(context, arguments[1]);
    for (int i = 2; i < count; i++)
        count_cooked(&tally, context, arguments[i]);
    for (uint32_t size; count == 1 && fread(&size, sizeof size, 1, stdin) == 1;) {
        uint32_t *indices = make_indices(size);
        count_misses(&tally, indices, fread(indices, sizeof *indices, size, stdin));
    }
    printf("%f\n", tally.misses / tally.triangles);
    pc_context_destroy(context);
    return 0;
}
