// Making types, and working out what the runtime needs to know of them. For the loader.
#pragma once

#include "types/types.h"

// "float", "uint8", "entity" and the like. Null for any other name.
Type *type_make_primitive(Arena *arena, Str name);
// An array of "char" is text.
Type *type_make_chars(Arena *arena, uint32_t size);
// Null if it would be too large.
Type *type_make_array(Arena *arena, const Type *item, uint64_t count);
Type *type_make_list(Arena *arena, const Type *item);

// Fills in the layout, fingerprint, depth and initial value, once the rest is set.
Type *type_complete(Arena *arena, Type *type);
