// What cooking needs to know of a scene's meshes, or of its shapes. It holds nothing more, so that a change to anything
// else cooks none of them again.
#pragma once

#include "generate/meshes.h"

typedef struct Serving {
    Str key;
    Reduction reduction;
} Serving;

typedef struct Recipe {
    MeshPieces pieces;
    StrVec slots;          // For a shape, each slot's surface.
    VEC(Serving) servings; // The parts that are made of it. The first is the mesh itself.
} Recipe;

typedef struct Recipes {
    Conversion conversion;
    VEC(Recipe) list;
} Recipes;

Recipes mesh_recipes(SceneView *view, const MeshPlan *plan);
// One for each mesh, whether or not anything uses its shapes, and one for each other set of surfaces that a node has.
Recipes shape_recipes(SceneView *view, const MeshPlan *plan);

// Null unless it is one mesh of the scene, just as it is.
const Mesh *recipe_lone_mesh(const Recipe *recipe, const Scene *scene);

Str recipes_save(Arena *arena, const Recipes *recipes);
Recipes recipes_load(Arena *arena, Str bytes);
