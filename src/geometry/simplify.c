// Fewer triangles over the same vertices, so every attribute, weight and blend shape still holds for them.
//
// The library keeps a seam (two vertices in one place) closed, and does not move a place where more than two meet. All
// slots are simplified together, with their borders as seams, so that no crack opens between them.
#include "geometry/indexed.h"

#include <math.h>

#define USUAL_ERROR 0.1F

enum { MOST_TWINS_TRIED = 64 };

typedef struct Simplifier {
    Arena *arena;
    const Meshopt *meshopt;
    IndexedMesh mesh;      // No two of its slots share a vertex.
    const uint32_t *parts; // By vertex.
    Reduction reduction;
    size_t wanted_count;
} Simplifier;

typedef struct Triangles {
    uint32_t *indices;
    size_t count;
} Triangles;

static void separate_parts(Simplifier *simplifier) {
    IndexedMesh *mesh = &simplifier->mesh;
    uint32_t *indices = GEOMETRY_ARRAY(simplifier->arena, uint32_t, mesh->index_count);
    uint32_t *copies = ARENA_ARRAY(simplifier->arena, uint32_t, mesh->vertex_count); // The last one, plus one.
    IndexVec origins = {0};
    IndexVec parts = {0};
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        for (size_t i = mesh->part_starts[part]; i < mesh->part_starts[part + 1]; i++) {
            uint32_t *copy = &copies[mesh->indices[i]];
            if (!*copy || parts.items[*copy - 1] != part) {
                VEC_PUSH(simplifier->arena, &origins, mesh->indices[i]);
                VEC_PUSH(simplifier->arena, &parts, part);
                *copy = (uint32_t)origins.count;
            }
            indices[i] = *copy - 1;
        }
    }
    mesh->indices = indices;
    simplifier->parts = parts.items;
    indexed_choose_vertices(simplifier->arena, mesh, origins.items, (uint32_t)origins.count);
}

// The library counts even unused vertices as seams, so it gets only the used ones. A mesh that would vanish is tried
// again with more triangles.
static Triangles simplify(const Simplifier *simplifier, const uint32_t *indices) {
    Arena scratch = {0};
    const IndexedMesh *whole = &simplifier->mesh;
    Attribute lists[] = {whole->attributes.items[0], {0}};
    IndexedMesh used = {whole->vertex_count, .index_count = whole->index_count, .attributes = {lists, 2, 2},
                        .indices = arena_copy(&scratch, indices, whole->index_count, sizeof *indices)};
    indexed_renumber(&scratch, &used);
    float *positions = GEOMETRY_ARRAY(&scratch, float, (size_t)used.vertex_count * 3);
    for (size_t i = 0; i < (size_t)used.vertex_count * 3; i++)
        positions[i] = attribute_value(used.attributes.items, i / 3)[i % 3] + 0.0F;
    SimplifyRequest request = {used.indices,      used.index_count,         positions,
                               used.vertex_count, simplifier->wanted_count, simplifier->reduction.error};
    Triangles kept = {ARENA_RAW(simplifier->arena, uint32_t, used.index_count), 0};
    while (!(kept.count = simplifier->meshopt->simplify(&request, kept.indices)) &&
           request.wanted_count < used.index_count)
        request.wanted_count = MIN(request.wanted_count * 2 + 12, used.index_count);
    for (size_t i = 0; i < kept.count; i++)
        kept.indices[i] = used.attributes.items[1].indices[kept.indices[i]];
    arena_free(&scratch);
    return kept;
}

// For each vertex, the first that differs from it only in its normal and tangents.
static uint32_t *first_twins(const Simplifier *simplifier) {
    const IndexedMesh *mesh = &simplifier->mesh;
    Attributes compared = {0};
    float *parts = ARENA_ARRAY(simplifier->arena, float, (size_t)mesh->vertex_count * 2);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        parts[i * 2] = (float)simplifier->parts[i];
    VEC_PUSH(simplifier->arena, &compared, (Attribute){.kind = PC_STREAM_UV, .values = parts});
    for (size_t i = 0; i < mesh->attributes.count; i++)
        if (mesh->attributes.items[i].kind != PC_STREAM_NORMAL && mesh->attributes.items[i].kind != PC_STREAM_TANGENT)
            VEC_PUSH(simplifier->arena, &compared, mesh->attributes.items[i]);
    return first_equal_items(simplifier->arena, mesh->crew, compared.items, compared.count, mesh->vertex_count);
}

static uint32_t twin_facing(const Attribute *normals, const uint32_t *next_twins, uint32_t vertex, Vec3 face) {
    uint32_t best = vertex;
    for (size_t tried = 0; vertex != NO_INDEX && tried < MOST_TWINS_TRIED; vertex = next_twins[vertex], tried++)
        if (vec3_dot(vec3_from_floats(attribute_value(normals, vertex)), face) >
            vec3_dot(vec3_from_floats(attribute_value(normals, best)), face))
            best = vertex;
    return best;
}

// Hard edges everywhere leave the library nothing to move. So they are ignored, and each corner that is left takes the
// normal, of those in its place, that fits its new face best. No triangles if the mesh has no such edges.
static Triangles simplify_across_hard_edges(const Simplifier *simplifier) {
    const IndexedMesh *mesh = &simplifier->mesh;
    const Attribute *normals = attributes_find(&mesh->attributes, PC_STREAM_NORMAL, 0);
    const uint32_t *firsts = first_twins(simplifier);
    uint32_t *next_twins = ARENA_RAW(simplifier->arena, uint32_t, mesh->vertex_count);
    bool has_twins = false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        next_twins[i] = firsts[i] == i ? NO_INDEX : next_twins[firsts[i]];
        next_twins[firsts[i]] = firsts[i] == i ? NO_INDEX : i;
        has_twins |= firsts[i] != i;
    }
    if (!normals || !has_twins)
        return (Triangles){0};
    uint32_t *indices = GEOMETRY_ARRAY(simplifier->arena, uint32_t, mesh->index_count);
    for (size_t i = 0; i < mesh->index_count; i++)
        indices[i] = firsts[mesh->indices[i]];
    Triangles kept = simplify(simplifier, indices);
    for (uint32_t *corners = kept.indices; corners < kept.indices + kept.count; corners += 3) {
        Vec3 face = indexed_triangle_normal(mesh, corners);
        for (size_t i = 0; i < 3; i++)
            corners[i] = twin_facing(normals, next_twins, corners[i], face);
    }
    return kept;
}

IndexedMesh indexed_simplify(Arena *arena, const Meshopt *meshopt, const IndexedMesh *mesh, Reduction reduction) {
    if (mesh->index_count == 0)
        return *mesh;
    reduction.error = reduction.error > 0 ? reduction.error : USUAL_ERROR;
    Simplifier simplifier = {arena, meshopt, *mesh, .reduction = reduction,
                             .wanted_count = 3 * (size_t)round((double)mesh->index_count / 3 * reduction.keep)};
    separate_parts(&simplifier);
    Triangles kept = simplify(&simplifier, simplifier.mesh.indices);
    Triangles looser = kept.count > simplifier.wanted_count + simplifier.wanted_count / 10
                           ? simplify_across_hard_edges(&simplifier)
                           : (Triangles){0};
    kept = looser.count && looser.count < kept.count - kept.count / 5 ? looser : kept;
    // The library keeps the order of the triangles that are left, so they are still by slot.
    size_t *starts = ARENA_ARRAY(arena, size_t, (size_t)mesh->part_count + 1);
    for (size_t i = 0; i < kept.count; i += 3)
        starts[simplifier.parts[kept.indices[i]] + 1] += 3;
    for (size_t part = 0; part < mesh->part_count; part++)
        starts[part + 1] += starts[part];
    IndexedMesh result = simplifier.mesh;
    result.indices = kept.indices;
    result.index_count = kept.count;
    result.part_starts = starts;
    indexed_order(arena, meshopt, &result);
    return result;
}
