// Finds the files of the images that a scene names.
//
// A scene's paths are those of the artist's computer, so they are only a hint. Nothing is looked at but the project,
// its asset folders and its "image_folders".
#pragma once

#include "generate/textures.h"
#include "pipeline/job_reader.h"

void image_search(JobReader *reader, const SceneView *view, const Texture *image, FoundImage *found);

// Whether a search for an image of this file's name would come upon it there. Both paths are from the project's folder.
bool image_is_in_reach(Arena *arena, const Patterns *image_folders, Str scene_file, Str image_file);
