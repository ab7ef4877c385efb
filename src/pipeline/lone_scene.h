// A scene file that is read by itself, outside any build.
#pragma once

#include "import/formats.h"

// Through its converter if it has one: in the project of the current folder, or in any. Returns false after reporting
// an error.
bool import_outside_build(Arena *arena, Str path, Diags *diags, Scene *scene);
