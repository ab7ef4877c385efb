// Loads the decoders of compressed meshes. Each returns null, and the reason, if its module is not usable.
#pragma once

#include "base/str.h"
#include "import/gltf/codecs.h"

DracoDecode *gltf_draco_decoder(Arena *arena, Str *reason);
MeshoptDecode *gltf_meshopt_decoder(Arena *arena, Str *reason);
