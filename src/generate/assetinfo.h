// A scene's O3DE manifest, as layers between the rules' and the one beside the scene.
//
// Its mesh groups are there for whoever opens the scene. Its prefabs and its warnings wait until the scene is
// generated, since they may open other scenes, and a script may replace the whole manifest first.
#pragma once

#include "generate/generate.h"

// The view must be prepared. False after an error.
bool assetinfo_open(SceneView *view);
// Does nothing the second time.
void assetinfo_complete(SceneView *view);
// After an error, which goes to `diags`, the manifest stays as it was.
void assetinfo_replace(SceneView *view, Json json, Diags *diags);

// What a translation's `read_groups` gives. Empty if there is nothing to say.
Str generation_describe_groups(Generation *generation);
