// Writes the header that a game compiles: its layout table, pinned by static assertions, and its assets' ids.
#pragma once

#include "types/types.h"

// `include_prefix` is the way from the generated header's folder to the project's.
Str types_c_header(Arena *arena, const TypeSet *set, const StrVec *asset_names, Str include_prefix);
