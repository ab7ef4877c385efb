// The components that are made from definitions.
#pragma once

#include "physics.h"

// From a Collider, with the entity's RigidBody and its place. One that does not fall is a kinematic body.
typedef struct Body {
    dBodyID body;
    dGeomID geom;
    dVector3 origin;
    pc_collider collider;
    ShapeData shape;
} Body;

// From a Lift alone.
typedef struct Force {
    dReal newtons;
} Force;

bool add_spawners(Physics *physics);
