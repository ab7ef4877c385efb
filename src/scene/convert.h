// Bakes another scale, other axes and another origin into a scene, so that no node has to carry them.
#pragma once

#include "scene/scene.h"

// A point p becomes scale x axes x p - origin.
typedef struct Conversion {
    Matrix axes; // A rotation that takes axes to axes.
    double scale;
    Vec3 origin;
} Conversion;

// The two halves of store.h. Neither writes to the arrays that the scene had.
void scene_convert_outline(Arena *arena, const Conversion *conversion, Scene *scene);
void scene_convert_content(Arena *arena, const Conversion *conversion, Scene *scene);
