// Overrides that find their entity, but do less than they say because of what its scene gives it.
#pragma once

#include "prefab/resolve.h"

// `components` are the entity's, with all layers applied.
void report_idle_overrides(Prefab *prefab, uint32_t entity, const Components *components, Arena *scratch);
