// JSON laid out as a person would write it: what fits on a line stays on one.
#pragma once

#include "base/str.h"

// The text of a file, without comments. `json` must be JSON.
Str json_tidy(Arena *arena, Str json);
