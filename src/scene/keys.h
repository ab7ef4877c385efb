// The unique names by which prefabs know a scene's nodes and parts.
//
// Each step is what step_encode makes of a name, and the second thing with one name gets the suffix "~~2".
#pragma once

#include "scene/scene.h"

// A node's name; for one that has none, its mesh's name or its kind.
Str scene_node_name(const Scene *scene, const Node *node);

// The name that a step was made from.
Str key_step_name(Arena *arena, Str step);

// By node: its name path in this export alone, such as "carBody/spoiler".
Str *scene_node_paths(Arena *arena, const Scene *scene);

// Each is the path that the thing had when it was first recorded.
typedef struct SceneKeys {
    StrVec nodes;
    StrVec meshes;
    StrVec materials;
    StrVec clips;
    StrVec *slots; // By mesh.
} SceneKeys;

Str scene_keys_save(Arena *arena, const SceneKeys *keys);
SceneKeys scene_keys_load(Arena *arena, Str bytes);

// Such as "cars/a.fbx#mesh/tire". The only part of its kind has no key.
Str scene_part_name(Arena *arena, Str scene_name, const char *kind, Str key);
