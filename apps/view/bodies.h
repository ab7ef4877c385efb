// Physics for play, with ODE. A RigidBody carries the colliders of its entity and of those below it; all others stand
// still, or follow their bones. The broad phase is a tree of boxes, so what sleeps costs nothing.
#pragma once

#include "view/stage.h"

typedef struct Bodies Bodies;

// The stage must be playing, so that it lists what changes.
Bodies *bodies_create(Stage *stage);
// It accepts null.
void bodies_destroy(Bodies *bodies);

// Moves the nodes, which then need settling. False if all bodies are at rest.
bool bodies_advance(Bodies *bodies, double seconds);
