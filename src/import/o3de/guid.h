// The id by which O3DE knows a source file.
#pragma once

#include "base/str.h"

// From its path below an asset root, in any case. It is in upper case, with braces.
Str o3de_source_guid(Arena *arena, Str path);
