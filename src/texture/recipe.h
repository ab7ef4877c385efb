// What a texture is made from, and how. Zero is the default throughout.
#pragma once

#include <precast/components.h>
#include <precast/texture.h>

#include "base/str.h"

// What a platform's GPU can take. One that does not say gets BC, and any format that a rule names.
typedef enum TextureFamily { FAMILY_UNSAID, FAMILY_BC, FAMILY_ASTC, FAMILY_RAW } TextureFamily;

typedef enum FormatChoice { FORMAT_AUTOMATIC, FORMAT_SMALL, FORMAT_NAMED } FormatChoice;

typedef enum Effort { EFFORT_NORMAL, EFFORT_FAST, EFFORT_BEST } Effort;

// From the platform and the rules.
typedef struct TextureOptions {
    TextureFamily family;
    FormatChoice choice;
    pc_texture_format format; // If it is named.
    Effort effort;
    uint32_t max_side;
    float alpha_cutoff; // Over the recipe's, like the wrap.
    pc_wrap wrap;
    bool sets_wrap;
    bool has_no_mips;
    bool flips_green; // Of a normal map.
} TextureOptions;

typedef struct ImageSource {
    Str file; // For messages.
    Str bytes;
    Str name; // Also for messages, if it is only a part of that file.
} ImageSource;

typedef enum PickKind {
    PICK_SAME, // The channel that is being filled.
    PICK_RED,
    PICK_GREEN,
    PICK_BLUE,
    PICK_ALPHA,
    PICK_LUMINANCE,
    PICK_OPACITY, // Alpha, or luminance if the source is opaque throughout.
    PICK_CONSTANT
} PickKind;

// Where one channel comes from. Values are taken as the source stores them, from 0 to 1.
typedef struct ChannelPick {
    PickKind kind;
    uint32_t source;
    bool is_inverted;
    float constant;
} ChannelPick;

enum { RECIPE_MAX_SOURCES = 4 };

// Sources of different sizes are stretched to the largest width and height among them.
typedef struct TextureRecipe {
    pc_texture_usage usage;
    ImageSource sources[RECIPE_MAX_SOURCES]; // Only those that a channel picks are read.
    ChannelPick channels[4];
    float alpha_cutoff; // If not zero, every level has the same share of its pixels at or above it.
    pc_wrap wrap[2];    // What lies past the edges when it is filtered.
    TextureOptions options;
} TextureRecipe;
