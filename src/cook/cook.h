// The cookers: each turns one asset into the bytes of one file in runtime/format.h.
#pragma once

#include "prefab/resolve.h"
#include "scene/scene.h"

typedef struct Cooked {
    Str bytes;    // Of no use if an error was reported.
    StrVec needs; // The assets that it refers to.
} Cooked;

typedef struct CookRequest {
    Arena *arena;
    Reader *reader;
    Diags *diags;
    Str name;
    Str file;
} CookRequest;

Cooked cook_prefab(const CookRequest *request, Prefab *prefab);
Cooked cook_data(const CookRequest *request, const Component *data);
Cooked cook_mesh(const CookRequest *request, const Mesh *mesh, const StrVec *slots);
Cooked cook_file(const CookRequest *request, Str bytes);
