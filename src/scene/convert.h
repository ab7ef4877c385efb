// Bakes another scale, other axes and another origin into a scene, so that no node has to carry them.
#pragma once

#include "scene/scene.h"

// A point p becomes scale x axes x p - origin. It is stored as it lies in memory, so it has no pointer and no padding.
typedef struct Conversion {
    Matrix axes; // A rotation that takes axes to axes.
    double scale;
    Vec3 origin;
    Matrix top_axes; // Unless it is zero, this turns the scene as a whole, and `axes` only each node's own.
} Conversion;

// What turns the scene as a whole.
const Matrix *conversion_top_axes(const Conversion *conversion);
// Adds what another engine's import settings ask for.
void conversion_add_engine(Scene *scene, Conversion *conversion);

// By the sections of store.h. None writes to the arrays that the scene had.
void scene_convert_outline(Arena *arena, const Conversion *conversion, Scene *scene);
void scene_convert_geometry(Arena *arena, const Conversion *conversion, Scene *scene);
// Local transforms of a node, and a skin's matrix for one. The scene must have its outline.
void scene_convert_poses(const Conversion *conversion, const Scene *scene, uint32_t node, Trs *poses, size_t count);
Matrix scene_convert_bind(const Conversion *conversion, const Scene *scene, uint32_t joint, Matrix inverse_bind);
