#include "precast/loading.h"

#include "base/path.h"
#include "export/export.h"

// What the cooked files do not say.
typedef struct Survey {
    Query query;
    Arena *arena;
    Str name; // A part that has been renamed is cooked under its first name.
    PrefabRules rules;
    bool finds_changes;
    StrMap changed_parts;
} Survey;

static void ask_sources(Query *query, Arena *arena, Reader *reader, Diags *diags) {
    (void)diags;
    Survey *survey = (Survey *)query;
    Found found = reader->find_asset(reader, survey->name);
    if (found.outcome != OUTCOME_FOUND)
        return;
    survey->name = str_copy(survey->arena, found.name);
    if (survey->finds_changes)
        survey->changed_parts = export_find_changed_parts(survey->arena, arena, reader, survey->rules, survey->name);
}

// Returns whether the asset has been built. Errors that the project had before do not count.
static bool build(Session *session, Survey *survey, bool finds_changes) {
    Call *call = session->call;
    Str name = project_asset_name(call->arena, &session->project, call->operands.items[0]);
    size_t errors_elsewhere = call->diags->error_count;
    pipeline_request(session->pipeline, name);
    *survey = (Survey){
        {ask_sources}, call->arena, name, session->project.settings.prefab_rules, .finds_changes = finds_changes};
    pipeline_ask(session->pipeline, &survey->query);
    session_finish(session);
    return call->diags->error_count == errors_elsewhere && pipeline_types(session->pipeline);
}

Session *build_operand(Call *call, Str *name) {
    Session *session = session_open(call, SESSION_COOK);
    Survey survey;
    if (!session)
        return NULL;
    bool is_built = build(session, &survey, false);
    *name = survey.name;
    pipeline_close(session->pipeline);
    return is_built ? session : NULL;
}

void build_and_load(Call *call, bool finds_changes,
                    void (*use)(Call *call, const Project *project, LoadedAsset *loaded)) {
    Session *session = session_open(call, SESSION_COOK);
    Survey survey;
    if (!session)
        return;
    const Project *project = &session->project;
    if (build(session, &survey, finds_changes)) {
        Arena scratch = {0};
        LoadedAsset loaded = {{.arena = &scratch}, call->arena,          pipeline_types(session->pipeline),
                              survey.name,         survey.changed_parts, .space = project->space};
        if (loaded_open(&loaded, path_join(call->arena, project->root, project->output_folder)))
            use(call, project, &loaded);
        else
            loaded_report_failure(&loaded, call->diags);
        loaded_close(&loaded);
        arena_free(&scratch);
    }
    pipeline_close(session->pipeline);
}
