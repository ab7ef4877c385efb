// A scene as bytes, to pass from one build job to the next.
//
// It is stored in sections, so that a change to one wakes only the jobs that read that one.
#pragma once

#include "scene/scene.h"

typedef enum SceneSection {
    SECTION_OUTLINE, // All but the numbers of meshes, skins, clips and images.
    SECTION_GEOMETRY,
    SECTION_MOTION, // Skins and tracks. It needs the outline.
    SECTION_COUNT
} SceneSection;

Str scene_save(Arena *arena, const Scene *scene, SceneSection section);
// Adds to a scene that starts as zero. The outline goes first, if it is wanted.
void scene_load(Arena *arena, Str bytes, SceneSection section, Scene *scene);
