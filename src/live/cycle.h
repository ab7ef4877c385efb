// A cycle is an ordinary full build that is told what may have changed, with the graph in memory.
#pragma once

#include "live/lookout.h"
#include "pipeline/pipeline.h"

typedef struct Cycle {
    Arena *arena;
    Diags *diags;
    BuildCounts counts;
    Str output_folder; // Empty if the project could not be opened.
    bool has_roots;
    double seconds;
    bool is_news; // It answers a save, or did something, or ends otherwise than the one before.
} Cycle;

// `graph` is the lookout's. False if the project cannot be locked.
bool cycle_build(Cycle *cycle, const Project *project, PipelineOptions options, Lookout *lookout, Graph *graph);
