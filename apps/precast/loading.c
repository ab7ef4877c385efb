#include "precast/loading.h"

#include "base/path.h"

void build_and_load(Call *call, void (*use)(Call *call, const Project *project, LoadedAsset *loaded)) {
    Session *session = session_open(call, SESSION_COOK);
    if (!session)
        return;
    const Project *project = &session->project;
    Str name = project_asset_name(call->arena, project, call->operands.items[0]);
    size_t errors_elsewhere = call->diags->error_count;
    pipeline_request(session->pipeline, name);
    session_finish(session);
    if (call->diags->error_count == errors_elsewhere && pipeline_types(session->pipeline)) {
        Arena scratch = {0};
        LoadedAsset loaded = {
            {.arena = &scratch}, call->arena, pipeline_types(session->pipeline), name, .space = project->space};
        if (loaded_open(&loaded, path_join(call->arena, project->root, project->output_folder)))
            use(call, project, &loaded);
        else
            loaded_report_failure(&loaded, call->diags);
        loaded_close(&loaded);
        arena_free(&scratch);
    }
    pipeline_close(session->pipeline);
}
