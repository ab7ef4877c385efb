// The cookers: each turns one asset into the bytes of one file in runtime/format.h.
#pragma once

#include "prefab/resolve.h"
#include "scene/scene.h"

typedef struct Cooked {
    Str bytes;       // Of no use if an error was reported.
    StrVec needs;    // The assets that it refers to.
    StrVec bindings; // Pairs of a clip and a skeleton that it puts together, as in animation/binding.h.
} Cooked;

typedef struct CookRequest {
    Arena *arena;
    Reader *reader; // Null for a file, or a mesh in the sources' space.
    Diags *diags;
    Str name;
    Str file;
    struct Absences *absences; // Those met in reading data or rows. A prefab has its own.
    bool is_converted;         // The values are in the platform's space already.
} CookRequest;

// Gives a table's rows one at a time, since a large table's values would take many times the memory of its file.
typedef struct RowSource {
    bool (*read)(struct RowSource *source, size_t index, Arena *scratch, Value *value); // False to stop.
} RowSource;

Cooked cook_prefab(const CookRequest *request, Prefab *prefab);
Cooked cook_data(const CookRequest *request, const Component *data);
Cooked cook_table(const CookRequest *request, const Type *type, const StrVec *keys, RowSource *source);
Cooked cook_file(const CookRequest *request, Str bytes);
