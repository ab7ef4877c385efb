#include "edit/workspace.h"

#include "base/path.h"

Workspace *workspace_open(const ProjectOptions *options, Drafts *drafts, Diags *diags) {
    Arena first = {0};
    Workspace *workspace = ARENA_NEW(&first, Workspace);
    *workspace = (Workspace){first, .options = *options, .time = os_disk()->now(os_disk())};
    Arena *arena = &workspace->arena;
    const Project *project = &workspace->project;
    Diags *own = diags_create(arena);
    if (project_open(arena, options, own, &workspace->project)) {
        workspace->pipeline = pipeline_open(arena, project, &(PipelineOptions){.dry = true, .is_long = true}, own);
        workspace->types = pipeline_types(workspace->pipeline);
    }
    if (!workspace->types) {
        if (workspace->pipeline)
            pipeline_finish(workspace->pipeline);
        diags_add_all(diags, own);
        workspace->pipeline = NULL;
        workspace_close(workspace);
        return NULL;
    }
    workspace->reader = pipeline_reader(workspace->pipeline);
    workspace->rules = project->settings.prefab_rules;
    workspace->rules.orphans_warn = true;
    workspace->rules.overlay = drafts_overlay(drafts);
    workspace->cooked_folder = path_join(arena, project->root, project->output_folder);
    return workspace;
}

void workspace_close(Workspace *workspace) {
    if (!workspace)
        return;
    if (workspace->pipeline) {
        pipeline_finish(workspace->pipeline);
        pipeline_close(workspace->pipeline);
    }
    Arena last = workspace->arena;
    arena_free(&last);
}

void workspace_report_errors(const Workspace *workspace, Str name, Diags *diags) {
    Arena arena = {0};
    Diags *found = diags_create(&arena);
    Project project;
    if (project_open(&arena, &workspace->options, found, &project)) {
        Pipeline *pipeline = pipeline_open(&arena, &project, &(PipelineOptions){.dry = true, .is_long = true}, found);
        pipeline_request(pipeline, name);
        pipeline_finish(pipeline);
        pipeline_close(pipeline);
    }
    for (size_t i = 0; i < found->list.count; i++) {
        const Diagnostic *each = &found->list.items[i];
        if (each->severity == SEVERITY_ERROR && each->code != DIAG_DEPENDENCY_FAILED && each->code != DIAG_ORPHAN)
            diag_add_copy(diags, each);
    }
    arena_free(&arena);
}

// The workspace's own project remembers the folders as they were.
void workspace_cook(const Workspace *workspace, const StrVec *names, Diags *diags) {
    Arena arena = {0};
    Project project;
    Pipeline *pipeline = names->count && project_open(&arena, &workspace->options, diags, &project)
                             ? pipeline_open(&arena, &project, &(PipelineOptions){0}, diags)
                             : NULL;
    for (size_t i = 0; pipeline && i < names->count; i++)
        pipeline_request(pipeline, names->items[i]);
    if (pipeline) {
        pipeline_finish(pipeline);
        pipeline_close(pipeline);
    }
    arena_free(&arena);
}
