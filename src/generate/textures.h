// The textures that a scene's materials name: images of the project as they are, or parts that the scene makes.
#pragma once

#include "generate/view.h"
#include "scene/part_kinds.h"
#include "texture/recipe.h"

// In the order of Material's fields.
typedef enum MaterialMap {
    MAP_BASE_COLOR,
    MAP_METALLIC_ROUGHNESS,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_COUNT
} MaterialMap;

// Each is the start of two fields' names.
extern const char *const MAP_WORDS[MAP_COUNT];

enum { MAP_MAX_IMAGES = 2 };

// Where the bytes of a scene's image are. If they are embedded, all is empty.
typedef struct FoundImage {
    Str file;
    Str asset;               // If that file is an image asset.
    const Diagnostic *fault; // If there is no one image that can be read.
} FoundImage;

// A "#texture/" part.
typedef struct SceneTexture {
    Str key;
    TextureRecipe recipe;            // Without bytes or options.
    Digest embedded[MAP_MAX_IMAGES]; // By source. Zero for a file.
    Diagnostics faults;
} SceneTexture;

typedef struct MapChoice {
    Str asset; // Empty for none.
    const pc_sampling *sampling;
} MapChoice;

typedef struct SceneTextures {
    VEC(SceneTexture) parts;
    PartAliases aliases;
    MapChoice (*maps)[MAP_COUNT]; // By material.
    StrVec files;                 // All the images that were found outside the scene.
} SceneTextures;

const SceneTextures *view_textures(SceneView *view);

// Only what cooking needs.
Str scene_texture_save(Arena *arena, const SceneTexture *texture);
SceneTexture scene_texture_load(Arena *arena, Str bytes);
