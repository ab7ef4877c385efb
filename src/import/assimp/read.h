// COLLADA, OBJ, PLY and STL, through Assimp. The rest of this folder is the program that links it.
#pragma once

#include "import/import.h"

#define ASSIMP_FIX "install Assimp (Debian: libassimp-dev), and build Precast again"

bool collada_recognises(Str bytes);
bool obj_recognises(Str bytes);
bool ply_recognises(Str bytes);
bool stl_recognises(Str bytes);
// Zero if it is no binary STL file.
size_t stl_binary_size(Str bytes);

void assimp_read(Import *import);
bool assimp_works(Arena *arena, Str *detail);
