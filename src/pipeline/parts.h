// The list of a scene's parts: all that a prefab needs to know of them, so that new vertices do not wake it.
#pragma once

#include "base/map.h"

typedef struct Part {
    Str name; // Such as "mesh/tire".
    StrVec slots;
} Part;

typedef struct Parts {
    VEC(Part) list;
    StrMap by_name;
} Parts;

// The products of the generating job. Each material's document is one more, under its part's name.
#define PRODUCT_PARTS STR("parts")
#define PRODUCT_PREFAB STR("prefab")

Str parts_save(Arena *arena, const Parts *parts);
Parts parts_load(Arena *arena, Str bytes);

static inline bool part_is_mesh(Str name) {
    return str_starts_with(name, "mesh/");
}
