// A scene as bytes, to pass from one build job to the next.
//
// It is stored in sections, so that a change to one wakes only the jobs that read that one.
#pragma once

#include "scene/scene.h"

typedef enum SceneSection {
    SECTION_OUTLINE, // All but the next two, and the bytes of images. Of each mesh it has the name and slots.
    SECTION_GEOMETRY,
    SECTION_MOTION, // Skins and clips.
    SECTION_COUNT
} SceneSection;

Str scene_save(Arena *arena, const Scene *scene, SceneSection section);
// Adds to a scene that starts as zero. The outline goes first, if it is wanted.
void scene_load(Arena *arena, Str bytes, SceneSection section, Scene *scene);
