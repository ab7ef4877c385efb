#include "export/glb.h"

#include "cook/writer.h"

#define ASSET "{\"generator\": \"Precast\", \"version\": \"2.0\"}"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, CHUNK_ALIGN = 4 };

Glb *glb_create(Arena *arena) {
    Glb *glb = ARENA_NEW(arena, Glb);
    glb->arena = glb->bytes.arena = arena;
    for (GlbList list = 0; list < GLB_LIST_COUNT; list++) {
        glb->texts[list].arena = arena;
        glb->writers[list].out = &glb->texts[list];
        json_begin_array(&glb->writers[list]);
    }
    return glb;
}

JsonWriter *glb_begin(Glb *glb, GlbList list) {
    json_begin_object(&glb->writers[list]);
    return &glb->writers[list];
}

uint32_t glb_end(Glb *glb, GlbList list) {
    json_end_object(&glb->writers[list]);
    return glb->counts[list]++;
}

uint32_t glb_add_view(Glb *glb, Str bytes, GlbTarget target) {
    JsonWriter *view = glb_begin(glb, GLB_VIEWS);
    json_write_uint(json_member(view, "buffer"), 0);
    json_write_uint(json_member(view, "byteOffset"), buffer_align(&glb->bytes, CHUNK_ALIGN));
    json_write_uint(json_member(view, "byteLength"), bytes.size);
    if (target)
        json_write_uint(json_member(view, "target"), target);
    buffer_add(&glb->bytes, bytes);
    return glb_end(glb, GLB_VIEWS);
}

// `stored` is how many items `numbers` has.
static void write_bound(JsonWriter *writer, const GlbArray *array, uint32_t stored, bool is_most) {
    const float *numbers = array->numbers;
    json_begin_array(writer);
    for (size_t i = 0; i < array->width; i++) {
        float bound = stored == array->count ? numbers[i] : 0;
        for (size_t at = i; at < (size_t)stored * array->width; at += array->width)
            bound = is_most ? MAX(bound, numbers[at]) : MIN(bound, numbers[at]);
        json_write_double(writer, bound);
    }
    json_end_array(writer);
}

static void write_sparse(Glb *glb, JsonWriter *writer, const GlbArray *array, Str numbers) {
    Str items = {(const char *)array->sparse_items, array->sparse_count * sizeof(uint32_t)};
    json_begin_object(writer);
    json_write_uint(json_member(writer, "count"), array->sparse_count);
    json_begin_object(json_member(writer, "indices"));
    json_write_uint(json_member(writer, "bufferView"), glb_add_view(glb, items, GLB_NO_TARGET));
    json_write_uint(json_member(writer, "componentType"), GLB_UINT32);
    json_end_object(writer);
    json_begin_object(json_member(writer, "values"));
    json_write_uint(json_member(writer, "bufferView"), glb_add_view(glb, numbers, GLB_NO_TARGET));
    json_end_object(writer);
    json_end_object(writer);
}

uint32_t glb_add_accessor(Glb *glb, GlbArray array) {
    static const char *const shapes[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    uint32_t stored = !array.numbers ? 0 : array.sparse_items ? array.sparse_count : array.count;
    Str numbers = {array.numbers, (size_t)stored * array.width * (array.component == GLB_UINT16 ? 2 : 4)};
    JsonWriter *accessor = glb_begin(glb, GLB_ACCESSORS);
    json_write_text(json_member(accessor, "type"), shapes[array.width]);
    json_write_uint(json_member(accessor, "componentType"), array.component);
    json_write_uint(json_member(accessor, "count"), array.count);
    if (stored && array.sparse_items)
        write_sparse(glb, json_member(accessor, "sparse"), &array, numbers);
    else if (stored)
        json_write_uint(json_member(accessor, "bufferView"), glb_add_view(glb, numbers, array.target));
    if (array.has_bounds) {
        write_bound(json_member(accessor, "min"), &array, stored, false);
        write_bound(json_member(accessor, "max"), &array, stored, true);
    }
    return glb_end(glb, GLB_ACCESSORS);
}

JsonWriter *glb_extension(Glb *glb, JsonWriter *writer, const char *name) {
    if (str_index(&glb->extensions, str_from(name)) == NOT_FOUND)
        VEC_PUSH(glb->arena, &glb->extensions, str_from(name));
    return json_member(writer, name);
}

static void write_list(Glb *glb, JsonWriter *writer, GlbList list) {
    static const char *const names[GLB_LIST_COUNT] = {"nodes",      "meshes",    "materials",   "textures",
                                                      "samplers",   "images",    "cameras",     "skins",
                                                      "animations", "accessors", "bufferViews", "lights"};
    json_end_array(&glb->writers[list]);
    if (glb->counts[list])
        json_write_raw(json_member(writer, names[list]), buffer_text(&glb->texts[list]));
}

static void write_json(Glb *glb, JsonWriter *writer) {
    json_begin_object(writer);
    json_write_raw(json_member(writer, "asset"), STR(ASSET));
    json_write_uint(json_member(writer, "scene"), 0);
    json_write_raw(json_member(writer, "scenes"), STR("[{\"nodes\": [0]}]"));
    for (GlbList list = 0; list < GLB_LIGHTS; list++)
        write_list(glb, writer, list);
    if (glb->bytes.size)
        json_write_raw(json_member(writer, "buffers"),
                       str_format(glb->arena, "[{\"byteLength\": %zu}]", glb->bytes.size));
    if (glb->counts[GLB_LIGHTS]) {
        json_begin_object(json_member(writer, "extensions"));
        json_begin_object(glb_extension(glb, writer, "KHR_lights_punctual"));
        write_list(glb, writer, GLB_LIGHTS);
        json_end_object(writer);
        json_end_object(writer);
    }
    if (glb->extensions.count)
        json_write_strings(json_member(writer, "extensionsUsed"), &glb->extensions);
    json_end_object(writer);
}

static void add_chunk(Buffer *file, const char *kind, const Buffer *content) {
    buffer_add_bytes(file, &(uint32_t){(uint32_t)content->size}, sizeof(uint32_t));
    buffer_add_bytes(file, kind, sizeof(uint32_t));
    buffer_add_bytes(file, content->data, content->size);
}

Str glb_finish(Glb *glb) {
    Buffer json = {.arena = glb->arena};
    Buffer file = {.arena = glb->arena};
    buffer_align(&glb->bytes, CHUNK_ALIGN);
    write_json(glb, &(JsonWriter){.out = &json});
    buffer_fill(&json, ' ', -json.size % CHUNK_ALIGN);
    size_t size = GLB_HEADER + CHUNK_HEADER + json.size + (glb->bytes.size ? CHUNK_HEADER + glb->bytes.size : 0);
    if (size > UINT32_MAX)
        return (Str){0};
    buffer_reserve(&file, size);
    buffer_add_text(&file, "glTF");
    buffer_add_bytes(&file, (uint32_t[]){2, (uint32_t)size}, 2 * sizeof(uint32_t));
    add_chunk(&file, "JSON", &json);
    if (glb->bytes.size)
        add_chunk(&file, "BIN", &glb->bytes);
    return buffer_text(&file);
}

bool glb_is_own(Str bytes) {
    return str_starts_with(str_skip(bytes, GLB_HEADER + CHUNK_HEADER), "{\"asset\": " ASSET);
}
