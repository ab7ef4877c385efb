// A cooked texture as a file that other programs open.
#pragma once

#include <precast/texture.h>

#include "base/diag.h"
#include "texture/recipe.h"

// Its top level, decoded, in eight bits. A normal map gets its Z back, and HDR is clipped. Empty after an error.
Str texture_as_png(Arena *arena, Diags *diags, Str name, const pc_texture_view *texture);

// The channels that a recipe picks, in eight bits, before any filtering. Empty after an error.
Str recipe_as_png(Arena *arena, Diags *diags, Str file, const TextureRecipe *recipe);

static inline Str texture_as_ktx2(const pc_texture_view *texture) {
    return (Str){texture->ktx2, texture->ktx2_size};
}
