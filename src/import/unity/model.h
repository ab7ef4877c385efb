// A model with a .meta beside it is imported as Unity does, since the scenes that use it count on that.
#pragma once

#include "import/formats.h"

// Unity makes this one for meshes that have none.
#define UNNAMED_MATERIAL "No Name"

// The same as import_scene for any other file. `name` is the asset's.
bool unity_import_model(Arena *arena, const ImportRequest *request, Str name, Scene *scene);
