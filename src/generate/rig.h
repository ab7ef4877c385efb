// A scene's skeleton and clips, as its manifests ask for them.
#pragma once

#include "generate/view.h"
#include "scene/rig.h"

// Without clips or aliases.
Rig rig_of_nodes(SceneView *view, const Steerings *steerings);
void rig_add_aliases(SceneView *view, Rig *rig);

// clips.c
void rig_add_clips(SceneView *view, const Manifest *manifest, Rig *rig);
// Checks all that does not depend on the scene.
void manifest_check_clip(Json settings, Diags *diags);
// As a manifest's "clips".
void rig_describe_clips(JsonWriter *writer, const SceneView *view, const Rig *rig);
