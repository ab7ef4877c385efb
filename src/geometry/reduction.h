// How far a mesh is simplified.
#pragma once

#include <stdbool.h>

// Zero leaves it whole.
typedef struct Reduction {
    float keep;  // The share of the triangles. Zero for as few as the error allows.
    float error; // How far the surface may move, as a share of the mesh's longest side. Zero for the usual limit.
} Reduction;

static inline bool reduction_is_none(Reduction reduction) {
    return reduction.keep == 1 || (reduction.keep == 0 && reduction.error == 0);
}
