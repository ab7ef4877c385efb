// Scene files that only their own program can read. It exports them as FBX or GLB, which is then imported.
#pragma once

#include "pipeline/jobs.h"

// Such as ".glb", or empty if the scene is imported as it is.
Str job_converted_format(Run *run, const Asset *scene);
// Otherwise it blocks the job.
bool job_read_converted(Run *run, const Asset *scene, Str *bytes);

// Converts a file, given from the current folder, for a scene that is to lie at `destination` in the project. Its
// converter has to write that file's format.
bool convert_for(Arena *arena, const Project *project, Str path, Str destination, Diags *diags, Str *bytes);

// Reads a scene file, through its converter if it has one: in the project of the current folder, or in any. Returns
// false after reporting an error.
bool import_outside_build(Arena *arena, Str path, Diags *diags, Scene *scene);
