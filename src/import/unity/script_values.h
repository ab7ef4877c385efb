// Unity's spellings of values that only the game's type can make sense of.
#pragma once

#include "types/types.h"

// A list of integers, enums or switches is one string of hex digits, which does not tell their size. With overrides it
// is a map: those digits under this key, and then each override in turn, under its index or PACKED_SIZE.
#define PACKED_DIGITS "$digits"
#define PACKED_SIZE "size"

// The value as the type can read it, which may be as it is.
Json unity_reshape(Arena *arena, Json value, const Type *type);
