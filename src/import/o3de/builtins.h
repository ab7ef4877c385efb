// O3DE's own components that Precast has a built-in for.
#pragma once

#include "import/o3de/expansion.h"
#include "json/writer.h"

// One component that is being translated.
typedef struct Source {
    Expansion *expansion;
    const Touch *touch;
    Arena *arena;
    Diags *diags;
    Json json;
    Json defaults;
    Json materials; // The entity's material component.
    Place place;
} Source;

typedef struct KnownComponent {
    const char *type;                        // As O3DE writes it.
    const char *uuid;                        // May be empty.
    void (*translate)(const Source *source); // Null if the entity's or another component's translation reads it.
    const char *defaults;                    // Of the fields that are read.
} KnownComponent;

// Null past the last.
const KnownComponent *o3de_known_component(size_t index);
// By "$type". NOT_FOUND if it is none of those.
size_t o3de_find_component(Json component);
