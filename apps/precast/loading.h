// What the commands that look at a cooked asset share.
#pragma once

#include "export/loaded.h"
#include "precast/session.h"

// Builds the asset that the first operand names, loads it, and calls `use` unless there was an error.
void build_and_load(Call *call, void (*use)(Call *call, const Project *project, LoadedAsset *loaded));
