// Which asset goes in each slot: the scene's own material, one that a manifest or a property puts in its place, or
// either of those with a few values changed.
#pragma once

#include "generate/view.h"
#include "scene/part_kinds.h"

// A part of the scene that is another material with some values over it.
typedef struct MaterialVariant {
    Str key;
    Str base; // Empty for a slot without a material.
    Str values;
    bool is_drawn;
} MaterialVariant;

typedef struct MaterialPlan {
    SceneView *view;
    Steerings steerings;
    Json *entries;    // By material: what the manifests' "materials" say of it, if anything.
    Str *assets;      // By material. Empty for none.
    Str *node_assets; // By node: what its setting names, if it has one.
    bool *is_drawn;   // By material: whether a node that is not excluded is left with the scene's own.
    VEC(MaterialVariant) variants;
    StrMap by_content; // These two lead into `variants`.
    PartAliases aliases;
} MaterialPlan;

MaterialPlan *material_plan_make(SceneView *view, const Manifest *manifest, const Steerings *steerings);

// The plan that a scene has without its scripts.
MaterialPlan *view_material_plan(SceneView *view);

// What the node draws in that material's place. `material` may be NO_INDEX, and the result may be empty.
Str material_plan_asset(MaterialPlan *plan, uint32_t node, uint32_t material);
