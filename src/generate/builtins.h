// What the files that write an entity's built-in components share.
#pragma once

#include "generate/generator.h"

typedef struct Source {
    const Subject *subject;
    const Scene *scene;
    const Node *node;
    const Properties *plain;
    Trs local;
    SceneView *drawn_from;
    Drawing drawing;
} Source;

// Does nothing if the game hides that built-in. `write` gives the members.
void add_builtin(const Source *source, SceneComponents *components, const char *name,
                 void (*write)(const Source *, JsonWriter *));
void write_floats(JsonWriter *writer, const char *key, const float *values, size_t count);

// Each does nothing unless the entity has such a thing.
void add_mesh_component(const Source *source, SceneComponents *components);     // materials.c
void add_lod_component(const Source *source, SceneComponents *components);      // lods.c
void add_collider_component(const Source *source, SceneComponents *components); // colliders.c
void add_rig_components(const Source *source, SceneComponents *components);     // rig_components.c
