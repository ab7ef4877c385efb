// Colliders as ODE's geoms, and their contacts. Precast's own player is built with this, pose.c and shapes.c.
#pragma once

#include "pose.h"
#include "shapes.h"

enum { STEPS_PER_SECOND = 120 };
#define GRAVITY 9.81

typedef struct Solid {
    dGeomID geom;
    dMatrix3 turn;   // Of the geom, in its pose's axes.
    dMass mass;      // In those axes, at a density of one.
    float center[3]; // Of the geom, in the entity's own space.
    ShapeData shape;
} Solid;

// `matrix` is the entity's. False if the shape has no volume, or is a hull or mesh that names none.
bool make_solid(const pc_context *context, dSpaceID space, const pc_collider *collider, const float matrix[16],
                Pose *pose, Solid *solid);

// Returns whether they touch.
bool add_contacts(dWorldID world, dJointGroupID group, dGeomID one, dGeomID other);

// ODE wants the part of its speed that a body loses in each step.
dReal loss_per_step(double rate);
