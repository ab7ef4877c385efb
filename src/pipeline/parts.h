// The list of a scene's parts: all that a prefab needs to know of them, so that new vertices do not wake it.
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "scene/part_kinds.h"

typedef struct Part {
    Str name; // Such as "mesh/tire".
    StrVec slots;
    bool is_on_demand; // It is cooked and shipped only if something refers to it.
    Str usage;         // These two are a texture's.
    Diagnostics faults;
} Part;

typedef struct Parts {
    VEC(Part) list;
    PartAliases aliases;
    StrMap by_name;
} Parts;

// The products of the generating job. Each material's and named prefab's document is one more, under its part's name.
#define PRODUCT_PARTS STR("parts")
#define PRODUCT_PREFAB STR("prefab")

Str parts_save(Arena *arena, const Parts *parts);
Parts parts_load(Arena *arena, Str bytes);

// Returns its name.
Str parts_add(Arena *arena, Parts *parts, PartKind kind, Str key, StrVec slots);

// They are given as keys, and count from the part at `first`.
void parts_add_aliases(Arena *arena, Parts *parts, PartKind kind, size_t first, const PartAliases *aliases);

// NO_INDEX if there is none. Every mesh has a hull and a collision mesh, so for those it gives the mesh.
uint32_t parts_find(Arena *arena, const Parts *parts, Str name);

// Empty unless the part is a row of a table.
static inline Str part_row_key(Str name) {
    return part_kind(name) == PART_ROW ? str_skip(name, strlen("row/")) : (Str){0};
}
