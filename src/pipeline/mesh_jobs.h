// What the jobs that cook meshes and shapes share.
#pragma once

#include "generate/recipes.h"
#include "pipeline/views.h"

// mesh_jobs.c. The scene gets its geometry, converted. False if the job is blocked.
bool job_load_recipes(Run *run, const Asset *asset, Str product, Recipes *recipes, Scene *scene);
// `meshes` are those that the recipe's pieces lead to.
bool merge_or_report(const CookRequest *request, const Mesh *meshes, const Recipe *recipe, Mesh *merged);

// shape_jobs.c
void put_shape_parts(Run *run, const Generation *generation, Parts *parts);
