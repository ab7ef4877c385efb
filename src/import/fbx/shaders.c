// In all of these a map takes the place of its input's constant, where glTF's multiplies it.
#include "import/fbx/shaders.h"

#include <float.h>
#include <math.h>

typedef struct Shader {
    const FbxProperties *properties;
    Material *material;
    Vec3 color;
    double opacity;
    double metallic;
    double roughness;
    Vec3 emission;
} Shader;

// Such as "Maya|baseColor" or "3dsMax|Parameters|base_color". Versions of one shader differ in case.
static bool is_input(Str name, const char *input) {
    size_t bar = str_find_last(name, '|');
    return str_equal_folded(bar == NOT_FOUND ? name : str_skip(name, bar + 1), str_from(input));
}

// Only a shader's own, so that the artist's custom "roughness" is not taken for one.
static const FbxProperty *find_input(const Shader *shader, const char *input) {
    for (size_t i = 0; i < shader->properties->list.count; i++) {
        const FbxProperty *property = &shader->properties->list.items[i];
        if (str_find(property->name, '|') != NOT_FOUND && is_input(property->name, input))
            return property;
    }
    return NULL;
}

static Vec3 vector(const Shader *shader, const char *input, Vec3 fallback) {
    const FbxProperty *property = find_input(shader, input);
    FbxRecord values = property ? property->values : (FbxRecord){0};
    for (size_t i = 0; i < COUNT_OF(fallback.v); i++) {
        FbxValue value = fbx_take_value(&shader->properties->graph->file, &values);
        if (value.kind == FBX_REAL || value.kind == FBX_INTEGER)
            fallback.v[i] = value.real;
    }
    return fallback;
}

static double number(const Shader *shader, const char *input, double fallback) {
    return vector(shader, input, VEC3(fallback, 0, 0)).v[0];
}

static double mean(Vec3 color) {
    return (color.v[0] + color.v[1] + color.v[2]) / 3;
}

static void drop_maps(Shader *shader, const char *input) {
    size_t kept = 0;
    for (size_t i = 0; i < shader->material->textures.count; i++)
        if (!is_input(shader->material->textures.items[i].input, input))
            shader->material->textures.items[kept++] = shader->material->textures.items[i];
    shader->material->textures.count = kept;
}

static TextureUse *map_of(const Shader *shader, const char *input) {
    for (size_t i = 0; i < shader->material->textures.count; i++)
        if (is_input(shader->material->textures.items[i].input, input))
            return &shader->material->textures.items[i];
    return NULL;
}

// Null if the input has no map, or another has that role already.
static TextureUse *take_map(Shader *shader, const char *input, TextureRole role) {
    TextureUse *use = material_map(shader->material, role) ? NULL : map_of(shader, input);
    if (use)
        use->plain.role = role;
    return use;
}

static Vec3 unless_mapped(Shader *shader, const char *input, TextureRole role, Vec3 constant) {
    return take_map(shader, input, role) ? VEC3(1, 1, 1) : constant;
}

static void set_metallic(Shader *shader, const char *input, double constant) {
    shader->metallic = take_map(shader, input, TEXTURE_METALLIC) ? 1 : constant;
}

static void set_roughness(Shader *shader, const char *input, double constant, bool is_gloss) {
    TextureUse *map = take_map(shader, input, TEXTURE_ROUGHNESS);
    shader->roughness = map ? 1 : is_gloss ? 1 - constant : constant;
    if (map)
        map->plain.is_inverted = is_gloss;
}

static void set_opacity(Shader *shader, const char *input, double constant) {
    shader->opacity = take_map(shader, input, TEXTURE_OPACITY) ? 1 : constant;
}

// Either the colour or its weight may have the map.
static void set_emission(Shader *shader, const char *color_input, Vec3 color, const char *weight_input, double weight) {
    color = unless_mapped(shader, color_input, TEXTURE_EMISSIVE, color);
    bool has_weight_map = map_of(shader, weight_input) != NULL;
    take_map(shader, weight_input, TEXTURE_EMISSIVE);
    shader->emission = vec3_scale(color, has_weight_map ? 1 : weight);
}

static void set_normal_map(Shader *shader, const char *input, double scale) {
    if (take_map(shader, input, TEXTURE_NORMAL))
        shader->material->values.normal_scale = clamp_to_float(scale, -FLT_MAX, FLT_MAX);
}

// A bump input takes heights, unless a node on the way says that they are normals.
static void set_bump_map(Shader *shader, const char *input, double scale) {
    if (map_of(shader, input) && map_of(shader, input)->plain.holds_normals)
        set_normal_map(shader, input, scale);
}

static void read_common_to_classic(Shader *shader, double opacity) {
    const FbxProperties *classic = shader->properties;
    shader->color = unless_mapped(shader, "DiffuseColor", TEXTURE_BASE_COLOR,
                                  fbx_vector(classic, "DiffuseColor", VEC3(0.8, 0.8, 0.8)));
    set_emission(shader, "EmissiveColor", fbx_vector(classic, "EmissiveColor", VEC3(0, 0, 0)), "EmissiveFactor",
                 fbx_number(classic, "EmissiveFactor", 1));
    set_opacity(shader, map_of(shader, "TransparentColor") ? "TransparentColor" : "TransparencyFactor",
                fbx_number(classic, "Opacity", opacity));
    set_normal_map(shader, "NormalMap", fbx_number(classic, "BumpFactor", 1));
    set_bump_map(shader, "Bump", fbx_number(classic, "BumpFactor", 1));
}

static double shininess_of(const FbxProperties *classic) {
    return fbx_number(classic, "ShininessExponent", fbx_number(classic, "Shininess", 0));
}

static void read_phong(Shader *shader) {
    const FbxProperties *classic = shader->properties;
    double tint = mean(fbx_vector(classic, "TransparentColor", VEC3(0, 0, 0)));
    read_common_to_classic(shader, 1 - tint * fbx_number(classic, "TransparencyFactor", 0));
    shader->color = vec3_scale(shader->color, fbx_number(classic, "DiffuseFactor", 1));
    shader->roughness = sqrt(sqrt(2 / (shininess_of(classic) + 2)));
}

static void read_lambert(Shader *shader) {
    read_phong(shader);
    shader->roughness = 1;
}

// Blender writes its principled values into Phong's inputs, and its colour factor and tint mean nothing.
static void read_blender(Shader *shader) {
    const FbxProperties *classic = shader->properties;
    read_common_to_classic(shader, 1 - fbx_number(classic, "TransparencyFactor", 0));
    set_roughness(shader, "ShininessExponent", 1 - sqrt(shininess_of(classic)) / 10, false);
    set_metallic(shader, "ReflectionFactor", fbx_number(classic, "ReflectionFactor", 0));
}

// aiStandardSurface, and Maya's own standardSurface.
static void read_standard_surface(Shader *shader) {
    enum { USED_AS_NORMALS = 1 };
    Vec3 color = unless_mapped(shader, "baseColor", TEXTURE_BASE_COLOR, vector(shader, "baseColor", VEC3(1, 1, 1)));
    double bump = number(shader, "normalCameraFactor", 0);
    shader->color = vec3_scale(color, number(shader, "base", 1));
    set_metallic(shader, "metalness", number(shader, "metalness", 0));
    set_roughness(shader, "specularRoughness", number(shader, "specularRoughness", 0.2), false);
    set_emission(shader, "emissionColor", vector(shader, "emissionColor", VEC3(1, 1, 1)), "emission",
                 number(shader, "emission", 0));
    set_opacity(shader, "opacity", mean(vector(shader, "opacity", VEC3(1, 1, 1))));
    if (number(shader, "normalCameraUsedAs", 0) == USED_AS_NORMALS)
        set_normal_map(shader, "normalCamera", bump == 0 ? 1 : bump);
    set_bump_map(shader, "normalCamera", 1);
}

// The shader moves the UVs of all its maps, with V pointing up.
static void place_stingray_maps(Shader *shader) {
    Vec3 offset = vector(shader, "uv_offset", VEC3(0, 0, 0));
    Vec3 scale = vector(shader, "uv_scale", VEC3(1, 1, 1));
    for (size_t i = 0; i < shader->material->textures.count; i++) {
        pc_sampling *sampling = &shader->material->textures.items[i].sampling;
        sampling->offset[0] = (float)offset.v[0];
        sampling->offset[1] = (float)(1 - offset.v[1] - scale.v[1]);
        sampling->scale[0] = (float)scale.v[0];
        sampling->scale[1] = (float)scale.v[1];
        sampling->rotation = 0;
    }
}

static void read_stingray(Shader *shader) {
    // The last three are the light of Maya's viewport, and have no switch.
    static const char *const switches[][2] = {{"TEX_color_map", "use_color_map"},
                                              {"TEX_normal_map", "use_normal_map"},
                                              {"TEX_metallic_map", "use_metallic_map"},
                                              {"TEX_roughness_map", "use_roughness_map"},
                                              {"TEX_emissive_map", "use_emissive_map"},
                                              {"TEX_ao_map", "use_ao_map"},
                                              {"TEX_global_diffuse_cube"},
                                              {"TEX_global_specular_cube"},
                                              {"TEX_brdf_lut"}};
    pc_material *values = &shader->material->values;
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (!switches[i][1] || number(shader, switches[i][1], 1) == 0)
            drop_maps(shader, switches[i][0]);
    place_stingray_maps(shader);
    shader->color =
        unless_mapped(shader, "TEX_color_map", TEXTURE_BASE_COLOR, vector(shader, "base_color", VEC3(0.5, 0.5, 0.5)));
    set_metallic(shader, "TEX_metallic_map", number(shader, "metallic", 0));
    set_roughness(shader, "TEX_roughness_map", number(shader, "roughness", 1), false);
    set_emission(shader, "TEX_emissive_map", vector(shader, "emissive", VEC3(0, 0, 0)), "emissive_intensity",
                 number(shader, "emissive_intensity", 1));
    set_normal_map(shader, "TEX_normal_map", 1);
    take_map(shader, "TEX_ao_map", TEXTURE_OCCLUSION);
    // Its opacity map is the colour map's alpha.
    bool has_opacity_map = number(shader, "use_opacity_map", 0) != 0 && map_of(shader, "TEX_color_map");
    shader->opacity = has_opacity_map ? 1 : number(shader, "opacity", 1);
    values->alpha_mode = has_opacity_map ? PC_ALPHA_BLEND : PC_ALPHA_OPAQUE;
    if (number(shader, "mask_threshold", 0) > 0) {
        values->alpha_mode = PC_ALPHA_MASK;
        values->alpha_cutoff = clamp_to_float(number(shader, "mask_threshold", 0), 0, 1);
    }
}

// Each map has a switch called after it, and a second link from "mapM0" on.
static void drop_idle_physical_maps(Shader *shader) {
    Material *material = shader->material;
    size_t kept = 0;
    for (size_t i = 0; i < material->textures.count; i++) {
        Str input = material->textures.items[i].input;
        Str on = str_format(&shader->properties->graph->import->working, "%.*s_on", STR_ARG(input));
        if (str_find_text(input, STR("|mapM")) == NOT_FOUND && fbx_number(shader->properties, on.data, 1) != 0)
            material->textures.items[kept++] = material->textures.items[i];
    }
    material->textures.count = kept;
}

static void read_max_physical(Shader *shader) {
    drop_idle_physical_maps(shader);
    Vec3 color =
        unless_mapped(shader, "base_color_map", TEXTURE_BASE_COLOR, vector(shader, "base_color", VEC3(1, 1, 1)));
    shader->color = vec3_scale(color, number(shader, "base_weight", 1));
    set_metallic(shader, "metalness_map", number(shader, "metalness", 0));
    set_roughness(shader, "roughness_map", number(shader, "roughness", 0), number(shader, "roughness_inv", 0) != 0);
    set_emission(shader, "emit_color_map", vector(shader, "emit_color", VEC3(1, 1, 1)), "emission_map",
                 number(shader, "emission", 0));
    set_bump_map(shader, "bump_map", number(shader, "bump_map_amt", 1));
    shader->opacity = 1 - number(shader, "transparency", 0);
    TextureUse *transparency = NULL;
    if (take_map(shader, "cutout_map", TEXTURE_OPACITY))
        shader->material->values.alpha_mode = shader->opacity < 1 ? PC_ALPHA_BLEND : PC_ALPHA_MASK;
    else
        transparency = take_map(shader, "transparency_map", TEXTURE_OPACITY);
    if (transparency) {
        transparency->plain.channel = CHANNEL_GREY;
        transparency->plain.is_inverted = true;
        shader->opacity = 1;
    }
}

// Metal/rough and spec/gloss. In either, the one number may be roughness or glossiness.
static void read_max_pbr(Shader *shader) {
    enum { USES_GLOSSINESS = 1 };
    bool is_specular = find_input(shader, "glossiness") != NULL;
    shader->color =
        unless_mapped(shader, "base_color_map", TEXTURE_BASE_COLOR, vector(shader, "baseColor", VEC3(1, 1, 1)));
    set_metallic(shader, "metalness_map", number(shader, "metalness", 0));
    set_roughness(shader, is_specular ? "glossiness_map" : "roughness_map",
                  number(shader, is_specular ? "glossiness" : "roughness", 0),
                  number(shader, "useGlossiness", 0) == USES_GLOSSINESS);
    shader->emission =
        unless_mapped(shader, "emit_color_map", TEXTURE_EMISSIVE, vector(shader, "emit_color", VEC3(0, 0, 0)));
    set_opacity(shader, "opacity_map", 1);
    take_map(shader, "ao_map", TEXTURE_OCCLUSION);
    set_normal_map(shader, "norm_map", number(shader, "bump_map_amt", 1));
    TextureUse *normals = map_of(shader, "norm_map");
    if (!normals)
        return;
    // Turning both axes round is a negative scale.
    bool flips_red = number(shader, "normal_flip_red", 0) != 0;
    normals->plain.is_inverted = flips_red != (number(shader, "normal_flip_green", 0) != 0);
    shader->material->values.normal_scale *= flips_red ? -1.0F : 1.0F;
}

static void read_max_gltf(Shader *shader) {
    pc_material *values = &shader->material->values;
    shader->color =
        unless_mapped(shader, "baseColorMap", TEXTURE_BASE_COLOR, vector(shader, "baseColor", VEC3(1, 1, 1)));
    set_metallic(shader, "metalnessMap", number(shader, "metalness", 0));
    set_roughness(shader, "roughnessMap", number(shader, "roughness", 0.5), false);
    shader->emission =
        unless_mapped(shader, "emissionMap", TEXTURE_EMISSIVE, vector(shader, "emissionColor", VEC3(0, 0, 0)));
    set_normal_map(shader, "normalMap", number(shader, "normal", 1));
    if (take_map(shader, "ambientOcclusionMap", TEXTURE_OCCLUSION))
        values->occlusion_strength = clamp_to_float(number(shader, "ambientOcclusion", 1), 0, 1);
    // Its modes count from one.
    values->alpha_mode = (pc_alpha_mode)clamp_to_float(number(shader, "alphaMode", 1) - 1, 0, PC_ALPHA_BLEND);
    if (values->alpha_mode == PC_ALPHA_OPAQUE)
        drop_maps(shader, "AlphaMap");
    TextureUse *alpha = take_map(shader, "AlphaMap", TEXTURE_OPACITY);
    if (alpha)
        alpha->plain.channel = CHANNEL_GREY;
    values->alpha_cutoff = clamp_to_float(number(shader, "alphaCutoff", 0.5), 0, 1);
    values->double_sided = number(shader, "DoubleSided", 0) != 0;
    values->unlit = number(shader, "unlit", 0) != 0;
}

// 3ds Max links some maps to a classic input and to its own as well.
static void drop_second_links(Material *material) {
    size_t kept = 0;
    uint32_t taken[TEXTURE_ROLE_COUNT];
    for (TextureRole role = 0; role < TEXTURE_ROLE_COUNT; role++)
        taken[role] = role && material_map(material, role) ? material_map(material, role)->plain.texture : NO_INDEX;
    for (size_t i = 0; i < material->textures.count; i++) {
        const TextureUse *use = &material->textures.items[i];
        bool is_repeat = false;
        for (TextureRole role = 0; role < TEXTURE_ROLE_COUNT && use->plain.role == TEXTURE_OTHER; role++)
            is_repeat |= taken[role] == use->plain.texture;
        if (!is_repeat)
            material->textures.items[kept++] = *use;
    }
    material->textures.count = kept;
}

void fbx_read_shader(const FbxProperties *properties, FbxShading shading, Material *material) {
    // Each is known by an input that no other has. The classic inputs beside those are only a preview.
    static const struct {
        const char *input;
        void (*read)(Shader *shader);
    } kinds[] = {{"specularRoughness", read_standard_surface},
                 {"TEX_color_map", read_stingray},
                 {"roughness_inv", read_max_physical},
                 {"useGlossiness", read_max_pbr},
                 {"baseColorMap", read_max_gltf}};
    Shader shader = {properties, material, .opacity = 1};
    void (*read)(Shader * shader) = shading == SHADING_BLENDER   ? read_blender
                                    : shading == SHADING_LAMBERT ? read_lambert
                                                                 : read_phong;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        read = find_input(&shader, kinds[i].input) ? kinds[i].read : read;
    read(&shader);
    drop_second_links(material);
    pc_material *values = &material->values;
    for (int i = 0; i < 3; i++) {
        values->base_color[i] = clamp_to_float(shader.color.v[i], 0, FLT_MAX);
        values->emissive[i] = clamp_to_float(shader.emission.v[i], 0, FLT_MAX);
    }
    values->base_color[3] = clamp_to_float(shader.opacity, 0, 1);
    values->metallic = clamp_to_float(shader.metallic, 0, 1);
    values->roughness = clamp_to_float(shader.roughness, 0, 1);
    if (values->alpha_mode == PC_ALPHA_OPAQUE && (values->base_color[3] < 1 || material_map(material, TEXTURE_OPACITY)))
        values->alpha_mode = PC_ALPHA_BLEND;
}
