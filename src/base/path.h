// Paths as text, always with "/". Nothing here touches the disk.
#pragma once

#include "base/str.h"

bool path_is_absolute(Str path);

// Turns "\" into "/" and removes ".", ".." and doubled slashes where it can. The current folder is "". The two
// slashes of "//server/share" stay.
Str path_normalize(Arena *arena, Str path);

// Normalised. An absolute `path` wins.
Str path_join(Arena *arena, Str folder, Str path);

Str path_folder(Str path);
Str path_file_name(Str path);
// The file's name before its last dot, and from that dot on.
Str path_stem(Str path);
Str path_extension(Str path);

// Such as "/" or "C:/". Empty for a relative path.
Str path_root(Str path);
// Whether it is only that, or empty, so that no folder is above it.
bool path_is_top(Str path);
// Whether it has no slash of either kind.
bool path_is_name(Str path);

// Whether `path` is `folder` or lies below it; if so, `rest` is the part below.
bool path_is_below(Str path, Str folder, Str *rest);

// The way from one absolute folder to another path.
Str path_relative(Arena *arena, Str folder, Str path);

// "*" and "?" stop at a slash, "**" does not, and "**/" also matches no folder at all.
bool glob_matches(Str pattern, Str path);

// One step of a JSON pointer or of a node's path, where "~1" and "~0" spell "/" and "~". Another "~" is itself.
Str step_encode(Arena *arena, Str name);
Str step_decode(Arena *arena, Str step);

// Percent escapes.
Str uri_decode(Arena *arena, Str uri);
Str uri_encode(Arena *arena, Str path);
