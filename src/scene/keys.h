// The unique names by which prefabs know a scene's nodes and parts.
//
// "~1" and "~0" spell "/" and "~" inside a name, and the second thing with one name gets the suffix "~~2".
#pragma once

#include "scene/scene.h"

// A node's name; for one that has none, its mesh's name or its kind.
Str scene_node_name(const Scene *scene, const Node *node);

// By node: its name path, such as "carBody/spoiler".
Str *scene_node_keys(Arena *arena, const Scene *scene);

typedef struct PartKeys {
    Str *meshes;
    Str *materials;
    StrVec *slots; // By mesh. A slot is named after the first material that a node puts in it.
} PartKeys;

PartKeys scene_part_keys(Arena *arena, const Scene *scene);

// Such as "cars/a.fbx#mesh/tire".
Str scene_part_name(Arena *arena, Str scene_name, const char *kind, Str key);
