// glTF 2, as .gltf or .glb.
#pragma once

#include "import/import.h"

bool gltf_recognises(Str bytes);
void gltf_read(Import *import);
