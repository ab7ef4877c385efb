// The container, the extensions, and the hierarchy of nodes.
#include "import/gltf/read.h"

#include "base/text.h"
#include "import/gltf/gltf.h"

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

bool gltf_recognises(Str bytes) {
    Arena arena = {0};
    bool is_json = str_starts_with(str_trim(text_decode(&arena, str_prefix(bytes, 4096))), "{");
    arena_free(&arena);
    return is_json || str_starts_with(bytes, "glTF");
}

static uint32_t u32_at(Str bytes, size_t offset) {
    uint32_t value;
    memcpy(&value, bytes.data + offset, sizeof value);
    return value;
}

_Noreturn static void refuse_version(Import *import, Place place, Str version) {
    import_fail(import, DIAG_VERSION, place, "this is glTF %.*s, and only glTF 2 is read; export it again as glTF 2.0",
                STR_ARG(version));
}

// Returns the JSON chunk.
static Str open_glb(Gltf *gltf, Str bytes) {
    Import *import = gltf->import;
    if (bytes.size >= GLB_HEADER_SIZE && u32_at(bytes, 4) != 2)
        refuse_version(import, (Place){0}, str_format(&import->working, "%u", u32_at(bytes, 4)));
    if (bytes.size < GLB_HEADER_SIZE || u32_at(bytes, 8) > bytes.size)
        gltf_fail(gltf, (Json){0}, "the file is cut short: it ends at byte %zu of %u", bytes.size,
                  bytes.size < GLB_HEADER_SIZE ? GLB_HEADER_SIZE : u32_at(bytes, 8));
    bytes.size = u32_at(bytes, 8);
    Str json = {0};
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= bytes.size;) {
        Str chunk = {bytes.data + at + CHUNK_HEADER_SIZE, u32_at(bytes, at)};
        if (chunk.size > bytes.size - at - CHUNK_HEADER_SIZE)
            gltf_fail(gltf, (Json){0}, "the chunk at byte %zu runs past the end of the file", at);
        if (!json.data && memcmp(bytes.data + at + 4, "JSON", 4) == 0)
            json = chunk;
        else if (!gltf->binary_chunk.data && memcmp(bytes.data + at + 4, "BIN", 4) == 0)
            gltf->binary_chunk = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!json.data)
        gltf_fail(gltf, (Json){0}, "there is no JSON chunk after the header, at byte %d", GLB_HEADER_SIZE);
    while (json.size && json.data[json.size - 1] == 0)
        json.size--;
    return json;
}

static void check_version_and_extensions(Gltf *gltf) {
    static const char *const known[] = {"EXT_mesh_gpu_instancing",
                                        "EXT_meshopt_compression",
                                        "EXT_texture_webp",
                                        "KHR_draco_mesh_compression",
                                        "KHR_lights_punctual",
                                        "KHR_materials_emissive_strength",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_unlit",
                                        "KHR_mesh_quantization",
                                        "KHR_texture_basisu",
                                        "KHR_texture_transform",
                                        NULL};
    Json version = json_get(json_get(gltf->root, "asset"), "version");
    if (!json_exists(version))
        import_fail(gltf->import, DIAG_WRONG_FORMAT, json_place(gltf->root),
                    "this JSON is no glTF: it lacks asset.version");
    Str written = json_kind(version) == JSON_STRING ? json_string(version) : json_source(version);
    if (!str_is(written, "2") && !str_starts_with(written, "2."))
        refuse_version(gltf->import, json_place(version), written);
    JSON_EACH (name, gltf_member(gltf, gltf->root, "extensionsRequired", JSON_ARRAY))
        if (str_choice(json_string(name), known) == NOT_FOUND)
            import_fail(gltf->import, DIAG_EXTENSION, json_place(name),
                        "the file requires the extension %.*s, which is not read; export it without that",
                        STR_ARG(json_string(name)));
}

static void find_lists(Gltf *gltf) {
    gltf->accessors = gltf_list(gltf, gltf->root, "accessors");
    gltf->views = gltf_list(gltf, gltf->root, "bufferViews");
    gltf->buffers = gltf_list(gltf, gltf->root, "buffers");
    gltf->nodes = gltf_list(gltf, gltf->root, "nodes");
    gltf->meshes = gltf_list(gltf, gltf->root, "meshes");
    gltf->materials = gltf_list(gltf, gltf->root, "materials");
    gltf->textures = gltf_list(gltf, gltf->root, "textures");
    gltf->images = gltf_list(gltf, gltf->root, "images");
    gltf->samplers = gltf_list(gltf, gltf->root, "samplers");
    gltf->skins = gltf_list(gltf, gltf->root, "skins");
    gltf->cameras = gltf_list(gltf, gltf->root, "cameras");
    gltf->lights = gltf_list(gltf, gltf_extension(gltf, gltf->root, "KHR_lights_punctual"), "lights");
}

static Trs read_transform(Gltf *gltf, Json json) {
    double numbers[16];
    if (gltf_reals(gltf, json, "matrix", numbers, 16)) {
        Matrix matrix = matrix_from_columns(numbers);
        return trs_from_matrix(&matrix);
    }
    Trs trs = TRS_IDENTITY;
    gltf_reals(gltf, json, "translation", trs.position.v, 3);
    gltf_reals(gltf, json, "rotation", trs.rotation.v, 4);
    gltf_reals(gltf, json, "scale", trs.scale.v, 3);
    trs.rotation = quat_normalize(trs.rotation);
    return trs;
}

static void read_instances(Gltf *gltf, Json attributes, Node *node) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    Trs *instances = NULL;
    for (size_t part = 0; part < COUNT_OF(names); part++) {
        Json reference = gltf_member(gltf, attributes, names[part], JSON_NUMBER);
        if (!json_exists(reference))
            continue;
        GltfFloats floats = gltf_floats(gltf, reference, part == 1 ? 4 : 3);
        if (instances && floats.count != node->instance_count)
            gltf_fail(gltf, reference, "the instances' attributes differ in length");
        if (!instances) {
            node->instances = instances = IMPORT_ARRAY(gltf->import, Trs, floats.count);
            for (node->instance_count = 0; node->instance_count < floats.count; node->instance_count++)
                instances[node->instance_count] = TRS_IDENTITY;
        }
        for (size_t i = 0; i < floats.count; i++) {
            double *parts[] = {instances[i].position.v, instances[i].rotation.v, instances[i].scale.v};
            for (size_t k = 0; k < floats.width; k++)
                parts[part][k] = floats.values[i * floats.width + k];
            instances[i].rotation = quat_normalize(instances[i].rotation);
        }
    }
}

static void read_attachments(Gltf *gltf, Json json, Node *node) {
    uint32_t mesh = gltf_index(gltf, json_get(json, "mesh"), &gltf->meshes);
    uint32_t camera = gltf_index(gltf, json_get(json, "camera"), &gltf->cameras);
    uint32_t light =
        gltf_index(gltf, json_get(gltf_extension(gltf, json, "KHR_lights_punctual"), "light"), &gltf->lights);
    node->skin = gltf_index(gltf, json_get(json, "skin"), &gltf->skins);
    node->light = light == NO_INDEX ? NO_INDEX : gltf_add_light(gltf, light);
    node->camera = camera == NO_INDEX ? NO_INDEX : gltf_add_camera(gltf, camera);
    node->kind = mesh != NO_INDEX     ? NODE_MESH
                 : camera != NO_INDEX ? NODE_CAMERA
                 : light != NO_INDEX  ? NODE_LIGHT
                                      : NODE_EMPTY;
    if (mesh == NO_INDEX)
        return;
    node->mesh = gltf_add_mesh(gltf, mesh);
    node->materials = gltf->mesh_infos.items[node->mesh].materials;
    node->material_count = gltf->scene->meshes.items[node->mesh].slot_count;
    Json instancing = gltf_extension(gltf, json, "EXT_mesh_gpu_instancing");
    read_instances(gltf, gltf_member(gltf, instancing, "attributes", JSON_OBJECT), node);
}

static void add_node(Gltf *gltf, uint32_t index, Json reference, uint32_t parent, uint32_t depth) {
    if (gltf->nodes.made[index] != NO_INDEX)
        gltf_fail(gltf, reference, "nodes[%u] is in the scene twice, or inside itself", index);
    Json json = gltf_item(gltf, &gltf->nodes, index);
    uint32_t self = gltf->nodes.made[index] = (uint32_t)gltf->scene->nodes.count;
    Node *node = import_add_node(gltf->import, gltf_name(gltf, json), parent, depth);
    node->local = read_transform(gltf, json);
    gltf_read_extras(gltf, json, &node->properties);
    read_attachments(gltf, json, node);
    JSON_EACH (child, gltf_member(gltf, json, "children", JSON_ARRAY))
        add_node(gltf, gltf_index(gltf, child, &gltf->nodes), child, self, depth + 1);
}

// A file without scenes is a library, and all of it counts.
static void add_all_roots(Gltf *gltf) {
    bool *is_child = ARENA_ARRAY(&gltf->import->working, bool, gltf->nodes.count);
    for (uint32_t i = 0; i < gltf->nodes.count; i++)
        JSON_EACH (child, gltf_member(gltf, gltf_item(gltf, &gltf->nodes, i), "children", JSON_ARRAY))
            is_child[gltf_index(gltf, child, &gltf->nodes)] = true;
    for (uint32_t i = 0; i < gltf->nodes.count; i++)
        if (!is_child[i])
            add_node(gltf, i, (Json){0}, NO_INDEX, 0);
    for (uint32_t i = 0; i < gltf->nodes.count; i++)
        if (gltf->nodes.made[i] == NO_INDEX)
            gltf_fail(gltf, gltf_item(gltf, &gltf->nodes, i), "nodes[%u] is inside a loop of parents", i);
}

static void read_scene(Gltf *gltf) {
    GltfList scenes = gltf_list(gltf, gltf->root, "scenes");
    uint32_t index = gltf_index(gltf, json_get(gltf->root, "scene"), &scenes);
    gltf_read_extras(gltf, gltf->root, &gltf->scene->properties);
    if (scenes.count == 0) {
        add_all_roots(gltf);
        return;
    }
    Json scene = gltf_item(gltf, &scenes, index == NO_INDEX ? 0 : index);
    gltf_read_extras(gltf, scene, &gltf->scene->properties);
    JSON_EACH (root, gltf_member(gltf, scene, "nodes", JSON_ARRAY))
        add_node(gltf, gltf_index(gltf, root, &gltf->nodes), root, NO_INDEX, 0);
    if (scenes.count > 1 && gltf->scene->nodes.count < gltf->nodes.count)
        import_warn(gltf->import, json_place(scene), "the file has %u scenes, and only this one is read", scenes.count);
}

void gltf_read(Import *import) {
    static const char *const vast[] = {"accessors", "bufferViews", NULL};
    Str bytes = import->request->bytes;
    JsonOptions options = {.allow_duplicates = true, .allow_non_finite = true, .folded_lists = vast};
    Gltf gltf = {.import = import, .scene = import->scene, .json_options = options};
    gltf.root = json_parse(&import->working, import->request->file,
                           str_starts_with(bytes, "glTF") ? open_glb(&gltf, bytes) : bytes, options, import->diags);
    if (!json_exists(gltf.root))
        import_stop(import);
    check_version_and_extensions(&gltf);
    find_lists(&gltf);
    read_scene(&gltf);
    gltf_read_skins(&gltf);
    gltf_read_clips(&gltf);
}
