// An O3DE project, gem or engine as it stands: its asset roots, and the scripts that it gives a scene.
#pragma once

#include "pipeline/views.h"

// By its absolute path.
bool o3de_is_project_or_gem(Arena *arena, FileSystem *fs, Str folder);

// If the folder is one of those, fills in what the settings leave open.
void o3de_project_adopt(Arena *arena, Project *project);

// Sets the view's `assetinfo`, from the file beside the scene if there is one.
void o3de_read_assetinfo(JobReader *reader, SceneView *view);
// Puts the project's default scripts and the manifest's own before those that the request has.
void o3de_add_scripts(JobReader *reader, const SceneView *view, ScriptRequest *request);
ScriptSetting o3de_script_setting(Arena *arena, const Project *project);
