// What nodes' settings make of meshes: simplified ones, and collision meshes with other surfaces.
//
// Nodes share a mesh, and may ask different things of it. So each result is a part of its own, whose name says how it
// is made, such as "#mesh/tire~~keep0.25". Only a share that all of them ask to keep applies to the mesh itself.
#pragma once

#include "generate/meshes.h"

typedef VEC(Reduction) Reductions;

// A GPU instance has the settings of the node that it is an instance of. Never null.
const Value *node_setting(const SceneView *view, const Steerings *steerings, uint32_t node, Setting setting);

// "none" if it has no collider.
Str node_collider(const SceneView *view, const Steerings *steerings, uint32_t node);

// Of `precast.optimize`: 1 for all.
float node_keep(const SceneView *view, const Steerings *steerings, uint32_t node);

// The levels that are generated after the first, each from the whole mesh. A node that is a level itself has none.
Reductions node_levels(Arena *arena, const SceneView *view, const Steerings *steerings, uint32_t node);

// By slot: the node's physics material, or else the material's, or else the slot's name.
StrVec drawing_surfaces(Arena *arena, const SceneView *view, const Steerings *steerings, const Drawing *drawing);

Str reduced_key(Arena *arena, Str key, Reduction reduction);

// Of the part "#collision/KEY" that has this node's surfaces. `plan` may be null, as for drawing_of_node.
Str collision_key(Arena *arena, const SceneView *view, const MeshPlan *plan, const Drawing *drawing);

// Fills the plan's `uses`, once it has its keys.
void mesh_plan_find_uses(SceneView *view, MeshPlan *plan);
