// The jobs that tie importers, generators and cookers to the build engine. A job's subject is an asset's name.
//
//   scene:  import -> identify -> generate -> prefabs, meshes, materials      *.prefab.json:  prefab
//                                                                             *.asset.json:   data type, data
//   another engine's file:  the same as a scene, but translate gives its prefab or data
//   table:  sheet -> table, and data for each row that is referred to
#pragma once

#include "build/run.h"
#include "cook/cook.h"
#include "pipeline/libraries.h"
#include "pipeline/pipeline.h"

typedef enum JobKindId {
    JOB_TYPES,
    JOB_PROJECT,
    JOB_IMAGE_INDEX,
    JOB_GUIDS,
    JOB_FOLDER_GUIDS,
    JOB_SCHEMA, // By its path.
    JOB_FOLDER, // The subjects of those that follow are assets.
    JOB_CONVERT,
    JOB_IMPORT,
    JOB_DATA_TYPE,
    JOB_IDENTIFY,
    JOB_GENERATE,
    JOB_SHEET,
    JOB_TRANSLATE,
    JOB_MESHES,
    JOB_OUTLINES,
    JOB_SHAPE,
    JOB_MATERIALS,
    JOB_ANIMATION,
    JOB_BINDING,
    JOB_PREFAB,
    JOB_DATA,
    JOB_TABLE,
    JOB_TEXTURE,
    JOB_COPY,
    JOB_TOOL,
    JOB_VALIDATE,
    JOB_REQUEST,
    JOB_EXTRA,
    JOB_QUERY,
    JOB_KIND_COUNT
} JobKindId;

typedef enum FactTopic {
    FACT_TYPE_SOURCES,
    FACT_TYPES_ARE_SOUND,
    FACT_TYPE,       // By name.
    FACT_TYPE_NAMES, // With their fields'.
    FACT_ASSET,      // By name: which file it is.
    FACT_IMPORT_OPTIONS,
    FACT_IDENTITY, // By a scene's name: whether it has a record.
    FACT_PREFAB_RULES,
    FACT_STRICT, // Only jobs that met a missing asset depend on it.
    FACT_SPACE,
    FACT_IMAGE_FOLDERS,
    FACT_REACH,           // The folders that scenes may name files in.
    FACT_LIBRARY,         // By a module's name: which build of its library there is.
    FACT_SCENE_RULES,     // By a scene's name: the manifests and import options that rules give it.
    FACT_SCRIPTS,         // By a scene's name; or without one, what O3DE's scripts are told.
    FACT_TEXTURE_USAGE,   // By an image's name.
    FACT_TEXTURE_OPTIONS, // By a texture's.
    FACT_TABLE_RULES,     // By an asset's name, like the next.
    FACT_TRANSLATE_RULES,
    FACT_MESH_OPTIONS,
    FACT_HULL_POINTS,
    FACT_HAS_SCHEMAS,
    FACT_SCHEMAS,
    FACT_TOOL_RULES,
    FACT_TOOLS,      // Changes whenever any asset's tool rules do, unless the settings have.
    FACT_WANTED,     // What a full build makes.
    FACT_EXTRAS,     // What it makes besides, for a watcher's clients.
    FACT_FOLDER,     // By a NameFolder's key.
    FACT_NEIGHBOURS, // By the same: only the names of its cooked assets, which other checkouts have too.
    FACT_SUBFOLDERS, // The same: which folders on the disk make those right below it.
    FACT_ASSET_LIST, // By glob.
    FACT_PATH_KIND,
    FACT_PATH_LISTING,
    FACT_PATH_SPELLINGS, // By a path: those in its folder that differ from it only in case, or not at all.
    FACT_TOPIC_COUNT
} FactTopic;

struct Pipeline {
    Arena *arena;
    const Project *project;
    Diags *diags;
    Build *build;
    FileLock lock;
    bool dry;
    bool locked;
    bool strict;
    bool keeps_to_roots;
    bool types_are_sound;
    bool may_run_scripts; // They may ask for meshes, even in a dry build.
    ScriptPool *scripts;
    struct SharedParts *shared_parts;
    TypeSet types;
    Str type_sources; // What they were loaded from.
    bool is_worker;
    struct Cluster *cluster;
    Digest keyless_facts[FACT_TOPIC_COUNT];
    LibraryVersions libraries;
    StrVec extras;
    Query *query;
    Review *review;
    Shelf *caches[CACHE_TIER_COUNT];
    StrMap only; // The assets that were asked for, if their needs are not wanted.
};

static inline const Pipeline *pipeline_of(const Run *run) {
    return run->user;
}

// The job that cooks a whole asset.
static inline JobKindId job_for_asset(const Asset *asset) {
    static const JobKindId kinds[] = {
        [ASSET_SCENE] = JOB_PREFAB, [ASSET_PREFAB] = JOB_PREFAB, [ASSET_DATA] = JOB_DATA,    [ASSET_TABLE] = JOB_TABLE,
        [ASSET_COPIED] = JOB_COPY,  [ASSET_MADE] = JOB_TOOL,     [ASSET_IMAGE] = JOB_TEXTURE};
    return asset_is_data(asset) ? JOB_DATA : kinds[asset->kind];
}

// pipeline.c
const JobKind *job_kind_of(JobName job);
Str pipeline_version(void);
// The asset that a job is about, or a part of. Null if there is none.
const Asset *asset_of_subject(const Project *project, Str subject);

// facts.c. The first is for before the types are read and the second for after.
Facts facts_note_settings(Pipeline *pipeline);
void facts_note_types(Pipeline *pipeline);

// folder_jobs.c
void job_project(Run *run);
void job_folder(Run *run);

// guids.c
void job_folder_guids(Run *run);
void job_guids(Run *run);

// type_jobs.c
void job_types(Run *run);
// From another build's type sources, or if those are empty, from what the job gathers.
void types_bring(Pipeline *pipeline, Str bytes);
// Otherwise it blocks the job.
bool job_has_types(Run *run);

// scene_jobs.c
void job_import(Run *run);
// What that job does, without its products. False after an error.
bool job_read_scene(Run *run, const Asset *asset, Diags *diags, Scene *scene);
void job_generate(Run *run);

// translate_jobs.c
void job_translate(Run *run);
Str job_translated_type(Run *run);

// mesh_jobs.c
void job_meshes(Run *run);

// shape_jobs.c
void job_outlines(Run *run);
void job_shape(Run *run);

// image_search.c
void job_image_index(Run *run);

// material_jobs.c
void job_materials(Run *run);

// texture_jobs.c
void job_texture(Run *run);

// animation_jobs.c
void job_animation(Run *run);
void job_binding(Run *run);

// identities.c
void job_identify(Run *run);

// document_jobs.c
void job_data_type(Run *run);
void job_prefab(Run *run);
void job_data(Run *run);
void job_request(Run *run);
void job_extra(Run *run);
void job_query(Run *run);
Str cooked_file_name(Arena *arena, Str asset_name);
