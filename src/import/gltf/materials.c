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
    // The export of a .blend file says which file it has copied.
    Json original = json_get(json_get(image, "extras"), "precast.original");
    texture.is_copy = texture.bytes.size && json_string(original).size;
    if (!texture.bytes.data || texture.is_copy)
        texture.path = gltf_uri_path(gltf, texture.is_copy ? original : uri);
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

static pc_wrap wrap_of(Gltf *gltf, Json sampler, const char *key) {
    enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    uint32_t mode = gltf_size(gltf, json_get(sampler, key), 0);
    return mode == CLAMP_TO_EDGE ? PC_WRAP_CLAMP : mode == MIRRORED_REPEAT ? PC_WRAP_MIRROR : PC_WRAP_REPEAT;
}

static void read_floats(Gltf *gltf, Json object, const char *key, float *values, size_t count) {
    double read[4];
    if (gltf_reals(gltf, object, key, read, count))
        for (size_t i = 0; i < count; i++)
            values[i] = clamp_to_float(read[i], -FLT_MAX, FLT_MAX);
}

static pc_sampling read_sampling(Gltf *gltf, Json info, Json texture) {
    enum { NEAREST = 9728 };
    Json sampler = gltf_item(gltf, &gltf->samplers, gltf_index(gltf, json_get(texture, "sampler"), &gltf->samplers));
    Json transform = gltf_extension(gltf, info, "KHR_texture_transform");
    pc_sampling sampling = {
        .uv_set = gltf_size(gltf, json_get(transform, "texCoord"), gltf_size(gltf, json_get(info, "texCoord"), 0)),
        .wrap_u = wrap_of(gltf, sampler, "wrapS"),
        .wrap_v = wrap_of(gltf, sampler, "wrapT"),
        .scale = {1, 1},
        .rotation = clamp_to_float(gltf_real(gltf, transform, "rotation", 0), -FLT_MAX, FLT_MAX),
        .nearest = json_small_integer(json_get(sampler, "magFilter")) == NEAREST};
    read_floats(gltf, transform, "offset", sampling.offset, 2);
    read_floats(gltf, transform, "scale", sampling.scale, 2);
    return sampling;
}

// Returns whether there is one.
static bool use_texture(Gltf *gltf, Material *material, Json info, TextureRole role) {
    if (!json_exists(info))
        return false;
    Json texture = gltf_item(gltf, &gltf->textures,
                             gltf_index(gltf, gltf_require(gltf, info, "index", JSON_NUMBER), &gltf->textures));
    uint32_t image = source_of(gltf, texture);
    if (image == NO_INDEX)
        return false;
    TextureUse use = scene_texture_use(str_copy(gltf->import->arena, json_key(info)), role, add_image(gltf, image));
    use.sampling = read_sampling(gltf, info, texture);
    VEC_PUSH(gltf->import->arena, &material->textures, use);
    return true;
}

// Roughness is one less the glossiness in alpha. No factor of Material's can scale that, so a weaker one is left out.
static void use_glossy_texture(Gltf *gltf, Material *material, Json info) {
    bool is_whole = material->values.roughness == 0;
    if (!use_texture(gltf, material, info, is_whole ? TEXTURE_ROUGHNESS : TEXTURE_OTHER) || !is_whole)
        return;
    VEC_LAST(&material->textures)->plain.channel = CHANNEL_ALPHA;
    VEC_LAST(&material->textures)->plain.is_inverted = true;
    material->values.roughness = 1;
}

// Khronos's material extensions all name their textures alike.
static void read_extension_textures(Gltf *gltf, Json extension, bool is_glossy, Material *material) {
    JSON_EACH (member, str_starts_with(json_key(extension), "KHR_materials_") ? extension : (Json){0}) {
        Str key = json_key(member);
        if (is_glossy && str_is(key, "specularGlossinessTexture"))
            use_glossy_texture(gltf, material, member);
        else if (str_ends_with(key, "Texture"))
            use_texture(gltf, material, member,
                        is_glossy && str_is(key, "diffuseTexture") ? TEXTURE_BASE_COLOR : TEXTURE_OTHER);
    }
}

static void read_textures(Gltf *gltf, Json json, Json pbr, Material *material) {
    Json normal = gltf_member(gltf, json, "normalTexture", JSON_OBJECT);
    Json occlusion = gltf_member(gltf, json, "occlusionTexture", JSON_OBJECT);
    use_texture(gltf, material, gltf_member(gltf, pbr, "baseColorTexture", JSON_OBJECT), TEXTURE_BASE_COLOR);
    use_texture(gltf, material, gltf_member(gltf, pbr, "metallicRoughnessTexture", JSON_OBJECT),
                TEXTURE_METALLIC_ROUGHNESS);
    use_texture(gltf, material, normal, TEXTURE_NORMAL);
    use_texture(gltf, material, occlusion, TEXTURE_OCCLUSION);
    use_texture(gltf, material, gltf_member(gltf, json, "emissiveTexture", JSON_OBJECT), TEXTURE_EMISSIVE);
    material->values.normal_scale = clamp_to_float(gltf_real(gltf, normal, "scale", 1), -FLT_MAX, FLT_MAX);
    material->values.occlusion_strength = clamp_to_float(gltf_real(gltf, occlusion, "strength", 1), 0, 1);
    JSON_EACH (extension, gltf_member(gltf, json, "extensions", JSON_OBJECT))
        read_extension_textures(gltf, extension, !json_exists(pbr), material);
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
    values->alpha_cutoff = clamp_to_float(gltf_real(gltf, json, "alphaCutoff", 0.5), 0, FLT_MAX);
    values->double_sided = json_bool(gltf_member(gltf, json, "doubleSided", JSON_BOOL));
}

uint32_t gltf_add_material(Gltf *gltf, uint32_t index) {
    if (gltf->materials.made[index] != NO_INDEX)
        return gltf->materials.made[index];
    Json json = gltf_item(gltf, &gltf->materials, index);
    Json pbr = gltf_member(gltf, json, "pbrMetallicRoughness", JSON_OBJECT);
    Material material = scene_material(gltf_name(gltf, json));
    material.values.unlit = json_exists(gltf_extension(gltf, json, "KHR_materials_unlit"));
    read_values(gltf, json, pbr, &material.values);
    read_textures(gltf, json, pbr, &material);
    gltf_read_extras(gltf, json, &material.properties);
    VEC_PUSH(gltf->import->arena, &gltf->scene->materials, material);
    return gltf->materials.made[index] = (uint32_t)gltf->scene->materials.count - 1;
}
