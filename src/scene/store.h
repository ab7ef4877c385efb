// A scene as bytes, to pass from one build job to the next.
//
// It is stored in two halves, so that new vertices do not wake the jobs that only read names and transforms.
#pragma once

#include "scene/scene.h"

// Nodes, materials, lights, cameras, properties, and of each mesh its name and slots.
Str scene_save_outline(Arena *arena, const Scene *scene);
void scene_load_outline(Arena *arena, Str bytes, Scene *scene);

// Vertices, skins, clips and textures. Load it into a scene that has its outline.
Str scene_save_content(Arena *arena, const Scene *scene);
void scene_load_content(Arena *arena, Str bytes, Scene *scene);
