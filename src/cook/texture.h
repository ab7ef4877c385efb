// Cooks images to a texture.
#pragma once

#include "base/crew.h"
#include "cook/cook.h"
#include "texture/recipe.h"

// The request needs no reader, and the crew may be null.
Cooked cook_texture(const CookRequest *request, const TextureRecipe *recipe, Crew *crew);

// Reports what cooking would, but filters and encodes nothing.
void cook_check_texture(const CookRequest *request, const TextureRecipe *recipe);

// A magenta and black checkerboard.
Cooked cook_placeholder_texture(const CookRequest *request);
