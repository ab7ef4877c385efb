// A scene and its manifest as the documents that an author could have written: prefabs and materials.
//
// A generated prefab holds what its nodes give. What a manifest or a script says stays a layer of its own over that,
// so a manifest's errors have its lines, and whatever rewrites references finds those in it.
#pragma once

#include "generate/blueprints.h"
#include "generate/material_plan.h"
#include "generate/rig.h"

typedef struct Generation {
    SceneView *view;
    Manifest manifest;
    Steerings steerings;
    MeshPlan meshes;
    MaterialPlan *materials;
    Rig rig;
    Blueprints prefabs;
} Generation;

// `script` is one more layer, or null. The result is of no use if an error was reported, here or below.
Generation *generation_make(SceneView *view, const ManifestLayer *script);

// Each returns JSON.
Str generate_prefab(Generation *generation, Blueprint *blueprint);
Str generate_material(Arena *arena, SceneView *view, uint32_t index);
// `base` may be empty.
Str generate_material_over(Arena *arena, Str base, Str values);

// flatten.c. These show prefabs with their layers merged.
typedef enum Flattening {
    FLATTEN_PATCHES, // Only what the script said.
    FLATTEN_ALL,
    FLATTEN_TO_FILE // With keys that an authored prefab may have.
} Flattening;

void flatten_prefab(JsonWriter *writer, Generation *generation, Blueprint *blueprint, Flattening flattening);
// With every field, or null if the entity has no such component.
void flatten_component(JsonWriter *writer, Generation *generation, Blueprint *blueprint, const Placement *placement,
                       const Type *type);

// describe.c. Writes a manifest that would give the same by itself.
void generation_describe(JsonWriter *writer, Generation *generation);
// A prefab as a manifest would give it, with its entities still made from nodes.
void blueprint_describe(JsonWriter *writer, const Generation *generation, const Blueprint *blueprint);
