// Boxes around the vertices that a mesh's triangles use.
#pragma once

#include "scene/scene.h"

// Empty while min exceeds max.
typedef struct Bounds {
    Vec3 min;
    Vec3 max;
} Bounds;

// Of the node's mesh, with every instance, in world space and at rest.
Bounds *scene_mesh_bounds(Arena *arena, const Scene *scene, const Matrix *worlds);

static inline bool bounds_are_empty(const Bounds *bounds) {
    return bounds->min.v[0] > bounds->max.v[0];
}
