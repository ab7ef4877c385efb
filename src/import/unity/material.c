// A Material object. A file keeps the properties of every shader that it has had, so the shader says which count.
#include "import/unity/embedded.h"

#include <float.h>

enum { MOST_PARENTS = 32 };

typedef enum Shading { SHADING_UNKNOWN, SHADING_STANDARD, SHADING_ROUGHNESS, SHADING_URP, SHADING_HDRP } Shading;

typedef struct Shader {
    const char *guid; // Null for a built-in one, which has an id.
    int64_t id;
    Shading shading;
    bool is_unlit;
    bool has_no_tint;
    pc_alpha_mode alpha_mode; // If it has no property for that.
} Shader;

static const Shader SHADERS[] = {
    {NULL, 7, .shading = SHADING_STANDARD}, // Legacy Diffuse
    {NULL, 45, .shading = SHADING_STANDARD},
    {NULL, 46, .shading = SHADING_STANDARD},
    {NULL, 47, .shading = SHADING_ROUGHNESS}, // Autodesk Interactive
    {NULL, 10750, SHADING_STANDARD, true, true, PC_ALPHA_BLEND},
    {NULL, 10751, SHADING_STANDARD, true, true, PC_ALPHA_MASK},
    {NULL, 10752, SHADING_STANDARD, true, true, PC_ALPHA_OPAQUE},
    {NULL, 10753, SHADING_STANDARD, true, false, PC_ALPHA_BLEND}, // Sprites/Default
    {NULL, 10755, SHADING_STANDARD, true, false, PC_ALPHA_OPAQUE},
    {"933532a4fcc9baf4fa0491de14d08ed7", .shading = SHADING_URP},
    {"8d2bb70cbf9db8d4da26e15b26e74248", .shading = SHADING_URP}, // Simple Lit
    {"650dd9526735d5b46b79224bc6e94025", .shading = SHADING_URP, .is_unlit = true},
    {"6e4ae4064600d784cac1e41a9e6f2e59", .shading = SHADING_HDRP},
};

typedef struct Reading {
    Import *import;
    const Yaml *bodies[MOST_PARENTS]; // A variant's, and then those that it inherits from.
    size_t body_count;
    Shader shader;
    Material material;
} Reading;

static Shader find_shader(UnityReference reference) {
    for (size_t i = 0; i < COUNT_OF(SHADERS); i++)
        if (SHADERS[i].guid ? str_is(reference.guid, SHADERS[i].guid)
                            : unity_is_built_in(reference) && reference.id == SHADERS[i].id)
            return SHADERS[i];
    return (Shader){0};
}

bool unity_knows_shader(UnityReference shader) {
    return find_shader(shader).shading != SHADING_UNKNOWN;
}

// Each entry is {name: value}, or in old files {first: {name}, second: value}.
static const Yaml *property(const Reading *reading, const char *group, const char *name) {
    for (size_t i = 0; i < reading->body_count; i++) {
        YAML_EACH (entry, yaml_get(yaml_get(reading->bodies[i], "m_SavedProperties"), group)) {
            if (str_is(yaml_text(yaml_get(yaml_get(entry, "first"), "name")), name))
                return yaml_get(entry, "second");
            if (yaml_get(entry, name))
                return yaml_get(entry, name);
        }
    }
    return NULL;
}

static double number(const Reading *reading, const char *name, double fallback) {
    return yaml_number(property(reading, "m_Floats", name), fallback);
}

static float share(const Reading *reading, const char *name, double fallback) {
    return clamp_to_float(number(reading, name, fallback), 0, 1);
}

static bool has_keyword(const Reading *reading, const char *keyword) {
    for (Str words = yaml_text(yaml_get(reading->bodies[0], "m_ShaderKeywords")); words.size;)
        if (str_is(str_cut(&words, ' '), keyword))
            return true;
    YAML_EACH (word, yaml_get(reading->bodies[0], "m_ValidKeywords"))
        if (str_is(yaml_text(word), keyword))
            return true;
    return false;
}

static void read_colour(const Reading *reading, const char *name, float *colour, size_t count, bool is_linear) {
    double values[4] = {colour[0], colour[1], colour[2], 1};
    yaml_vector(property(reading, "m_Colors", name), "rgba", values);
    for (size_t i = 0; i < count; i++)
        colour[i] = i == 3      ? clamp_to_float(values[i], 0, 1)
                    : is_linear ? clamp_to_float(values[i], 0, FLT_MAX)
                                : linear_from_srgb(clamp_to_float(values[i], 0, 1));
}

// Unity keeps wrapping and filtering with the image, and counts V from the bottom.
static pc_sampling read_sampling(const Reading *reading, Str image, const Yaml *tiling, pc_sampling sampling) {
    static const pc_wrap wraps[] = {PC_WRAP_REPEAT, PC_WRAP_CLAMP, PC_WRAP_MIRROR, PC_WRAP_MIRROR};
    Arena *arena = &reading->import->step;
    YamlFile meta;
    const Yaml *importer;
    unity_read_meta(arena, reading->import->request->reader, image, diags_create(arena), &meta, &importer);
    const Yaml *settings = yaml_get(importer, "textureSettings");
    uint64_t across = (uint64_t)yaml_integer(yaml_get_either(settings, "wrapU", "wrapMode"));
    uint64_t up = (uint64_t)yaml_integer(yaml_get_either(settings, "wrapV", "wrapMode"));
    double scale[] = {1, 1};
    double offset[] = {0, 0};
    yaml_vector(yaml_get(tiling, "m_Scale"), "xy", scale);
    yaml_vector(yaml_get(tiling, "m_Offset"), "xy", offset);
    sampling.wrap_u = wraps[across < COUNT_OF(wraps) ? across : 0];
    sampling.wrap_v = wraps[up < COUNT_OF(wraps) ? up : 0];
    sampling.nearest = yaml_number(yaml_get(settings, "filterMode"), 1) == 0;
    for (size_t i = 0; i < 2; i++) {
        sampling.scale[i] = (float)scale[i];
        sampling.offset[i] = clamp_to_float(i ? 1 - scale[i] - offset[i] : offset[i], -FLT_MAX, FLT_MAX);
    }
    return sampling;
}

static const char *colour_map_name(const Reading *reading) {
    return reading->shader.shading == SHADING_URP    ? "_BaseMap"
           : reading->shader.shading == SHADING_HDRP ? "_BaseColorMap"
                                                     : "_MainTex";
}

// Every map is tiled as the colour's is. Returns null if there is no such map.
static TextureUse *add_map(Reading *reading, const char *name, TextureRole role) {
    Import *import = reading->import;
    UnityReference reference = unity_reference(yaml_get(property(reading, "m_TexEnvs", name), "m_Texture"));
    if (!reference.guid.size || unity_is_built_in(reference))
        return NULL;
    Str image = unity_asset_name(import->arena, import->request->reader, reference.guid, import->request->file);
    uint32_t index = 0;
    while (index < import->scene->textures.count && !str_equal(import->scene->textures.items[index].asset, image))
        index++;
    if (index == import->scene->textures.count)
        VEC_PUSH(import->arena, &import->scene->textures, (Texture){.path = image, .asset = image});
    TextureUse use = scene_texture_use(str_from(name), role, index);
    use.sampling =
        read_sampling(reading, image, property(reading, "m_TexEnvs", colour_map_name(reading)), use.sampling);
    VEC_PUSH(import->arena, &reading->material.textures, use);
    return VEC_LAST(&reading->material.textures);
}

// One image has the metal in red, and the smoothness in alpha.
static void read_surface(Reading *reading) {
    Shading shading = reading->shader.shading;
    pc_material *values = &reading->material.values;
    const char *packed = shading == SHADING_HDRP ? "_MaskMap" : "_MetallicGlossMap";
    float smoothness = share(reading, shading >= SHADING_URP ? "_Smoothness" : "_Glossiness", 0.5);
    TextureUse *use = add_map(reading, packed, TEXTURE_METALLIC);
    values->metallic = use ? 1 : share(reading, "_Metallic", 0);
    if (use)
        use->plain.channel = CHANNEL_RED;
    use = add_map(reading, shading == SHADING_ROUGHNESS ? "_SpecGlossMap" : packed, TEXTURE_ROUGHNESS);
    values->roughness = use ? 1 : shading == SHADING_ROUGHNESS ? smoothness : 1 - smoothness;
    if (use) {
        use->plain.channel = shading == SHADING_ROUGHNESS ? CHANNEL_RED : CHANNEL_ALPHA;
        use->plain.is_inverted = shading != SHADING_ROUGHNESS;
    }
    use = add_map(reading, shading == SHADING_HDRP ? "_NormalMap" : "_BumpMap", TEXTURE_NORMAL);
    if (use)
        use->plain.holds_normals = true;
    values->normal_scale = (float)number(reading, shading == SHADING_HDRP ? "_NormalScale" : "_BumpScale", 1);
    add_map(reading, "_OcclusionMap", TEXTURE_OCCLUSION);
    values->occlusion_strength = share(reading, "_OcclusionStrength", 1);
    if (shading == SHADING_HDRP || has_keyword(reading, "_EMISSION")) {
        read_colour(reading, shading == SHADING_HDRP ? "_EmissiveColor" : "_EmissionColor", values->emissive, 3, true);
        add_map(reading, shading == SHADING_HDRP ? "_EmissiveColorMap" : "_EmissionMap", TEXTURE_EMISSIVE);
    }
}

static void read_blending(Reading *reading) {
    pc_material *values = &reading->material.values;
    bool is_hdrp = reading->shader.shading == SHADING_HDRP;
    double mode = number(reading, "_Mode", 0);
    if (reading->shader.shading >= SHADING_URP) {
        values->alpha_mode = number(reading, is_hdrp ? "_SurfaceType" : "_Surface", 0) != 0           ? PC_ALPHA_BLEND
                             : number(reading, is_hdrp ? "_AlphaCutoffEnable" : "_AlphaClip", 0) != 0 ? PC_ALPHA_MASK
                                                                                                      : PC_ALPHA_OPAQUE;
        values->double_sided = number(reading, is_hdrp ? "_CullMode" : "_Cull", 2) == 0;
    } else {
        values->alpha_mode = reading->shader.is_unlit ? reading->shader.alpha_mode
                             : mode > 1               ? PC_ALPHA_BLEND
                             : mode == 1              ? PC_ALPHA_MASK
                                                      : PC_ALPHA_OPAQUE;
    }
    values->alpha_cutoff = share(reading, is_hdrp ? "_AlphaCutoff" : "_Cutoff", 0.5);
}

static void find_parents(Reading *reading, Place place) {
    Import *import = reading->import;
    Reader *reader = import->request->reader;
    while (reading->body_count < MOST_PARENTS) {
        UnityReference parent = unity_reference(yaml_get(reading->bodies[reading->body_count - 1], "m_Parent"));
        YamlFile file;
        if (!parent.guid.size || unity_is_built_in(parent))
            return;
        Str name = unity_asset_name(&import->step, reader, parent.guid, import->request->file);
        const YamlDocument *document =
            str_ends_with_folded(name, ".mat") &&
                    unity_read_asset(&import->step, reader, name, diags_create(&import->step), &file)
                ? unity_first_document(&file, UNITY_MATERIAL)
                : NULL;
        if (!document) {
            import_warn(import, place, "this is a variant of \"%.*s\", which cannot be read, so it inherits nothing",
                        STR_ARG(name));
            return;
        }
        reading->bodies[reading->body_count++] = &document->body;
    }
}

void unity_read_material(Import *import, const YamlFile *file, const YamlDocument *document) {
    Reading reading = {import,
                       {&document->body},
                       1,
                       find_shader(unity_reference(yaml_get(&document->body, "m_Shader"))),
                       scene_material(unity_part_key(import->arena, document->id))};
    pc_material *values = &reading.material.values;
    find_parents(&reading, yaml_place(file, &document->body));
    if (reading.shader.shading == SHADING_UNKNOWN)
        reading.shader.shading = property(&reading, "m_Colors", "_BaseColor") ? SHADING_URP : SHADING_STANDARD;
    if (!reading.shader.has_no_tint)
        read_colour(&reading, reading.shader.shading >= SHADING_URP ? "_BaseColor" : "_Color", values->base_color, 4,
                    false);
    add_map(&reading, colour_map_name(&reading), TEXTURE_BASE_COLOR);
    values->unlit = reading.shader.is_unlit;
    values->metallic = 0;
    if (!values->unlit)
        read_surface(&reading);
    read_blending(&reading);
    VEC_PUSH(import->arena, &import->scene->materials, reading.material);
}
