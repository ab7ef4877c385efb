// Scenes as generating sees them, put together from other jobs' products, the rules and the manifests.
#pragma once

#include "generate/view.h"
#include "pipeline/job_reader.h"
#include "scene/store.h"
#include "script/script.h"

// The importing job has a product for each.
Str product_of_section(SceneSection section);

// Of the generating job: what a translation's `read_groups` gives.
#define PRODUCT_GROUPS STR("groups")

Views *job_views(JobReader *reader);
const TranslateRules *job_translate_rules(Run *run, Str name);

// Each blocks the job if that product's job failed. What they load is not converted.
bool job_read_or_block(Run *run, JobKindId kind, Str scene_name, Str product, Str *bytes);
bool job_load_section(Run *run, Str scene_name, SceneSection section, Scene *scene);

// What the generating job leaves for the jobs that cook each kind of part.
void put_mesh_parts(Run *run, const Generation *generation, Parts *parts);
void put_animation_parts(Run *run, const Generation *generation, Parts *parts);
void put_material_parts(Run *run, const Generation *generation, Parts *parts);

// For a query: generates the scene's prefabs as a build would, but through `request`'s scripts if it has any.
bool query_generate(Reader *reader, Str scene_name, ScriptRequest request, Generated *generated);
// For a query: answers precast.load().
void query_serve(Reader *reader, Str scene_name);
