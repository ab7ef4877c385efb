// Running a tool on one file, in the project's folder, with its results in a temporary one.
#pragma once

#include "pipeline/tool_inputs.h"
#include "pipeline/tool_rules.h"

typedef struct ToolResult {
    Str bytes;
    Str temporary_folder; // It is gone by now.
    Str printed;
} ToolResult;

// Checks that there are such a file and such a program, and makes them the first inputs. The program is absolute, and
// empty after an error.
Str tool_prepare(ToolInputs *inputs, const Tool *tool, Str file);

// Prepares, too. Returns false after reporting an error.
bool tool_run(ToolInputs *inputs, const Tool *tool, Str file, ToolResult *result);

ToolInputs job_tool_inputs(Run *run);
