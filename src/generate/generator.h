// What the files that make a default prefab share.
#pragma once

#include "generate/generate.h"
#include "prefab/components.h"

typedef struct Generator {
    const GenerateRequest *request;
    Arena *arena;
    Arena scratch; // For one entity.
    Scene scene;
    Str *keys;          // By node.
    IndexVec *children; // By node, for those that are LOD groups.
    StrMap addresses;   // Paths, and names that only one node has. Filled when a property first refers to a node.
    StrMap warned;
} Generator;

// A component that the scene itself gives a node, and its JSON.
typedef struct SceneComponent {
    const Type *type;
    Str json;
} SceneComponent;

typedef VEC(SceneComponent) SceneComponents;

// builtins.c. `node` is null for the root. `plain` are the properties that set no component.
SceneComponents generate_builtins(Generator *generator, const Node *node, const Properties *plain);

// properties.c. Writes the members of an entity's "components".
void generate_components(Generator *generator, const Node *node, JsonWriter *writer);

// True the first time that it is given a topic.
bool generator_first_warning(Generator *generator, Str topic);
