// The formats that textures are cooked to, and which of them suits an image.
#pragma once

#include "runtime/texture_format.h"
#include "texture/image.h"
#include "texture/recipe.h"

typedef struct FormatTraits {
    const char *name;
    TextureFamily family;
    ImageDepth depth; // Of the pixels that it is encoded from.
    uint32_t channel_count;
} FormatTraits;

extern const FormatTraits TEXTURE_FORMATS[PCF_TEXTURE_FORMAT_COUNT];
// By pc_texture_usage. It ends with a null.
extern const char *const TEXTURE_USAGES[];

// What a texture will be, before any of it is made.
typedef struct TexturePlan {
    pc_texture_format format;
    pc_texture_usage usage;
    bool is_srgb;
    bool has_alpha;
    uint32_t width;
    uint32_t height;
    uint32_t level_count;
} TexturePlan;

// Warns of what it has to change. False after an error.
bool texture_plan(const Bench *bench, const TextureRecipe *recipe, const Image *image, TexturePlan *plan);
