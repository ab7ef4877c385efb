// Scene files that only their own program can read. It exports them as FBX or GLB, which is then imported.
#pragma once

#include "pipeline/jobs.h"
#include "pipeline/tool_run.h"

// Such as ".glb", or empty if the scene is imported as it is.
Str job_converted_format(Run *run, const Asset *scene);
// Otherwise it blocks the job.
bool job_read_converted(Run *run, const Asset *scene, Str *bytes);

// For a path from the current folder. Its `writes` is empty if there is none.
Tool converter_of_path(Arena *arena, const Project *project, Str path);
bool convert_file(ToolInputs *inputs, const Tool *tool, Str file, Str *bytes);

// Converts a file, given from the current folder, for a scene that is to lie at `destination` in the project. Its
// converter has to write that file's format.
bool convert_for(Arena *arena, const Project *project, Str path, Str destination, Diags *diags, Str *bytes);
