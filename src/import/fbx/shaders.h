// The shaders that art tools write into FBX, as metallic-roughness.
#pragma once

#include "import/fbx/objects.h"

// How to read the classic inputs, if the material has no others.
typedef enum FbxShading { SHADING_PHONG, SHADING_LAMBERT, SHADING_BLENDER } FbxShading;

// Sets the material's values, and gives a role to each of its textures that has one. Those that are switched off or
// are no part of the surface are taken out.
void fbx_read_shader(const FbxProperties *properties, FbxShading shading, Material *material);
