// Shows a loaded asset: a prefab's entities, a data asset's value or a mesh's shape.
#pragma once

#include "export/loaded.h"
#include "precast/command.h"

void asset_report(Call *call, LoadedAsset *loaded);
