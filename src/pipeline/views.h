// Scenes as generating sees them, put together from other jobs' products, the rules and the manifests.
#pragma once

#include "generate/view.h"
#include "pipeline/job_reader.h"
#include "script/script.h"

// The products of the importing job.
#define PRODUCT_OUTLINE STR("outline")
#define PRODUCT_CONTENT STR("content")

Views *job_views(JobReader *reader);

// Each blocks the job if the import failed. The content is not converted.
bool job_load_outline(Run *run, Str scene_name, Scene *scene, SceneKeys *keys);
bool job_load_content(Run *run, Str scene_name, Scene *scene);

// For a query: generates the scene's prefabs as a build would, but through `request`'s scripts if it has any.
bool query_generate(Reader *reader, Str scene_name, ScriptRequest request, Generated *generated);
// For a query: answers precast.load().
void query_serve(Reader *reader, Str scene_name);
