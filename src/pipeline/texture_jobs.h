// Cooking a texture in a job, and the names of an image's textures.
#pragma once

#include "pipeline/job_reader.h"
#include "texture/recipe.h"

// Makes it the job's output, with the options that the settings give this name in place of the recipe's. `file` is for
// messages. A dry build only checks it.
void job_cook_texture(JobReader *reader, Str name, Str file, TextureRecipe recipe);

// The name of an image asset for one use: its bare name if the rules give that this usage, or else a part's.
Str job_texture_name(Run *run, Str image_name, pc_texture_usage usage);

// For the reader: fills in what is found of an image, or of a part of one.
void job_describe_image(Run *run, Named *named);
