// Shows a loaded mesh or collision shape.
#pragma once

#include <precast/mesh.h>

#include "precast/command.h"

// False unless the asset is one of those.
bool mesh_report(Call *call, const pc_context *context, pc_asset asset);
