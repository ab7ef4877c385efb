// What replacing a scene would do. It is two dry builds, without and with the new file, so it cannot differ from what
// a real build would say.
#pragma once

#include "pipeline/pipeline.h"
#include "pipeline/plan.h"

typedef struct ThingChange {
    ThingKind thing;
    ChangeKind kind;
    Str before; // Paths. Either may be empty.
    Str after;
    StrVec closest;
} ThingChange;

typedef struct Affected {
    const Heard *heard;
    Str before; // The path that it leads to now, or last did.
    Str after;  // The path that it leads to then. Empty if it is orphaned.
} Affected;

typedef struct Impact {
    VEC(ThingChange) changes;
    VEC(Affected) affected;
    SourceSteps records;     // That the present export would leave, if no build has. All the above assumes them.
    size_t old_orphan_count; // Of the errors, those that the present export has too.
} Impact;

// `file` is from the current folder. Reports the orphans as errors, and whatever else would be new.
bool impact_assess(Arena *arena, Project *project, const PipelineOptions *options, Str scene, Str file, Diags *diags,
                   Impact *impact);
// For a scene that the project lacks. Overrides may wait for it, and an earlier export may have left a record.
void impact_assess_new(Arena *arena, Project *project, const PipelineOptions *options, Trial trial, Str file,
                       Diags *diags, Impact *impact);
