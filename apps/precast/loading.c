#include "precast/loading.h"

#include "base/path.h"

// A part that has been renamed is cooked under its first name.
typedef struct Naming {
    Query query;
    Arena *arena;
    Str name;
} Naming;

static void ask_cooked_name(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    (void)arena, (void)diags;
    Naming *naming = (Naming *)query;
    Found found = reader->find_asset(reader, naming->name);
    if (found.outcome == OUTCOME_FOUND)
        naming->name = str_copy(naming->arena, found.name);
}

void build_and_load(Call *call, void (*use)(Call *call, const Project *project, LoadedAsset *loaded)) {
    Session *session = session_open(call, SESSION_COOK);
    if (!session)
        return;
    const Project *project = &session->project;
    Str name = project_asset_name(call->arena, project, call->operands.items[0]);
    size_t errors_elsewhere = call->diags->error_count;
    pipeline_request(session->pipeline, name);
    Naming naming = {{ask_cooked_name}, call->arena, name};
    pipeline_ask(session->pipeline, &naming.query);
    session_finish(session);
    if (call->diags->error_count == errors_elsewhere && pipeline_types(session->pipeline)) {
        Arena scratch = {0};
        LoadedAsset loaded = {
            {.arena = &scratch}, call->arena, pipeline_types(session->pipeline), naming.name, .space = project->space};
        if (loaded_open(&loaded, path_join(call->arena, project->root, project->output_folder)))
            use(call, project, &loaded);
        else
            loaded_report_failure(&loaded, call->diags);
        loaded_close(&loaded);
        arena_free(&scratch);
    }
    pipeline_close(session->pipeline);
}
