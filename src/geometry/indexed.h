// A mesh on its way to being cooked: triangles by slot, over vertices that each have one value of every attribute.
//
// Values stay where the source has them. Welding, splitting and ordering vertices only change the lists that lead
// there, so they are copied once, into the cooked file.
#pragma once

#include "base/crew.h"
#include "geometry/libraries.h"
#include "geometry/reduction.h"
#include "geometry/repair.h"

typedef struct Attribute {
    pc_stream_kind kind;
    uint32_t set;
    const float *values;
    const uint32_t *indices; // Null if each item has the value of its own index.
} Attribute;

typedef VEC(Attribute) Attributes;

typedef struct IndexedMesh {
    uint32_t vertex_count;
    uint32_t part_count;
    size_t index_count;
    uint32_t *indices;
    const size_t *part_starts; // Into `indices`, with one more for the end.
    Attributes attributes;     // The first holds the source's positions.
    Crew *crew;                // For all work on it. May be null.
} IndexedMesh;

static inline uint32_t attribute_index(const Attribute *attribute, size_t item) {
    return attribute->indices ? attribute->indices[item] : (uint32_t)item;
}

static inline const float *attribute_value(const Attribute *attribute, size_t item) {
    return attribute->values + (size_t)attribute_index(attribute, item) * stream_width(attribute->kind);
}

static inline Vec3 indexed_position(const IndexedMesh *mesh, uint32_t vertex) {
    return vec3_from_floats(mesh->attributes.items->values +
                            (size_t)attribute_index(mesh->attributes.items, vertex) * 3);
}

static inline Vec3 indexed_triangle_normal(const IndexedMesh *mesh, const uint32_t *vertices) {
    return triangle_normal(indexed_position(mesh, vertices[0]), indexed_position(mesh, vertices[1]),
                           indexed_position(mesh, vertices[2]));
}

// indexed.c
// Like ARENA_RAW, for an array that may be large and is filled at once.
#define GEOMETRY_ARRAY(arena, T, count) ((T *)geometry_alloc(arena, count, sizeof(T)))
void *geometry_alloc(Arena *arena, size_t count, size_t item_size);

// By corner: the positions, and then every stream that the source has.
Attributes mesh_attributes(Arena *arena, const Mesh *mesh);
// Null if there is none.
const Attribute *attributes_find(const Attributes *attributes, pc_stream_kind kind, uint32_t set);
// The mesh's vertices become copies of these.
void indexed_choose_vertices(Arena *arena, IndexedMesh *mesh, const uint32_t *vertices, uint32_t count);
// Numbers the vertices by their first use, which is the best order to fetch them in, and drops the others.
void indexed_renumber(Arena *arena, IndexedMesh *mesh);

// weld.c
// For each item, the first that agrees with it in all these attributes.
uint32_t *first_equal_items(Arena *arena, Crew *crew, const Attribute *attributes, size_t attribute_count,
                            uint32_t count);
// Corners that agree in these attributes and in their blend shapes become one vertex. Vertices still have the numbers
// of corners, and triangles their order within a slot.
IndexedMesh mesh_weld(Arena *arena, Crew *crew, const Mesh *mesh, Attributes attributes, uint32_t slot_count);

// order.c. Orders each part's triangles for the vertex cache, and then renumbers.
void indexed_order(Arena *arena, const Meshopt *meshopt, IndexedMesh *mesh);

// tangents.c. Fills in the tangents that are zero, or all if they have no values, and splits vertices where they
// differ. The mesh must have normals. Without UVs of that set, a tangent is any direction across its normal.
// `has_only_points` says that no two vertices agree in position, normal and UV, which saves looking for such.
void indexed_make_tangents(Arena *arena, IndexedMesh *mesh, uint32_t set, bool has_only_points);

// simplify.c. It stops at whichever limit it reaches first, and keeps at least one triangle.
IndexedMesh indexed_simplify(Arena *arena, const Meshopt *meshopt, const IndexedMesh *mesh, Reduction reduction);

// skin_weights.c. Adds sets of joints and weights, by corner, with the `most` strongest of each vertex. The weights
// are whole numbers of `steps`, which add up to exactly one.
void mesh_add_skin(Arena *arena, const Mesh *mesh, uint32_t most, uint32_t steps, Attributes *attributes);
