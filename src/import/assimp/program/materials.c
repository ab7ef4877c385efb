// Phong's values as metallic-roughness, or OBJ's own physical ones.
#include "import/assimp/program/reading.h"

#include <assimp/material.h>

#include <float.h>
#include <math.h>

static double number_of(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                        double fallback) {
    float number;
    return aiGetMaterialFloatArray(source, key, type, index, &number, NULL) == aiReturn_SUCCESS ? number : fallback;
}

static void read_color(const struct aiMaterial *source, const char *key, unsigned type, unsigned index, float *color) {
    struct aiColor4D read;
    if (aiGetMaterialColor(source, key, type, index, &read) != aiReturn_SUCCESS)
        return;
    color[0] = clamp_to_float(read.r, 0, FLT_MAX);
    color[1] = clamp_to_float(read.g, 0, FLT_MAX);
    color[2] = clamp_to_float(read.b, 0, FLT_MAX);
}

// An embedded image is "*" and its number, or has a name of its own.
static Str embedded_bytes(const Reading *reading, Str path) {
    for (unsigned i = 0; i < reading->source->mNumTextures; i++) {
        const struct aiTexture *image = reading->source->mTextures[i];
        if (image->mHeight == 0 && (str_equal(path, str_format(&reading->import->step, "*%u", i)) ||
                                    str_equal(path, (Str){image->mFilename.data, image->mFilename.length})))
            return (Str){(const char *)image->pcData, image->mWidth};
    }
    return (Str){0};
}

static uint32_t add_image(Reading *reading, Str path) {
    uint32_t count = (uint32_t)reading->scene->textures.count;
    uint32_t index = str_map_add(&reading->import->working, &reading->textures, path, count);
    Texture image = {.bytes = index == count ? embedded_bytes(reading, path) : (Str){0}};
    image.path = image.bytes.size ? (Str){0} : path;
    if (index == count)
        VEC_PUSH(reading->import->arena, &reading->scene->textures, image);
    return index;
}

static pc_wrap wrap_of(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap     ? PC_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? PC_WRAP_MIRROR
                                             : PC_WRAP_CLAMP;
}

static void read_maps(Reading *reading, const struct aiMaterial *source, Material *material) {
    static const struct {
        enum aiTextureType type;
        TextureRole role;
        const char *input;
    } maps[] = {{aiTextureType_DIFFUSE, TEXTURE_BASE_COLOR, "diffuse"},
                {aiTextureType_NORMALS, TEXTURE_NORMAL, "normal"},
                {aiTextureType_EMISSIVE, TEXTURE_EMISSIVE, "emissive"},
                {aiTextureType_OPACITY, TEXTURE_OPACITY, "opacity"},
                {aiTextureType_METALNESS, TEXTURE_METALLIC, "metallic"},
                {aiTextureType_DIFFUSE_ROUGHNESS, TEXTURE_ROUGHNESS, "roughness"},
                {aiTextureType_HEIGHT, TEXTURE_OTHER, "bump"},
                {aiTextureType_SPECULAR, TEXTURE_OTHER, "specular"},
                {aiTextureType_SHININESS, TEXTURE_OTHER, "shininess"},
                {aiTextureType_LIGHTMAP, TEXTURE_OTHER, "ambient"},
                {aiTextureType_AMBIENT, TEXTURE_OTHER, "ambient"}};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        struct aiString path = {0};
        unsigned uv_set = 0;
        enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
        if (aiGetMaterialTexture(source, maps[i].type, 0, &path, NULL, &uv_set, NULL, NULL, modes, NULL) !=
                aiReturn_SUCCESS ||
            path.length == 0)
            continue;
        TextureUse use =
            scene_texture_use(str_from(maps[i].input), maps[i].role, add_image(reading, text_of(reading, &path)));
        use.sampling.uv_set = uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? uv_set : 0;
        use.sampling.wrap_u = wrap_of(modes[0]);
        use.sampling.wrap_v = wrap_of(modes[1]);
        VEC_PUSH(reading->import->arena, &material->textures, use);
    }
}

// As in FBX, a map takes the place of its constant.
static void let_maps_rule(Material *material) {
    pc_material *values = &material->values;
    for (size_t i = 0; i < 3; i++) {
        values->base_color[i] = material_map(material, TEXTURE_BASE_COLOR) ? 1 : values->base_color[i];
        values->emissive[i] = material_map(material, TEXTURE_EMISSIVE) ? 1 : values->emissive[i];
    }
    values->metallic = material_map(material, TEXTURE_METALLIC) ? 1 : values->metallic;
    values->roughness = material_map(material, TEXTURE_ROUGHNESS) ? 1 : values->roughness;
    if (values->base_color[3] < 1 || material_map(material, TEXTURE_OPACITY))
        values->alpha_mode = PC_ALPHA_BLEND;
}

uint32_t read_material(Reading *reading, unsigned index) {
    if (index >= reading->source->mNumMaterials)
        return NO_INDEX;
    const struct aiMaterial *source = reading->source->mMaterials[index];
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    if (reading->materials[index] || name.length == 0 || strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0)
        return reading->materials[index] - 1;
    Material material = scene_material(text_of(reading, &name));
    pc_material *values = &material.values;
    double shininess = fmax(number_of(source, AI_MATKEY_SHININESS, 0), 0);
    // OBJ gives every material a roughness, which is zero if the file has none.
    double roughness = number_of(source, AI_MATKEY_ROUGHNESS_FACTOR, 0);
    read_color(source, AI_MATKEY_COLOR_DIFFUSE, values->base_color);
    read_color(source, AI_MATKEY_COLOR_EMISSIVE, values->emissive);
    values->base_color[3] = clamp_to_float(number_of(source, AI_MATKEY_OPACITY, 1), 0, 1);
    values->metallic = clamp_to_float(number_of(source, AI_MATKEY_METALLIC_FACTOR, 0), 0, 1);
    values->roughness = clamp_to_float(roughness != 0 ? roughness : sqrt(sqrt(2 / (shininess + 2))), 0, 1);
    values->double_sided = number_of(source, AI_MATKEY_TWOSIDED, 0) != 0;
    read_maps(reading, source, &material);
    let_maps_rule(&material);
    VEC_PUSH(reading->import->arena, &reading->scene->materials, material);
    return (reading->materials[index] = (uint32_t)reading->scene->materials.count) - 1;
}
