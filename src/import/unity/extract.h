// Parts of Unity's files, for copies that live on outside their project.
#pragma once

#include "base/str.h"

// An .asset with the file's Mesh objects and nothing else. They keep their ids.
Str unity_meshes_alone(Arena *arena, Str bytes);

// The same settings under a guid of the copy's own, so that nothing which names the original finds it.
Str unity_meta_for_copy(Arena *arena, Str bytes, Str name);
