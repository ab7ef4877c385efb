// Which jobs go to a cluster, and what should be done before each.
#include "base/path.h"
#include "pipeline/cluster.h"

// A smaller source is cooked in less time than a worker takes to start.
enum { LARGE_FILE = 1 << 20 };

static const JobKindId remote_kinds[] = {JOB_CONVERT, JOB_IMPORT,  JOB_GENERATE, JOB_MESHES,
                                         JOB_PREFAB,  JOB_TEXTURE, JOB_TOOL};

JobKindId cluster_kind_called(Str name) {
    for (size_t i = 0; i < COUNT_OF(remote_kinds); i++)
        if (str_is(name, job_kind_of((JobName){.kind = remote_kinds[i]})->name))
            return remote_kinds[i];
    return JOB_KIND_COUNT;
}

static bool is_converted(const Project *project, Str scene) {
    return tool_use_for(&project->settings, scene) == TOOL_CONVERT;
}

bool cluster_can_run(const Project *project, JobName job) {
    if (cluster_kind_called(str_from(job_kind_of(job)->name)) == JOB_KIND_COUNT)
        return false;
    const Asset *asset = asset_of_subject(project, job.subject);
    if (job.kind == JOB_TEXTURE)
        return asset && asset_is_cooked(asset) && (asset->kind == ASSET_IMAGE || asset->kind == ASSET_SCENE);
    AssetKind kind = job.kind == JOB_PREFAB ? ASSET_PREFAB : job.kind == JOB_TOOL ? ASSET_MADE : ASSET_SCENE;
    return asset && asset_is_cooked(asset) && str_equal(asset->name, job.subject) && asset->kind == kind &&
           (job.kind != JOB_CONVERT || is_converted(project, asset->name));
}

typedef struct Search {
    Arena *arena;
    const Project *project;
    StrMap seen;
    StrVec prefab_files;
    JobNames *needs;
} Search;

static void follow_name(Search *search, Str name) {
    uint32_t next = (uint32_t)search->seen.count;
    if (str_find(name, '.') == NOT_FOUND || str_map_add(search->arena, &search->seen, name, next) != next)
        return;
    const Asset *asset = asset_of_subject(search->project, name);
    if (asset && asset_is_cooked(asset) && asset->kind == ASSET_SCENE)
        VEC_PUSH(search->arena, search->needs, (JobName){JOB_GENERATE, asset->name});
    else if (asset && asset->kind == ASSET_PREFAB)
        VEC_PUSH(search->arena, &search->prefab_files, asset->file);
}

static void follow_strings(Search *search, Json value) {
    follow_name(search, json_string(value));
    JSON_EACH (item, value)
        follow_strings(search, item);
}

// Otherwise the prefab's worker would import them all, one after another. Only resolving could tell which are really
// read, so any text that names one counts.
static void find_scenes(Arena *arena, const Project *project, Str prefab, JobNames *needs) {
    Search search = {arena, project, .needs = needs};
    follow_name(&search, prefab);
    for (size_t i = 0; i < search.prefab_files.count; i++) {
        Str file = search.prefab_files.items[i];
        Str bytes;
        if (project->fs->read(project->fs, arena, path_join(arena, project->root, file), &bytes) == 0)
            follow_strings(&search, json_parse(arena, file, bytes, (JsonOptions){0}, NULL));
    }
}

static bool is_large(Arena *arena, const Project *project, Str name) {
    FileInfo info;
    Str path = path_join(arena, project->root, asset_of_subject(project, name)->file);
    return project->fs->stat(project->fs, path, &info) == 0 && info.stamp.size >= LARGE_FILE;
}

bool cluster_job_is_slight(Arena *arena, const Project *project, JobName job) {
    bool starts_program = tool_use_for(&project->settings, job.subject) != TOOL_NONE ||
                          (job.kind == JOB_GENERATE && settings_scripts(&project->settings, job.subject).scripts.count);
    // A .gltf has its meshes in other files, and a small file can hold many pixels.
    bool hides_size = job.kind == JOB_TEXTURE || str_ends_with_folded(job.subject, ".gltf");
    return !starts_program && !hides_size && !is_large(arena, project, job.subject);
}

bool cluster_should_run(Arena *arena, const Project *project, JobName job, JobNames *needs) {
    if (!cluster_can_run(project, job) || (job.kind == JOB_PREFAB && !is_large(arena, project, job.subject)))
        return false;
    if (job.kind == JOB_PREFAB)
        find_scenes(arena, project, job.subject, needs);
    else if (job.kind == JOB_MESHES)
        VEC_PUSH(arena, needs, (JobName){JOB_GENERATE, job.subject});
    else if (job.kind == JOB_TEXTURE && asset_of_subject(project, job.subject)->kind == ASSET_SCENE)
        VEC_PUSH(arena, needs, (JobName){JOB_GENERATE, asset_of_subject(project, job.subject)->name});
    else if (job.kind == JOB_GENERATE)
        VEC_PUSH(arena, needs, (JobName){JOB_IDENTIFY, job.subject});
    else if (job.kind == JOB_IMPORT && is_converted(project, job.subject))
        VEC_PUSH(arena, needs, (JobName){JOB_CONVERT, job.subject});
    return true;
}
