// Orders triangles for the vertex cache, in batches that threads can take.
#include "geometry/indexed.h"

// Some triangles, with vertex numbers of their own, so that the work on them does not grow with the whole mesh.
typedef struct Batch {
    uint32_t *indices;
    size_t index_count;
    const uint32_t *vertices; // The mesh's number for each of the batch's.
    uint32_t vertex_count;
} Batch;

typedef struct Orderer {
    const Meshopt *meshopt;
    VEC(Batch) batches;
} Orderer;

static void number_batches(Arena *arena, const IndexedMesh *mesh, const Orderer *orderer) {
    uint32_t *numbers = GEOMETRY_ARRAY(arena, uint32_t, mesh->vertex_count);
    uint32_t *vertices = ARENA_RAW(arena, uint32_t, mesh->index_count);
    memset(numbers, 0xff, mesh->vertex_count * sizeof *numbers);
    for (size_t index = 0; index < orderer->batches.count; index++) {
        Batch *batch = &orderer->batches.items[index];
        uint32_t count = 0;
        for (size_t i = 0; i < batch->index_count; i++) {
            uint32_t vertex = batch->indices[i];
            if (numbers[vertex] == NO_INDEX) {
                numbers[vertex] = count;
                vertices[count++] = vertex;
            }
            batch->indices[i] = numbers[vertex];
        }
        for (size_t i = 0; i < count; i++)
            numbers[vertices[i]] = NO_INDEX;
        batch->vertices = vertices;
        batch->vertex_count = count;
        vertices += count;
    }
}

static void order_batch(void *user, size_t index) {
    const Orderer *orderer = user;
    const Batch *batch = &orderer->batches.items[index];
    Arena scratch = {0};
    uint32_t *ordered = GEOMETRY_ARRAY(&scratch, uint32_t, batch->index_count);
    orderer->meshopt->order(ordered, batch->indices, batch->index_count, batch->vertex_count);
    for (size_t i = 0; i < batch->index_count; i++)
        batch->indices[i] = batch->vertices[ordered[i]];
    arena_free(&scratch);
}

void indexed_order(Arena *arena, const Meshopt *meshopt, IndexedMesh *mesh) {
    Arena scratch = {0};
    Orderer orderer = {.meshopt = meshopt};
    for (size_t part = 0; part < mesh->part_count; part++) {
        size_t count = mesh->part_starts[part + 1] - mesh->part_starts[part];
        if (count)
            VEC_PUSH(&scratch, &orderer.batches,
                     (Batch){.indices = mesh->indices + mesh->part_starts[part], .index_count = count});
    }
    number_batches(&scratch, mesh, &orderer);
    geometry_for_each(orderer.batches.count, mesh->index_count, order_batch, &orderer);
    arena_free(&scratch);
    indexed_renumber(arena, mesh);
}
