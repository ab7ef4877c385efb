// Decodes a recipe's sources, and makes one image of the channels that it picks.
#pragma once

#include "texture/image.h"
#include "texture/recipe.h"

// False after an error.
bool channels_gather(const Bench *bench, const TextureRecipe *recipe, Image *image);
