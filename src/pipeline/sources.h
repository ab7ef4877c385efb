// Changing source files: all of them or none, even if the process is killed half-way.
//
// The steps are first written to a journal. Whoever next opens the project or changes a source finishes a journal
// that is left, as one is when a step fails and those before it cannot be taken back.
#pragma once

#include "base/hash.h"
#include "pipeline/project.h"

#define JOURNAL_FILE ".precast-journal"

// Paths are from the project's folder.
typedef struct SourceStep {
    Str path;
    Str moved_from; // If this is set, it is a move, and `path` must be free by then.
    Str bytes;
    Digest former; // Of what is there; zero if nothing is. A file that has changed since is never overwritten.
} SourceStep;

typedef VEC(SourceStep) SourceSteps;

bool source_exists(Arena *arena, const Project *project, Str path);
// Whether another file than `mover` is there. Where case is ignored, a file answers to its name in any case.
bool source_is_in_the_way(Arena *arena, const Project *project, Str path, Str mover);

// Runs the checkout command if that is needed. Returns why the file cannot be written, or nothing.
Str source_unlock(Arena *arena, const Project *project, Str path);

// Returns why it failed, or nothing.
Str source_take_step(Arena *arena, const Project *project, const SourceStep *step);

bool sources_change(Arena *arena, const Project *project, const SourceSteps *steps, Diags *diags);
bool sources_recover(Arena *arena, const Project *project, Diags *diags);
