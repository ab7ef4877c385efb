// A scene's materials, and the images that they use.
#pragma once

#include <precast/components.h>

#include "base/hash.h"
#include "scene/property.h"

typedef struct Texture {
    Str name;
    Str path;          // Relative to the scene, as the file gives it.
    Str absolute_path; // On the artist's computer.
    Str asset;         // The image's name in the project, if the file says that and no path.
    Str bytes;         // If embedded. They are not stored with the scene.
    Digest digest;     // Of those, once it is stored. Zero if there are none.
    Str unread_format; // Theirs, if it is one that cannot be decoded.
    bool is_copy;      // They are known to be those of the file at `path`.
} Texture;

typedef enum TextureRole {
    TEXTURE_OTHER, // Material cannot hold it.
    TEXTURE_BASE_COLOR,
    TEXTURE_METALLIC_ROUGHNESS,
    TEXTURE_METALLIC,
    TEXTURE_ROUGHNESS,
    TEXTURE_NORMAL,
    TEXTURE_OCCLUSION,
    TEXTURE_EMISSIVE,
    TEXTURE_OPACITY,
    TEXTURE_ROLE_COUNT
} TextureRole;

// Where a map of one number has it. The usual place is grey, but for opacity it is alpha if the image has that.
typedef enum TextureChannel { CHANNEL_USUAL, CHANNEL_GREY, CHANNEL_ALPHA, CHANNEL_RED } TextureChannel;

typedef struct TextureUse {
    Str input;       // The material's input, in the source's words.
    Str uv_set_name; // Until the reader has found its number.
    pc_sampling sampling;
    struct {
        uint32_t texture;
        TextureRole role;
        TextureChannel channel;
        bool holds_normals; // Although the input may take heights.
        bool is_inverted;   // Of normals, only green.
    } plain;
} TextureUse;

typedef struct Material {
    Str name;
    pc_material values;       // Without its maps.
    VEC(TextureUse) textures; // At most one has each role.
    Properties properties;
} Material;

Material scene_material(Str name);
// For one that has no other: its base colour in hex, such as "ff8000", with alpha unless that is 1.
Str material_name_by_colour(Arena *arena, const float *colour);
TextureUse scene_texture_use(Str input, TextureRole role, uint32_t texture);
// Null if it has none.
const TextureUse *material_map(const Material *material, TextureRole role);

// The last step of its path. Empty if it has none.
Str texture_file_name(Arena *arena, const Texture *texture);
