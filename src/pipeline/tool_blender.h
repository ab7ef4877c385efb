// Blender, as the converter that .blend files have without a rule.
#pragma once

#include "pipeline/tool_rules.h"

#define BLENDER_FIX \
    "install Blender 3.4 or later (Debian: blender and python3-numpy), or set PRECAST_BLENDER to its path"

Tool blender_tool(Arena *arena);

// Its path, or the name to look for on the PATH.
Str blender_name(Arena *arena);

// Reports bytes that are no Blender file.
bool blender_can_open(Str file, Str bytes, Diags *diags);

// `detail` is its path and version, or what is wrong.
bool blender_works(Arena *arena, Str *detail);
