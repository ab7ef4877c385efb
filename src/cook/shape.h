// Collision shapes. They are made from a mesh's positions and triangles alone.
#pragma once

#include "cook/cook.h"
#include "geometry/hull.h"
#include "geometry/reduction.h"

// Zero points is the default limit.
Cooked cook_hull(const CookRequest *request, const Mesh *mesh, uint32_t most_points);
Cooked cook_made_hull(const CookRequest *request, const Hull *hull);

// `surfaces` has a name for each slot.
Cooked cook_collision_mesh(const CookRequest *request, const Mesh *mesh, const StrVec *surfaces, Reduction reduction);
