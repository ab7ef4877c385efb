// Bakes another scale, other axes and another origin into a scene, so that no node has to carry them.
#pragma once

#include "scene/scene.h"

// A point p becomes scale x axes x p - origin.
typedef struct Conversion {
    Matrix axes; // A rotation that takes axes to axes.
    double scale;
    Vec3 origin;
    const Matrix
        *top_axes; // If not null, the scene as a whole is turned by these, and `axes` only turn each node's own.
} Conversion;

// Adds what another engine's import settings ask for.
void conversion_add_engine(Arena *arena, Scene *scene, Conversion *conversion);

// By the sections of store.h. None writes to the arrays that the scene had.
void scene_convert_outline(Arena *arena, const Conversion *conversion, Scene *scene);
void scene_convert_geometry(Arena *arena, const Conversion *conversion, Scene *scene);
// Local transforms of a node, and a skin's matrix for one. The scene must have its outline.
void scene_convert_poses(const Conversion *conversion, const Scene *scene, uint32_t node, Trs *poses, size_t count);
Matrix scene_convert_bind(const Conversion *conversion, const Scene *scene, uint32_t joint, Matrix inverse_bind);
