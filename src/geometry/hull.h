// The convex hull of some points.
#pragma once

#include "base/maths.h"
#include "base/vec.h"
#include "geometry/modules.h"

// Physics engines refuse a shape without volume, so none is thinner than this many metres.
#define THINNEST_SHAPE 0.001

typedef struct Hull {
    VEC(Vec3) points;
    IndexVec corners; // Each polygon's points, counter-clockwise from outside.
    IndexVec starts;  // Of each polygon in `corners`, with one more for the end.
    bool was_flat;
} Hull;

// With more than `most_points` corners, it keeps those that stick out furthest. `count` is at least one.
bool hull_make(Arena *arena, QhullRun *qhull, const Vec3 *points, uint32_t count, uint32_t most_points, Hull *hull);

// Twice as long as the polygon's area.
Vec3 polygon_normal(const Vec3 *points, const uint32_t *corners, size_t count);
