// Putting a new export in a scene's place, unless that would lose work or break the build.
#pragma once

#include "pipeline/impact.h"

typedef struct Replacement {
    Str scene; // A name, or a path from the current folder. It need not exist yet.
    Str file;  // From the current folder. If it is of another format, it goes through its converter.
    bool is_forced;
    // The rest are results.
    Str name;
    Str destination; // From the project's folder.
    Impact impact;
    bool can_be_forced; // All that stopped it is what the new export would do.
    bool is_done;
} Replacement;

// Orphans that are there already do not stop it. Nothing does with `is_forced`. Errors are then reported as warnings.
void replace_scene(Arena *arena, Project *project, const PipelineOptions *options, Replacement *replacement,
                   Diags *diags);
