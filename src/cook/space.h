// The axes and the unit that a platform wants. Sources are in metres, right-handed and Y up.
//
// Every frame is converted, each entity's own too, so the parts of a prefab stay just where they were to each other.
#pragma once

#include "base/maths.h"
#include "json/json.h"

// A point p of the sources is units_per_metre x axes x p. Null stands for the sources' own space.
typedef struct Space {
    Matrix axes; // Takes axes to axes, and may mirror.
    double units_per_metre;
} Space;

// A platform's "space", which may be missing.
const Space *space_read(Arena *arena, Json setting, Diags *diags);

// The way back from it. Null stands for the sources' own space.
Space space_inverse(const Space *space);

// -1 if the handedness changes, and otherwise 1.
double space_sign(const Space *space);

// These go from the sources' space to the platform's.
Vec3 space_point(const Space *space, Vec3 point);
Vec3 space_direction(const Space *space, Vec3 direction);
// Three sizes, one along each axis. They change places, and keep their signs and their unit.
Vec3 space_reorder(const Space *space, Vec3 sizes);
Quat space_rotation(const Space *space, Quat rotation);
Trs space_pose(const Space *space, const Trs *pose);
Matrix space_matrix(const Space *space, Matrix matrix);

// And this goes back. `space` may be null.
Matrix space_matrix_in_sources(const Space *space, Matrix matrix);
