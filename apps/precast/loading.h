// What the commands that look at a cooked asset share.
#pragma once

#include "export/loaded.h"
#include "precast/session.h"

// Builds the asset that the first operand names, loads it, and calls `use` unless there was an error. With
// `finds_changes`, the asset has its `changed_parts`.
void build_and_load(Call *call, bool finds_changes,
                    void (*use)(Call *call, const Project *project, LoadedAsset *loaded));

// Only builds it, and gives the name that it is cooked under. Null after an error. The pipeline is closed.
Session *build_operand(Call *call, Str *name);
