// Materials, and the images that they use.
#include "import/gltf/gltf.h"

#include <float.h>

static uint32_t add_image(Gltf *gltf, uint32_t index) {
    if (gltf->images.made[index] != NO_INDEX)
        return gltf->images.made[index];
    Json image = gltf_item(gltf, &gltf->images, index);
    Json uri = gltf_member(gltf, image, "uri", JSON_STRING);
    Json view = gltf_member(gltf, image, "bufferView", JSON_NUMBER);
    uint32_t stride;
    Texture texture = {.name = gltf_name(gltf, image)};
    texture.bytes = json_exists(view) ? gltf_view_bytes(gltf, view, &stride) : gltf_decode_data_uri(gltf, uri);
    if (!texture.bytes.data)
        texture.path = gltf_uri_path(gltf, uri);
    VEC_PUSH(gltf->import->arena, &gltf->scene->textures, texture);
    return gltf->images.made[index] = (uint32_t)gltf->scene->textures.count - 1;
}

static uint32_t source_of(Gltf *gltf, Json texture) {
    Json holders[] = {texture, gltf_extension(gltf, texture, "EXT_texture_webp"),
                      gltf_extension(gltf, texture, "KHR_texture_basisu")};
    uint32_t index = NO_INDEX;
    for (size_t i = 0; i < COUNT_OF(holders) && index == NO_INDEX; i++)
        index = gltf_index(gltf, json_get(holders[i], "source"), &gltf->images);
    return index;
}

static TextureWrap wrap_of(Gltf *gltf, Json sampler, const char *key) {
    enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    uint32_t mode = gltf_size(gltf, json_get(sampler, key), 0);
    return mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static void read_floats(Gltf *gltf, Json object, const char *key, float *values, size_t count) {
    double read[4];
    if (gltf_reals(gltf, object, key, read, count))
        for (size_t i = 0; i < count; i++)
            values[i] = (float)read[i];
}

static void use_texture(Gltf *gltf, Material *material, Json info, TextureRole role) {
    if (!json_exists(info))
        return;
    Json texture = gltf_item(gltf, &gltf->textures,
                             gltf_index(gltf, gltf_require(gltf, info, "index", JSON_NUMBER), &gltf->textures));
    uint32_t image = source_of(gltf, texture);
    if (image == NO_INDEX)
        return;
    Json sampler = gltf_item(gltf, &gltf->samplers, gltf_index(gltf, json_get(texture, "sampler"), &gltf->samplers));
    Json transform = gltf_extension(gltf, info, "KHR_texture_transform");
    TextureUse use = scene_texture_use(str_copy(gltf->import->arena, json_key(info)), role, add_image(gltf, image));
    use.plain.uv_set = gltf_size(gltf, json_get(transform, "texCoord"), gltf_size(gltf, json_get(info, "texCoord"), 0));
    use.plain.wrap[0] = wrap_of(gltf, sampler, "wrapS");
    use.plain.wrap[1] = wrap_of(gltf, sampler, "wrapT");
    use.plain.strength = (float)gltf_real(gltf, info, role == TEXTURE_NORMAL ? "scale" : "strength", 1);
    use.plain.rotation = (float)gltf_real(gltf, transform, "rotation", 0);
    read_floats(gltf, transform, "offset", use.plain.offset, 2);
    read_floats(gltf, transform, "scale", use.plain.scale, 2);
    VEC_PUSH(gltf->import->arena, &material->textures, use);
}

static void read_textures(Gltf *gltf, Json json, Json pbr, Material *material) {
    use_texture(gltf, material, gltf_member(gltf, pbr, "baseColorTexture", JSON_OBJECT), TEXTURE_BASE_COLOR);
    use_texture(gltf, material, gltf_member(gltf, pbr, "metallicRoughnessTexture", JSON_OBJECT),
                TEXTURE_METALLIC_ROUGHNESS);
    use_texture(gltf, material, gltf_member(gltf, json, "normalTexture", JSON_OBJECT), TEXTURE_NORMAL);
    use_texture(gltf, material, gltf_member(gltf, json, "occlusionTexture", JSON_OBJECT), TEXTURE_OCCLUSION);
    use_texture(gltf, material, gltf_member(gltf, json, "emissiveTexture", JSON_OBJECT), TEXTURE_EMISSIVE);
    // Khronos's material extensions all name their textures alike.
    JSON_EACH (extension, gltf_member(gltf, json, "extensions", JSON_OBJECT))
        JSON_EACH (member, extension)
            if (str_starts_with(json_key(extension), "KHR_materials_") && str_ends_with(json_key(member), "Texture"))
                use_texture(gltf, material, member,
                            str_is(json_key(member), "diffuseTexture") && !json_exists(pbr) ? TEXTURE_BASE_COLOR
                                                                                            : TEXTURE_OTHER);
}

static void read_values(Gltf *gltf, Json json, Json pbr, pc_material *values) {
    Json glossy = json_exists(pbr) ? (Json){0} : gltf_extension(gltf, json, "KHR_materials_pbrSpecularGlossiness");
    Str alpha_mode = json_string(gltf_member(gltf, json, "alphaMode", JSON_STRING));
    double glow = gltf_real(gltf, gltf_extension(gltf, json, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    read_floats(gltf, pbr, "baseColorFactor", values->base_color, 4);
    read_floats(gltf, glossy, "diffuseFactor", values->base_color, 4);
    read_floats(gltf, json, "emissiveFactor", values->emissive, 3);
    for (int i = 0; i < 3; i++)
        values->emissive[i] = clamp_to_float(values->emissive[i] * glow, 0, FLT_MAX);
    double roughness = json_exists(glossy) ? 1 - gltf_real(gltf, glossy, "glossinessFactor", 1) : 1;
    values->metallic = clamp_to_float(gltf_real(gltf, pbr, "metallicFactor", json_exists(glossy) ? 0 : 1), 0, 1);
    values->roughness = clamp_to_float(gltf_real(gltf, pbr, "roughnessFactor", roughness), 0, 1);
    values->alpha_mode = str_is(alpha_mode, "MASK")    ? PC_ALPHA_MASK
                         : str_is(alpha_mode, "BLEND") ? PC_ALPHA_BLEND
                                                       : PC_ALPHA_OPAQUE;
    values->alpha_cutoff = (float)gltf_real(gltf, json, "alphaCutoff", 0.5);
    values->double_sided = json_bool(gltf_member(gltf, json, "doubleSided", JSON_BOOL));
}

uint32_t gltf_add_material(Gltf *gltf, uint32_t index) {
    if (gltf->materials.made[index] != NO_INDEX)
        return gltf->materials.made[index];
    Json json = gltf_item(gltf, &gltf->materials, index);
    Json pbr = gltf_member(gltf, json, "pbrMetallicRoughness", JSON_OBJECT);
    Material material = scene_material(gltf_name(gltf, json));
    material.unlit = json_exists(gltf_extension(gltf, json, "KHR_materials_unlit"));
    read_values(gltf, json, pbr, &material.values);
    read_textures(gltf, json, pbr, &material);
    gltf_read_extras(gltf, json, &material.properties);
    VEC_PUSH(gltf->import->arena, &gltf->scene->materials, material);
    return gltf->materials.made[index] = (uint32_t)gltf->scene->materials.count - 1;
}
