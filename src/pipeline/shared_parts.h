// Long lists of parts, loaded once in a build. A library of thousands of materials is read by as many jobs.
#pragma once

#include "build/run.h"
#include "pipeline/parts.h"

typedef struct SharedParts SharedParts;

SharedParts *shared_parts_create(Arena *arena);

// Any thread may ask. The result lasts at least as long as the job, and must not be changed.
Availability shared_parts_read(SharedParts *shared, Run *run, Str scene_name, Parts *parts);
