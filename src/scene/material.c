#include "scene/material.h"

#include "base/path.h"

#include <math.h>

Material scene_material(Str name) {
    return (Material){name, .values = {.base_color = {1, 1, 1, 1},
                                       .roughness = 1,
                                       .alpha_cutoff = 0.5F,
                                       .normal_scale = 1,
                                       .occlusion_strength = 1}};
}

Str material_name_by_colour(Arena *arena, const float *colour) {
    Buffer name = {.arena = arena};
    for (size_t i = 0; i < (colour[3] < 1 ? 4U : 3U); i++)
        buffer_format(&name, "%02lx", (unsigned long)lroundf(colour[i] * 255));
    return buffer_text(&name);
}

TextureUse scene_texture_use(Str input, TextureRole role, uint32_t texture) {
    return (TextureUse){input, .sampling = {.scale = {1, 1}}, .plain = {.texture = texture, .role = role}};
}

const TextureUse *material_map(const Material *material, TextureRole role) {
    for (size_t i = 0; i < material->textures.count; i++)
        if (material->textures.items[i].plain.role == role)
            return &material->textures.items[i];
    return NULL;
}

Str texture_file_name(Arena *arena, const Texture *texture) {
    return path_file_name(path_normalize(arena, texture->path.size ? texture->path : texture->absolute_path));
}
