// Cuts a polygon into triangles that keep its winding.
#pragma once

#include "base/vec.h"

#include <stdbool.h>

typedef struct Polygon {
    const float *positions;
    const uint32_t *vertices; // By corner of the mesh.
    uint32_t first_corner;
    uint32_t corner_count; // At least three.
} Polygon;

// Writes exactly corner_count - 2 triangles of mesh corners, even if the polygon is degenerate or crosses itself.
// `effort` is how many more point tests the caller allows; false means that they ran out.
bool triangulate(Arena *scratch, Polygon polygon, uint32_t *triangles, uint64_t *effort);
