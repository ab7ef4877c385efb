// Makes a source's mesh fit to draw. Each works on a copy of the Mesh struct, and writes to none of its arrays.
#pragma once

#include "scene/scene.h"

typedef struct Repairs {
    uint32_t flat_triangles;
    size_t bad_values[STREAM_KIND_COUNT]; // Those that are not finite.
    size_t bad_offsets;
} Repairs;

// Drops the triangles without area, unless a skin or a blend shape may open them.
void mesh_drop_flat_triangles(Arena *arena, Mesh *mesh, Repairs *repairs);

// Afterwards all values are finite, and normals and tangents have unit length or are zero, which stands for missing.
void mesh_repair_values(Arena *arena, Mesh *mesh, Repairs *repairs);

// normals.c. Makes the missing ones from smoothing groups or hard edges. With neither, faces are flat.
void mesh_make_normals(Arena *arena, Mesh *mesh);

// Twice as long as the triangle's area.
static inline Vec3 triangle_normal(Vec3 a, Vec3 b, Vec3 c) {
    return vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
}

static inline Vec3 mesh_corner_position(const Mesh *mesh, uint32_t corner) {
    return vec3_from_floats(mesh->positions + (size_t)mesh_corner_vertex(mesh, corner) * 3);
}

static inline Vec3 mesh_triangle_normal(const Mesh *mesh, size_t triangle) {
    const uint32_t *corners = mesh->triangles + triangle * 3;
    return triangle_normal(mesh_corner_position(mesh, corners[0]), mesh_corner_position(mesh, corners[1]),
                           mesh_corner_position(mesh, corners[2]));
}
