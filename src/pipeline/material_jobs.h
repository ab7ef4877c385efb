// A scene's materials and textures, from importing to cooking.
#pragma once

#include "pipeline/views.h"

// Of the generating job: the image files that the scene's materials use, each ending with a zero.
#define PRODUCT_IMAGE_FILES STR("image-files")

// Makes a product of each embedded image, and leaves its digest in the scene.
void put_embedded_images(Run *run, Scene *scene);

// Cooks the job's subject, which is a "#texture/" part that `found` has the owner of.
void job_cook_scene_texture(JobReader *reader, const Found *found);
