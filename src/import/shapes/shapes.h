// The primitives that engines have built in, as the meshes of a scene that is in no file. Their sizes are Unity's.
#pragma once

#include "import/import.h"

// No file can have this name, since folders that start with a dot are never scanned.
#define SHAPES_SCENE ".builtin/shapes"
#define SHAPES_MATERIAL SHAPES_SCENE "#material/" SHAPES_SLOT
#define SHAPES_SLOT "default"

// Such as ".builtin/shapes#mesh/cube" for "Cube". Empty if there is no such primitive.
Str shapes_mesh_called(Arena *arena, Str name);

void shapes_read(Import *import);
