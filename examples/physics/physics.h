// ODE for the built-in world: two spawners, and a step.
#pragma once

#include "precast_types.h"
#include "solids.h"

#include <precast/world.h>

typedef struct Physics {
    pc_context *context;
    pc_world *entities;
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    uint32_t body_type;
    uint32_t force_type;
    pc_spawner spawners[2];
    unsigned bodies_made;
    unsigned bodies_freed;
} Physics;

// Gives the world its spawners. `physics` must stay where it is. Stop it even if this fails.
bool start_physics(Physics *physics, pc_context *context, pc_world *entities);

// Despawn first.
void stop_physics(Physics *physics);

void step_physics(Physics *physics);

// For a hull or mesh that was reloaded.
void remake_bodies(Physics *physics, pc_asset shape);
