// A cycle is an ordinary full build that is told what may have changed, with the graph in memory.
#pragma once

#include "live/lookout.h"
#include "pipeline/pipeline.h"

#define POLL_SECONDS 0.25
#define PATROL_SECONDS 3.0

enum { REST_PER_POLL = 10, MOST_ECHOES = 8 };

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

// Equal for two cycles that end alike.
Digest cycle_outcome(const Cycle *cycle);

// How much longer the next cycle waits, after so many in a row that changed nothing and yet raised an alarm.
double cycle_echo_delay(const Changes *changes, int echoes, double echo_alarm);
