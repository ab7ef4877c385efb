#include "pipeline/jobs.h"

#include "base/embedded.h"
#include "base/path.h"
#include "pipeline/caches.h"
#include "pipeline/cluster.h"
#include "pipeline/identities.h"
#include "pipeline/job_reader.h"
#include "pipeline/packages.h"
#include "pipeline/schemas.h"
#include "pipeline/shared_parts.h"

// A digest of Precast's own sources, so that no result of another version is ever taken for current.
EMBEDDED_FILE(source_digest_txt);

static const JobKind kinds[JOB_KIND_COUNT] = {
    [JOB_TYPES] = {"types", job_types, .rank = 0},
    [JOB_PROJECT] = {"project", job_project, .rank = 0, .is_minor = true},
    [JOB_IMAGE_INDEX] = {"image-index", job_image_index, .rank = 0, .is_minor = true},
    [JOB_GUIDS] = {"guids", job_guids, .rank = 1, .is_minor = true},
    [JOB_FOLDER_GUIDS] = {"folder-guids", job_folder_guids, .rank = 0, .is_minor = true},
    [JOB_SCHEMA] = {"schema", job_schema, .rank = 0, .is_minor = true},
    [JOB_FOLDER] = {"folder", job_folder, .rank = 0, .is_minor = true},
    [JOB_CONVERT] = {"convert", job_convert, .rank = 0},
    [JOB_IMPORT] = {"import", job_import, .rank = 2},
    [JOB_DATA_TYPE] = {"data-type", job_data_type, .rank = 3},
    [JOB_IDENTIFY] = {"identify", job_identify, .rank = 3, .is_minor = true},
    [JOB_GENERATE] = {"generate", job_generate, .rank = 4},
    [JOB_SHEET] = {"sheet", job_sheet, .rank = 4},
    [JOB_TRANSLATE] = {"translate", job_translate, .rank = 5},
    [JOB_MESHES] = {"meshes", job_meshes, .rank = 6},
    [JOB_OUTLINES] = {"outlines", job_outlines, .rank = 6},
    [JOB_SHAPE] = {"shape", job_shape, .rank = 7},
    [JOB_MATERIALS] = {"materials", job_materials, .rank = 6},
    [JOB_ANIMATION] = {"animation", job_animation, .rank = 6},
    [JOB_BINDING] = {"binding", job_binding, .rank = 7},
    [JOB_PREFAB] = {"prefab", job_prefab, .rank = 6},
    [JOB_DATA] = {"data", job_data, .rank = 6},
    [JOB_TABLE] = {"table", job_table, .rank = 6},
    [JOB_TEXTURE] = {"texture", job_texture, .rank = 6},
    [JOB_COPY] = {"copy", job_copy, .rank = 0},
    [JOB_TOOL] = {"run", job_tool, .rank = 0},
    [JOB_VALIDATE] = {"validate", job_validate, .rank = 2},
    [JOB_REQUEST] = {"request", job_request, .rank = 7, .is_transient = true},
    [JOB_EXTRA] = {"extra", job_extra, .rank = 7, .is_minor = true},
    [JOB_QUERY] = {"query", job_query, .rank = 7, .is_transient = true},
};

const JobKind *job_kind_of(JobName job) {
    return &kinds[job.kind];
}

Str pipeline_version(void) {
    return EMBEDDED(source_digest_txt);
}

// A file's own name may have a "#" in it, so each is tried in turn.
const Asset *asset_of_subject(const Project *project, Str subject) {
    const Asset *asset = NULL;
    for (size_t end = 1; end <= subject.size && !asset; end++)
        if (end == subject.size || subject.data[end] == '#')
            asset = assets_find(&project->assets, str_prefix(subject, end));
    return asset;
}

static Str main_file(void *user, JobName job) {
    const Project *project = ((const Pipeline *)user)->project;
    const StrVec *types = project->headers.headers.count ? &project->headers.headers : &project->settings.type_files;
    if (job.kind == JOB_TYPES)
        return types->count ? types->items[0] : (Str){0};
    const Asset *asset = asset_of_subject(project, job.subject);
    return asset ? asset->file : (Str){0};
}

static bool is_of_requested_asset(void *user, JobName job) {
    const Pipeline *pipeline = user;
    const Asset *asset = asset_of_subject(pipeline->project, job.subject);
    return asset && str_map_get(&pipeline->only, asset->name) != NO_INDEX;
}

Str pipeline_lock_path(Arena *arena, const Project *project) {
    return path_join(arena, path_join(arena, project->root, project->state_folder), STR("lock"));
}

// A dry build makes no lock file, and goes on without one that it may not open.
static bool lock_project(Pipeline *pipeline, const PipelineOptions *options) {
    const Project *project = pipeline->project;
    Str path = pipeline_lock_path(pipeline->arena, project);
    FileInfo info;
    if (options->is_for_scripts || options->is_long ||
        (options->dry && project->fs->stat(project->fs, path, &info) != 0))
        return true;
    int error = os_lock(path, false, &pipeline->lock);
    if (!error && !pipeline->lock.held) {
        if (options->on_wait)
            options->on_wait();
        error = os_lock(path, true, &pipeline->lock);
    }
    if (!error || options->dry)
        return true;
    diag_unwritable(pipeline->diags, path_relative(pipeline->arena, project->root, path), os_error_text(error));
    diag_note(pipeline->diags, "fix: a build needs to write .precast/ and cooked/; \"precast check\" needs neither");
    return false;
}

Pipeline *pipeline_open(Arena *arena, const Project *project, const PipelineOptions *options, Diags *diags) {
    Pipeline *pipeline = ARENA_NEW(arena, Pipeline);
    *pipeline =
        (Pipeline){arena, project, diags, .dry = options->dry, .locked = options->locked, .strict = options->strict};
    if (!lock_project(pipeline, options))
        return NULL;
    pipeline->may_run_scripts = options->is_for_scripts;
    for (size_t i = 0; i < project->settings.rules.count; i++)
        pipeline->may_run_scripts |= project->settings.rules.items[i].scripts.count > 0;
    pipeline->scripts = script_pool_create(arena, project->root);
    pipeline->shared_parts = shared_parts_create(arena);
    pipeline->keeps_to_roots = !options->dry && project->settings.lists_roots;
    pipeline->extras = options->extras;
    caches_open(arena, project, options, pipeline->caches);
    pipeline->is_worker = options->is_worker;
    pipeline->cluster = cluster_open(pipeline, options->cluster);
    BuildSetup setup = {.fs = project->fs,
                        .root = project->root,
                        .state_folder = project->state_folder,
                        .output_folder = project->output_folder,
                        .version = pipeline_version(),
                        .kinds = kinds,
                        .kind_count = JOB_KIND_COUNT,
                        .looks = project->looks,
                        .facts = facts_note_settings(pipeline),
                        .main_file = main_file,
                        .wants_follow_up = options->only ? is_of_requested_asset : NULL,
                        .caches = {pipeline->caches[CACHE_LOCAL], pipeline->caches[CACHE_TEAM]},
                        .delegate = cluster_delegate(pipeline->cluster),
                        .graph = options->graph,
                        .changed = options->changed,
                        .verifies = options->verifies,
                        .user = pipeline,
                        .progress = options->progress,
                        .threads = options->threads,
                        .dry = options->dry};
    pipeline->build = build_open(arena, &setup);
    types_bring(pipeline, options->type_sources);
    facts_note_types(pipeline);
    return pipeline;
}

const TypeSet *pipeline_types(const Pipeline *pipeline) {
    return pipeline->types_are_sound ? &pipeline->types : NULL;
}

void pipeline_request_everything(Pipeline *pipeline) {
    build_request_everything(pipeline->build, (JobName){.kind = JOB_PROJECT});
}

void pipeline_request(Pipeline *pipeline, Str name) {
    const Asset *asset = asset_of_subject(pipeline->project, path_normalize(pipeline->arena, name));
    if (asset)
        str_map_add(pipeline->arena, &pipeline->only, asset->name, 0);
    build_request(pipeline->build, (JobName){JOB_REQUEST, name});
}

void pipeline_request_or_validate(Pipeline *pipeline, Str name) {
    const Asset *asset = assets_find(&pipeline->project->assets, name);
    if (asset && asset->kind == ASSET_FILE && !asset->is_ambiguous && str_equal(asset->name, name) &&
        has_schemas(&pipeline->project->settings, name))
        build_request(pipeline->build, (JobName){JOB_VALIDATE, name});
    else
        pipeline_request(pipeline, name);
}

void pipeline_ask(Pipeline *pipeline, Query *query) {
    pipeline->query = query;
    build_request(pipeline->build, (JobName){.kind = JOB_QUERY});
}

Reader *pipeline_reader(Pipeline *pipeline) {
    return &job_reader(build_hold_run(pipeline->build, JOB_QUERY, pipeline->arena))->reader;
}

void pipeline_review(Pipeline *pipeline, Review *review) {
    pipeline->review = review;
}

BuildCounts pipeline_finish(Pipeline *pipeline) {
    build_run(pipeline->build);
    script_pool_destroy(pipeline->scripts);
    BuildCounts counts = build_finish(pipeline->build, pipeline->diags);
    cluster_close(pipeline->cluster, pipeline->diags);
    if (!pipeline->is_worker)
        identities_save(pipeline);
    if (!pipeline->dry)
        packages_save(pipeline->project->fs);
    if (pipeline->review)
        pipeline->review->read(pipeline->review, pipeline->build);
    build_close(pipeline->build, pipeline->diags);
    for (size_t i = 0; i < CACHE_TIER_COUNT; i++)
        shelf_close(pipeline->caches[i], pipeline->diags);
    return counts;
}

void pipeline_close(Pipeline *pipeline) {
    os_unlock(&pipeline->lock);
}
