// The reader that jobs hand to importers and cookers. Each lookup becomes one of the job's inputs.
#pragma once

#include "pipeline/jobs.h"
#include "pipeline/parts.h"
#include "pipeline/plain_files.h"
#include "pipeline/table_products.h"
#include "prefab/identity/lineage.h"

// What a name stands for.
typedef struct Named {
    Found found;
    const Asset *asset; // Null if there is none.
    Str part;           // What follows the "#".
    bool has_bytes;
    bool is_on_demand; // Of a part.
} Named;

typedef struct SceneParts {
    Availability availability;
    Parts parts;
} SceneParts;

typedef struct ScenePast {
    bool has_renames;
    const Lineage *lineage; // Null until it is needed.
} ScenePast;

typedef struct JobReader {
    Reader reader;
    Run *run;
    PlainReader plain;
    // A job asks for the same things over and over, and must get the same answers.
    VEC(Found) files;
    StrMap file_indices;
    VEC(Named *) names;
    StrMap name_indices;
    size_t names_held_to_schemas; // A job may cook many files.
    VEC(Found) owners;
    StrMap owner_indices;
    VEC(SceneParts *) scenes;
    StrMap scene_indices;
    VEC(StoredTable *) tables;
    StrMap table_indices;
    VEC(ScenePast) pasts;
    StrMap past_indices;
    StrVec guid_names;
    IdMap guid_indices;
    bool *types_noted;
    bool has_listed_types;
    bool has_noted_space;
} JobReader;

JobReader *job_reader(Run *run);

// For a query: the scene of this name, or null after an error.
const Asset *job_reader_scene(Reader *reader, Str name, Diags *diags);

// job_names.c. The last two are members of the Reader.
Named *job_reader_name(JobReader *reader, Str name);
const SceneParts *job_reader_parts(JobReader *reader, Str scene_name);
StoredTable *job_reader_table(JobReader *reader, Str table_name);
const Lineage *job_reader_lineage(JobReader *reader, Str scene_name);
const KnownPath *job_find_path(Reader *base, Str scene, int kind, Str path, bool is_key);
Found job_find_owner(Reader *base, Str name);

// The asset that the job is about. If it is gone, the job is blocked: whoever still names it says so.
const Asset *job_subject(Run *run);

// document_jobs.c. Makes it the job's output, and has all that it needs built.
void job_put_cooked(JobReader *reader, Str name, Cooked cooked);
void job_cook_data_asset(JobReader *reader, Str name);
// table_jobs.c. `named` is the job's subject.
void job_cook_row(JobReader *reader, const Named *named);
