// What the settings say of textures: a rule's "texture", and a platform's "textures".
#pragma once

#include "base/hash.h"
#include "texture/recipe.h"
#include "json/json.h"

struct Settings;

typedef struct TextureRule TextureRule;

// Null if the rule says nothing of textures.
const TextureRule *texture_rule_read(Arena *arena, Json rule, Diags *diags);
TextureFamily texture_family_read(Json platform, Diags *diags);

// A rule is for a texture if it matches its name, or that of the image or scene that it is a part of.
TextureOptions texture_options(const struct Settings *settings, TextureFamily family, Str name);
Digest texture_options_digest(const struct Settings *settings, TextureFamily family, Str name);

// That of an image's bare name.
pc_texture_usage texture_usage(const struct Settings *settings, Str image_name);

// Whether the part is one of an image's, such as "texture/normal".
bool texture_part_usage(Str part, pc_texture_usage *usage);
