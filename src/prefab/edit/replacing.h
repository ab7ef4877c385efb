// Writing a value so that it takes the place of the one below.
#pragma once

#include "types/types.h"

// As value_json, but maps at any depth are lists: by key, they would merge with those below. Only a struct's fields
// may be unset.
Str replacing_json(Arena *arena, const Type *type, const Value *value, const ValueNames *names);
