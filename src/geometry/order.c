// Orders triangles for the vertex cache, in batches that threads can take.
//
// A large part is cut into compact pieces first. Each then fits the processor's caches, which makes up for the few more
// misses at the cuts. The pieces depend on the mesh alone, so the result does not depend on the number of threads.
#include "geometry/indexed.h"

#include <math.h>

enum { FEW_INDICES = 30000, BATCH_INDICES = 3 * 250000, TRIANGLES_FOR_A_MISS = 200 };
enum { GRID_BITS = 5, GRID_SIDE = 1 << GRID_BITS, CELLS = 1 << 3 * GRID_BITS };

// Some triangles, with vertex numbers of their own, so that the work on them does not grow with the whole mesh.
typedef struct Batch {
    uint32_t *indices;
    size_t index_count;
    uint32_t *ordered;        // Their place in the mesh.
    const uint32_t *vertices; // The mesh's number for each of the batch's.
    uint32_t vertex_count;
} Batch;

typedef struct Orderer {
    const Meshopt *meshopt;
    VEC(Batch) batches;
} Orderer;

// By triangle: its cell of a grid, numbered along a Morton curve. A sample of them is enough to place the grid.
static uint16_t *find_cells(Arena *arena, const IndexedMesh *mesh, const uint32_t *indices, size_t count) {
    enum { SAMPLE_STEP = 61 };
    Vec3 low = VEC3(INFINITY, INFINITY, INFINITY);
    double side = 1e-30;
    for (size_t i = 0; i < count; i += SAMPLE_STEP)
        for (size_t axis = 0; axis < 3; axis++)
            low.v[axis] = MIN(low.v[axis], indexed_position(mesh, indices[i * 3]).v[axis]);
    for (size_t i = 0; i < count; i += SAMPLE_STEP)
        for (size_t axis = 0; axis < 3; axis++)
            side = MAX(side, indexed_position(mesh, indices[i * 3]).v[axis] - low.v[axis]);
    unsigned spread[GRID_SIDE] = {0};
    for (unsigned i = 1; i < GRID_SIDE; i++)
        spread[i] = spread[i / 2] << 3 | i % 2;
    uint16_t *cells = GEOMETRY_ARRAY(arena, uint16_t, count);
    for (size_t i = 0; i < count; i++) {
        Vec3 place = vec3_scale(vec3_subtract(indexed_position(mesh, indices[i * 3]), low), GRID_SIDE / side);
        unsigned cell = 0;
        for (size_t axis = 0; axis < 3; axis++)
            cell |= spread[(int)MIN(MAX(place.v[axis], 0), GRID_SIDE - 1)] << axis;
        cells[i] = (uint16_t)cell;
    }
    return cells;
}

static void cut_by_place(Arena *arena, Orderer *orderer, const IndexedMesh *mesh, uint32_t *indices, size_t count) {
    const uint16_t *cells = find_cells(arena, mesh, indices, count / 3);
    size_t *sizes = ARENA_ARRAY(arena, size_t, CELLS);
    size_t *batch_of = ARENA_RAW(arena, size_t, CELLS);
    for (size_t i = 0; i < count / 3; i++)
        sizes[cells[i]] += 3;
    for (size_t cell = 0, start = 0, end = 0; cell < CELLS; cell++) {
        batch_of[cell] = orderer->batches.count;
        end += sizes[cell];
        if (end > start && (end - start >= BATCH_INDICES || end == count)) {
            VEC_PUSH(arena, &orderer->batches,
                     (Batch){ARENA_RAW(arena, uint32_t, end - start), .ordered = indices + start});
            start = end;
        }
    }
    for (size_t i = 0; i < count / 3; i++) {
        Batch *batch = &orderer->batches.items[batch_of[cells[i]]];
        memcpy(batch->indices + batch->index_count, indices + i * 3, sizeof(uint32_t[3]));
        batch->index_count += 3;
    }
}

// Each vertex that two runs share costs at most one more miss.
static bool has_compact_runs(const IndexedMesh *mesh, const uint32_t *indices, size_t count, size_t run_size) {
    Arena scratch = {0};
    uint16_t *runs = ARENA_ARRAY(&scratch, uint16_t, mesh->vertex_count); // The last that used it, from one.
    size_t allowed = count / 3 / TRIANGLES_FOR_A_MISS;
    size_t shared = 0;
    for (size_t start = 0, run = 1; start < count && shared <= allowed; start += run_size, run++) {
        for (size_t i = start; i < MIN(start + run_size, count); i++) {
            shared += runs[indices[i]] && runs[indices[i]] != run;
            runs[indices[i]] = (uint16_t)run;
        }
    }
    arena_free(&scratch);
    return shared <= allowed;
}

// The source's own order is kept if it will do: the library gets more out of a regular mesh with straight cuts.
static void add_part(Arena *arena, Orderer *orderer, const IndexedMesh *mesh, uint32_t *indices, size_t count) {
    size_t runs = MAX(count / BATCH_INDICES, 1);
    size_t run_size = (count / 3 + runs - 1) / runs * 3;
    if (runs > 1 && !has_compact_runs(mesh, indices, count, run_size)) {
        cut_by_place(arena, orderer, mesh, indices, count);
        return;
    }
    uint32_t *copy = memcpy(GEOMETRY_ARRAY(arena, uint32_t, count), indices, count * sizeof *indices);
    for (size_t start = 0; start < count; start += run_size)
        VEC_PUSH(arena, &orderer->batches,
                 (Batch){copy + start, MIN(run_size, count - start), .ordered = indices + start});
}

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
    orderer->meshopt->order(batch->ordered, batch->indices, batch->index_count, batch->vertex_count);
    for (size_t i = 0; i < batch->index_count; i++)
        batch->ordered[i] = batch->vertices[batch->ordered[i]];
}

void indexed_order(Arena *arena, const Meshopt *meshopt, IndexedMesh *mesh) {
    Arena scratch = {0};
    Orderer orderer = {.meshopt = meshopt};
    for (size_t part = 0; part < mesh->part_count; part++) {
        size_t count = mesh->part_starts[part + 1] - mesh->part_starts[part];
        if (count)
            add_part(&scratch, &orderer, mesh, mesh->indices + mesh->part_starts[part], count);
    }
    number_batches(&scratch, mesh, &orderer);
    crew_share(mesh->index_count > FEW_INDICES ? mesh->crew : NULL, orderer.batches.count, order_batch, &orderer);
    arena_free(&scratch);
    indexed_renumber(arena, mesh);
}
