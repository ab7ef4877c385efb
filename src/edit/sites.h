// Where the open prefab's entities are, and what they show. It is worked out when it is first asked for.
#pragma once

#include <precast/mesh.h>

#include "edit/editor.h"

typedef struct Site {
    Trs local;
    Matrix world;
    uint32_t mesh; // Into the meshes, or NO_INDEX.
    bool has_icon;
    bool is_shown;
} Site;

typedef struct Sites {
    Arena arena;
    Site *items; // By number.
} Sites;

typedef struct PickMesh {
    Str name;
    bool is_tried;
    const pc_mesh_view *view; // Null if it cannot be loaded.
    Vec3 centre;              // These three are in the sources' space.
    Vec3 half_size;
    double radius;
} PickMesh;

// It has a context of its own, since a game may have dropped the bytes of its meshes.
typedef struct Meshes {
    Arena arena;
    pc_context *context;
    Matrix to_sources;
    VEC(PickMesh) list;
    StrMap by_name;
} Meshes;

// sites.c. For an editor that has a stage.
const Site *sites_of(Editor *editor);
void sites_follow(Editor *editor, const IndexVec *touched);
void sites_forget(Sites *sites);

// The parent's, or the identity for the root.
Matrix editor_parent_world(Editor *editor, uint32_t entity);

// meshes.c. The second loads it.
uint32_t meshes_add(Meshes *meshes, Str name);
const PickMesh *meshes_get(Editor *editor, uint32_t index);
void meshes_forget(Meshes *meshes);

// placing.c. What makes one transform of another. With `keeps_axes`, a position's or scale's other axes stay unsaid.
void assign_transform(Arena *arena, Assignments *assignments, uint64_t id, const Trs *before, const Trs *after,
                      bool keeps_axes);
// The same for an entity that is to be at `world` below a parent that is at `above`.
void assign_world(Editor *editor, Arena *arena, Assignments *assignments, uint32_t entity, Matrix above, Matrix world);
// False where the whole vector reads better: for the file's own entity that has no position yet.
bool editor_keeps_axes(const Editor *editor, uint32_t entity, Arena *arena);

// picking.c
typedef struct Ray {
    Vec3 origin;
    Vec3 direction;
} Ray;

typedef struct Hit {
    uint32_t entity; // NO_INDEX if there is none.
    double distance; // In lengths of the ray's direction.
    Vec3 normal;
} Hit;

Ray ray_from_public(const pc_ray *ray);
Vec3 ray_at(const Ray *ray, double distance);
// Negative if it does not meet the plane ahead.
double ray_to_plane(const Ray *ray, Vec3 point, Vec3 normal);
// The same for a triangle, from either side.
double ray_to_triangle(const Ray *ray, const Vec3 corners[3]);
Hit editor_cast(Editor *editor, const Ray *ray);

static inline void vec3_to_floats(Vec3 vector, float *values) {
    for (int i = 0; i < 3; i++)
        values[i] = (float)vector.v[i];
}
