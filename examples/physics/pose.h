// Between an entity's Transform, which is local and scaled, and an ODE body, which is neither.
#pragma once

#include <precast/components.h>

#include <ode/ode.h>

// In the world. ODE's shapes cannot shear, so a skewed entity gets the nearest upright one.
typedef struct Pose {
    dVector3 center; // Of the collider, and so of the body.
    dMatrix3 rotation;
    dVector3 scale;   // Never negative.
    bool is_mirrored; // Its Z is then the opposite of the body's.
    dVector3 origin;  // The entity's, in the body's axes.
} Pose;

// False if the entity is scaled to nothing.
bool pose_of(const float matrix[16], const float center[3], Pose *pose);

// Moves the entity to where its body is.
void follow_body(dBodyID body, const dVector3 origin, const float parent_matrix[16], pc_transform *transform);
