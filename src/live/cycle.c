#include "live/cycle.h"

#include "import/package/package.h"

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
