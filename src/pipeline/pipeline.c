#include "pipeline/jobs.h"

#include "base/embedded.h"
#include "base/path.h"
#include "pipeline/identities.h"

// A digest of Precast's own sources, so that no result of another version is ever taken for current.
EMBEDDED_FILE(source_digest_txt);

static const JobKind kinds[JOB_KIND_COUNT] = {
    [JOB_TYPES] = {job_types, .rank = 0},
    [JOB_CONVERT] = {job_convert, .rank = 0},
    [JOB_IMPORT] = {job_import, .rank = 1},
    [JOB_DATA_TYPE] = {job_data_type, .rank = 0},
    [JOB_IDENTIFY] = {job_identify, .rank = 2, .is_minor = true},
    [JOB_GENERATE] = {job_generate, .rank = 3},
    [JOB_SHEET] = {job_sheet, .rank = 3},
    [JOB_MESHES] = {job_meshes, .rank = 4},
    [JOB_MATERIALS] = {job_materials, .rank = 4},
    [JOB_PREFAB] = {job_prefab, .rank = 4},
    [JOB_DATA] = {job_data, .rank = 4},
    [JOB_TABLE] = {job_table, .rank = 4},
    [JOB_COPY] = {job_copy, .rank = 0},
    [JOB_TOOL] = {job_tool, .rank = 0},
    [JOB_REQUEST] = {job_request, .rank = 5, .is_transient = true},
    [JOB_QUERY] = {job_query, .rank = 5, .is_transient = true},
};

// A dry build makes no lock file, and goes on without one that it may not open.
static bool lock_project(Pipeline *pipeline, const PipelineOptions *options) {
    const Project *project = pipeline->project;
    Str name = path_join(pipeline->arena, project->state_folder, STR("lock"));
    Str path = path_join(pipeline->arena, project->root, name);
    FileInfo info;
    if (options->is_for_scripts || (options->dry && project->fs->stat(project->fs, path, &info) != 0))
        return true;
    int error = os_lock(path, false, &pipeline->lock);
    if (!error && !pipeline->lock.held) {
        if (options->on_wait)
            options->on_wait();
        error = os_lock(path, true, &pipeline->lock);
    }
    if (!error || options->dry)
        return true;
    diag_unwritable(pipeline->diags, name, os_error_text(error));
    diag_note(pipeline->diags, "fix: a build needs to write .precast/ and cooked/; \"precast check\" needs neither");
    return false;
}

Pipeline *pipeline_open(Arena *arena, const Project *project, const PipelineOptions *options, Diags *diags) {
    Pipeline *pipeline = ARENA_NEW(arena, Pipeline);
    *pipeline = (Pipeline){arena, project, diags, .dry = options->dry, .locked = options->locked};
    if (!lock_project(pipeline, options))
        return NULL;
    pipeline->may_run_scripts = options->is_for_scripts;
    for (size_t i = 0; i < project->settings.rules.count; i++)
        pipeline->may_run_scripts |= project->settings.rules.items[i].scripts.count > 0;
    pipeline->scripts = script_pool_create(arena, project->root);
    facts_note_settings(pipeline);
    BuildSetup setup = {.fs = project->fs,
                        .root = project->root,
                        .state_folder = project->state_folder,
                        .output_folder = project->output_folder,
                        .version = EMBEDDED(source_digest_txt),
                        .kinds = kinds,
                        .kind_count = JOB_KIND_COUNT,
                        .fact = facts_digest,
                        .user = pipeline,
                        .progress = options->progress,
                        .threads = options->threads,
                        .dry = options->dry};
    pipeline->build = build_open(arena, &setup);
    const Job *types = build_request(pipeline->build, (JobName){JOB_TYPES, STR("types")});
    build_run(pipeline->build);
    types_load_from_job(pipeline, types);
    facts_note_types(pipeline);
    return pipeline;
}

const TypeSet *pipeline_types(const Pipeline *pipeline) {
    return pipeline->types_are_sound ? &pipeline->types : NULL;
}

static void request_asset(Pipeline *pipeline, const Asset *asset) {
    build_request(pipeline->build, (JobName){job_for_asset(asset), asset->name});
    if (asset->kind == ASSET_SCENE) {
        // With these in the queue, a thread that waits for one scene can work on the next.
        build_request(pipeline->build, (JobName){JOB_GENERATE, asset->name});
        build_request(pipeline->build, (JobName){JOB_MESHES, asset->name});
        build_request(pipeline->build, (JobName){JOB_MATERIALS, asset->name});
    }
}

static void warn_of_idle_roots(const Pipeline *pipeline) {
    const Project *project = pipeline->project;
    for (size_t i = 0; i < project->settings.roots.count; i++) {
        const Pattern *root = &project->settings.roots.items[i];
        bool matches = false;
        for (size_t k = 0; k < project->assets.list.count && !matches; k++)
            matches = project->assets.list.items[k].kind != ASSET_FILE &&
                      glob_matches(root->glob, project->assets.list.items[k].name);
        if (matches)
            continue;
        diag_report(pipeline->diags, DIAG_NO_MATCH, root->place, "no asset matches this root");
        diag_note(pipeline->diags, "fix: an asset's name is its path below an asset folder, and case counts");
    }
}

void pipeline_request_everything(Pipeline *pipeline) {
    const Project *project = pipeline->project;
    bool wants_all = pipeline->dry || !project->settings.lists_roots;
    pipeline->wants_everything = true;
    warn_of_idle_roots(pipeline);
    for (size_t i = 0; i < project->assets.list.count; i++) {
        const Asset *asset = &project->assets.list.items[i];
        if (asset_is_cooked(asset) && (wants_all || patterns_match(&project->settings.roots, asset->name)))
            request_asset(pipeline, asset);
    }
}

void pipeline_request(Pipeline *pipeline, Str name) {
    build_request(pipeline->build, (JobName){JOB_REQUEST, name});
}

void pipeline_ask(Pipeline *pipeline, Query *query) {
    pipeline->query = query;
    build_request(pipeline->build, (JobName){.kind = JOB_QUERY});
}

BuildCounts pipeline_finish(Pipeline *pipeline) {
    build_run(pipeline->build);
    script_pool_destroy(pipeline->scripts);
    BuildCounts counts = build_report(pipeline->build, pipeline->diags);
    identities_save(pipeline);
    build_close(pipeline->build, pipeline->wants_everything, pipeline->diags);
    return counts;
}

void pipeline_close(Pipeline *pipeline) {
    os_unlock(&pipeline->lock);
}
