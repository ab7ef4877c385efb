// FBX 6100 to 7700, binary and ASCII.
#pragma once

#include "import/import.h"

bool fbx_recognises(Str bytes);
void fbx_read(Import *import);
