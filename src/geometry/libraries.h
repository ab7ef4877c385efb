// meshoptimizer and Qhull, each in a small module that loads when the first mesh or hull is cooked.
#pragma once

#include "base/str.h"
#include "geometry/modules.h"

typedef struct Meshopt {
    MeshoptOrder *order;
    MeshoptSimplify *simplify;
} Meshopt;

// Each gives false or null, and the reason, if its module is not usable.
bool meshopt_load(Arena *arena, Meshopt *meshopt, Str *reason);
QhullRun *qhull_load(Arena *arena, Str *reason);
