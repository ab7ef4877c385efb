#include "live/cycle.h"

#include "import/package/package.h"

#include <math.h>

// Which of its files differ is not known.
static bool has_package(const StrVec *paths) {
    for (size_t i = 0; i < paths->count; i++)
        if (str_ends_with_folded(paths->items[i], PACKAGE_SUFFIX))
            return true;
    return false;
}

bool cycle_build(Cycle *cycle, const Project *project, PipelineOptions options, Lookout *lookout, Graph *graph) {
    Changes *changes = &lookout->changes;
    options.graph = graph;
    options.changed = changes->are_unknown || has_package(&changes->paths) ? NULL : &changes->paths;
    Pipeline *pipeline = pipeline_open(cycle->arena, project, &options, cycle->diags);
    if (!pipeline)
        return false;
    pipeline_request_everything(pipeline);
    cycle->counts = pipeline_finish(pipeline);
    changes_clear(changes);
    lookout_follow(lookout, project->output_folder);
    pipeline_close(pipeline);
    return true;
}

// Notes are left out, since some are given only by the build that does what they tell of.
Digest cycle_outcome(const Cycle *cycle) {
    const BuildCounts *counts = &cycle->counts;
    Wire wire = wire_saver(cycle->arena);
    for (size_t i = 0; i < cycle->diags->list.count; i++)
        if (cycle->diags->list.items[i].severity != SEVERITY_NOTE)
            diag_transfer(&wire, &cycle->diags->list.items[i]);
    return digest_join(digest_of(buffer_text(&wire.output)),
                       (Digest){counts->built + counts->cached + counts->fresh, counts->failed});
}

// An echo cannot be told from a save at the same moment, so it is not dropped. Each waits eight times as long.
double cycle_echo_delay(const Changes *changes, int echoes, double echo_alarm) {
    return echoes > 1 && changes->last_alarm == echo_alarm ? POLL_SECONDS * pow(8, echoes - 2) : 0;
}
