// Materials, with their textures decoded from what was cooked.
#include "export/exporter.h"
#include "texture/export.h"

#include <float.h>

#define PLAIN_GREY "{\"baseColorFactor\": [0.5, 0.5, 0.5, 1], \"metallicFactor\": 0}"

typedef struct Writing {
    Exporter *exporter;
    JsonWriter *writer;
    Fields material;
    uint32_t uv_set_count;
} Writing;

static uint32_t add_image(Exporter *exporter, Str name, const pc_texture_view *texture) {
    Glb *glb = exporter->glb;
    uint32_t index = str_map_add(exporter->arena, &exporter->images, name, glb->counts[GLB_IMAGES]);
    if (index < glb->counts[GLB_IMAGES])
        return index;
    Arena scratch = {0};
    JsonWriter *image = glb_begin(glb, GLB_IMAGES);
    json_write_string(json_member(image, "name"), name);
    json_write_text(json_member(image, "mimeType"), "image/png");
    json_write_uint(json_member(image, "bufferView"),
                    glb_add_view(glb, texture_as_png(&scratch, exporter->diags, name, texture), GLB_NO_TARGET));
    arena_free(&scratch);
    return glb_end(glb, GLB_IMAGES);
}

// An item that is all numbers: equal ones are written once.
static uint32_t add_once(Exporter *exporter, GlbList list, StrMap *written, const char *const *keys,
                         const uint32_t *numbers, size_t count) {
    Glb *glb = exporter->glb;
    Str content = str_copy(exporter->arena, (Str){(const char *)numbers, count * sizeof *numbers});
    uint32_t index = str_map_add(exporter->arena, written, content, glb->counts[list]);
    if (index < glb->counts[list])
        return index;
    JsonWriter *item = glb_begin(glb, list);
    for (size_t i = 0; i < count; i++)
        json_write_uint(json_member(item, keys[i]), numbers[i]);
    return glb_end(glb, list);
}

static uint32_t wrap_code(Str wrap) {
    enum { REPEAT = 10497, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    return str_is(wrap, "PC_WRAP_CLAMP") ? CLAMP_TO_EDGE : str_is(wrap, "PC_WRAP_MIRROR") ? MIRRORED_REPEAT : REPEAT;
}

static uint32_t add_texture(Exporter *exporter, uint32_t image, Fields sampling) {
    enum { NEAREST = 9728, LINEAR = 9729 };
    static const char *const sampler_keys[] = {"wrapS", "wrapT", "magFilter"};
    static const char *const keys[] = {"source", "sampler"};
    uint32_t sampler[] = {wrap_code(fields_text(sampling, "wrap_u")), wrap_code(fields_text(sampling, "wrap_v")),
                          fields_number(sampling, "nearest", 0) != 0 ? NEAREST : LINEAR};
    uint32_t texture[] = {
        image, add_once(exporter, GLB_SAMPLERS, &exporter->samplers, sampler_keys, sampler, COUNT_OF(sampler))};
    return add_once(exporter, GLB_TEXTURES, &exporter->textures, keys, texture, COUNT_OF(texture));
}

static void write_transform(const Writing *writing, Fields sampling) {
    JsonWriter *writer = writing->writer;
    double offset[] = {0, 0};
    double scale[] = {1, 1};
    double rotation = fields_number(sampling, "rotation", 0);
    fields_numbers(sampling, "offset", offset, 2);
    fields_numbers(sampling, "scale", scale, 2);
    if (offset[0] == 0 && offset[1] == 0 && scale[0] == 1 && scale[1] == 1 && rotation == 0)
        return;
    json_begin_object(json_member(writer, "extensions"));
    json_begin_object(glb_extension(writing->exporter->glb, writer, "KHR_texture_transform"));
    json_write_vector(json_member(writer, "offset"), offset, 2);
    json_write_vector(json_member(writer, "scale"), scale, 2);
    json_write_float(json_member(writer, "rotation"), (float)rotation);
    json_end_object(writer);
    json_end_object(writer);
}

// `word` starts the names of the map's fields. `factor_key` may be null.
static void write_map(Writing *writing, const char *key, const char *word, const char *factor_key, double factor) {
    Exporter *exporter = writing->exporter;
    JsonWriter *writer = writing->writer;
    Arena *scratch = exporter->loaded->unpacker.arena;
    Str name = fields_text(writing->material, str_format(scratch, "%s_map", word).data);
    Fields sampling = fields_get(writing->material, str_format(scratch, "%s_sampling", word).data);
    const pc_texture_view *texture = pc_get_texture(exporter->loaded->context, exporter_acquire(exporter, name));
    if (!texture)
        return;
    uint32_t uv_set = (uint32_t)clamped(fields_number(sampling, "uv_set", 0), 0, EXPORT_MAX_UV_SETS - 1);
    writing->uv_set_count = MAX(writing->uv_set_count, uv_set + 1);
    json_begin_object(json_member(writer, key));
    json_write_uint(json_member(writer, "index"), add_texture(exporter, add_image(exporter, name, texture), sampling));
    json_write_uint(json_member(writer, "texCoord"), uv_set);
    if (factor_key)
        json_write_float(json_member(writer, factor_key), (float)factor);
    write_transform(writing, sampling);
    json_end_object(writer);
}

static void write_surface(Writing *writing) {
    JsonWriter *writer = writing->writer;
    Fields material = writing->material;
    double color[] = {1, 1, 1, 1};
    fields_numbers(material, "base_color", color, COUNT_OF(color));
    for (size_t i = 0; i < COUNT_OF(color); i++)
        color[i] = clamped(color[i], 0, 1);
    json_begin_object(json_member(writer, "pbrMetallicRoughness"));
    json_write_vector(json_member(writer, "baseColorFactor"), color, COUNT_OF(color));
    json_write_float(json_member(writer, "metallicFactor"),
                     (float)clamped(fields_number(material, "metallic", 0), 0, 1));
    json_write_float(json_member(writer, "roughnessFactor"),
                     (float)clamped(fields_number(material, "roughness", 1), 0, 1));
    write_map(writing, "baseColorTexture", "base_color", NULL, 0);
    write_map(writing, "metallicRoughnessTexture", "metallic_roughness", NULL, 0);
    json_end_object(writer);
    write_map(writing, "normalTexture", "normal", "scale", fields_number(material, "normal_scale", 1));
    write_map(writing, "occlusionTexture", "occlusion", "strength",
              clamped(fields_number(material, "occlusion_strength", 1), 0, 1));
}

static void write_sides(const Writing *writing) {
    JsonWriter *writer = writing->writer;
    Str mode = fields_text(writing->material, "alpha_mode");
    if (str_is(mode, "PC_ALPHA_BLEND") || str_is(mode, "PC_ALPHA_MASK"))
        json_write_string(json_member(writer, "alphaMode"), str_skip(mode, strlen("PC_ALPHA_")));
    if (str_is(mode, "PC_ALPHA_MASK"))
        json_write_float(json_member(writer, "alphaCutoff"),
                         (float)clamped(fields_number(writing->material, "alpha_cutoff", 0.5), 0, FLT_MAX));
    if (fields_number(writing->material, "double_sided", 0) != 0)
        json_write_bool(json_member(writer, "doubleSided"), true);
}

// The factor ends at 1, and an extension has the rest.
static void write_glow(Writing *writing) {
    JsonWriter *writer = writing->writer;
    Glb *glb = writing->exporter->glb;
    double color[] = {0, 0, 0};
    double strength = split_brightness(writing->material, "emissive", color);
    json_write_vector(json_member(writer, "emissiveFactor"), color, COUNT_OF(color));
    write_map(writing, "emissiveTexture", "emissive", NULL, 0);
    bool is_unlit = fields_number(writing->material, "unlit", 0) != 0;
    if (!is_unlit && strength == 1)
        return;
    json_begin_object(json_member(writer, "extensions"));
    json_begin_object(glb_extension(glb, writer, is_unlit ? "KHR_materials_unlit" : "KHR_materials_emissive_strength"));
    if (!is_unlit)
        json_write_float(json_member(writer, "emissiveStrength"), (float)strength);
    json_end_object(writer);
    json_end_object(writer);
}

ExportedMaterial export_material(Exporter *exporter, Str name) {
    uint32_t index =
        str_map_add(exporter->arena, &exporter->material_indices, name, (uint32_t)exporter->materials.count);
    if (index < exporter->materials.count)
        return exporter->materials.items[index];
    Writing writing = {exporter, glb_begin(exporter->glb, GLB_MATERIALS),
                       .material = loaded_data(exporter->loaded, exporter_acquire(exporter, name), "Material")};
    json_write_string(json_member(writing.writer, "name"), name.size ? name : STR("none"));
    if (writing.material.type) {
        write_surface(&writing);
        write_sides(&writing);
        write_glow(&writing);
    } else {
        json_write_raw(json_member(writing.writer, "pbrMetallicRoughness"), STR(PLAIN_GREY));
    }
    VEC_PUSH(exporter->arena, &exporter->materials,
             (ExportedMaterial){glb_end(exporter->glb, GLB_MATERIALS), writing.uv_set_count});
    return *VEC_LAST(&exporter->materials);
}
