// One primitive's attributes and triangles, plain or Draco.
#include "import/gltf/gltf.h"
#include "import/gltf/modules.h"

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

const GltfFloats *gltf_attribute(const GltfPrimitive *primitive, Str name) {
    for (uint32_t i = 0; i < primitive->attribute_count; i++)
        if (str_equal(primitive->attributes[i].name, name))
            return &primitive->attributes[i].floats;
    return NULL;
}

// Zero for a colour, which may have three numbers or four. NO_INDEX for an attribute that the scene has no place for.
static uint32_t width_of(Str name) {
    if (str_is(name, "POSITION") || str_is(name, "NORMAL"))
        return 3;
    if (str_is(name, "TANGENT") || str_starts_with(name, "JOINTS_") || str_starts_with(name, "WEIGHTS_"))
        return 4;
    return str_starts_with(name, "TEXCOORD_") ? 2 : str_starts_with(name, "COLOR_") ? 0 : NO_INDEX;
}

static void *alloc_for_draco(void *user, uint64_t count, size_t item_size) {
    Import *import = user;
    return import_can_afford(import, count, item_size) ? arena_alloc(import->arena, (size_t)count, item_size) : NULL;
}

static void run_draco(Gltf *gltf, Json draco, DracoRequest *request) {
    Str reason;
    DracoDecode *decode = gltf_draco_decoder(&gltf->import->step, &reason);
    if (!decode)
        import_fail(gltf->import, DIAG_PART_MISSING, json_place(draco),
                    "this Precast cannot read Draco compression (%.*s); run precast doctor", STR_ARG(reason));
    uint32_t stride;
    Str bytes = gltf_view_bytes(gltf, gltf_require(gltf, draco, "bufferView", JSON_NUMBER), &stride);
    request->bytes = bytes.data;
    request->size = bytes.size;
    request->alloc = alloc_for_draco;
    request->user = gltf->import;
    if (!decode(request))
        gltf_fail(gltf, draco, "this Draco mesh cannot be decoded: %s", request->error);
}

static void read_draco(Gltf *gltf, Json draco, Json attributes, GltfPrimitive *primitive) {
    DracoAttribute wanted[GLTF_MAX_ATTRIBUTES];
    float scales[GLTF_MAX_ATTRIBUTES] = {0};
    DracoRequest request = {.attributes = wanted};
    Json ids = gltf_require(gltf, draco, "attributes", JSON_OBJECT);
    JSON_EACH (attribute, attributes) {
        Json id = json_find(ids, json_key(attribute));
        if (!json_exists(id) || width_of(json_key(attribute)) == NO_INDEX)
            continue;
        Json accessor = gltf_item(gltf, &gltf->accessors, gltf_index(gltf, attribute, &gltf->accessors));
        wanted[request.attribute_count] =
            (DracoAttribute){gltf_size(gltf, id, 0), gltf_accessor_width(gltf, accessor), NULL, false};
        scales[request.attribute_count] = gltf_accessor_scale(gltf, accessor);
        primitive->attributes[request.attribute_count++].name = json_key(attribute);
    }
    run_draco(gltf, draco, &request);
    for (uint32_t i = 0; i < request.attribute_count; i++) {
        for (size_t k = 0; !wanted[i].normalized && k < (size_t)request.vertex_count * wanted[i].width; k++)
            wanted[i].values[k] *= scales[i];
        primitive->attributes[i].floats = (GltfFloats){wanted[i].values, request.vertex_count, wanted[i].width};
    }
    primitive->attribute_count = request.attribute_count;
    primitive->triangles = request.triangles;
    primitive->triangle_count = request.triangle_count;
}

static void check_attributes(Gltf *gltf, Json attributes, GltfPrimitive *primitive) {
    const GltfFloats *positions = gltf_attribute(primitive, STR("POSITION"));
    primitive->vertex_count = positions->count;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        const GltfAttribute *attribute = &primitive->attributes[i];
        uint32_t width = attribute->floats.width;
        uint32_t wanted = width_of(attribute->name);
        if (attribute->floats.count != positions->count || (wanted ? width != wanted : width != 3 && width != 4))
            gltf_fail(gltf, json_find(attributes, attribute->name),
                      "%.*s has %u items of %u numbers, which does not fit %u positions", STR_ARG(attribute->name),
                      attribute->floats.count, width, positions->count);
    }
    if (!floats_are_finite(positions->values, (size_t)positions->count * 3))
        gltf_fail(gltf, json_get(attributes, "POSITION"), "a vertex of the mesh \"%.*s\" is not a finite number",
                  STR_ARG(primitive->mesh_name));
}

static void read_attributes(Gltf *gltf, Json attributes, Json draco, GltfPrimitive *primitive) {
    size_t count = json_count(attributes);
    if (count > GLTF_MAX_ATTRIBUTES)
        import_fail(gltf->import, DIAG_LIMIT, json_place(attributes),
                    "a primitive has more than the limit of %d attributes", GLTF_MAX_ATTRIBUTES);
    primitive->attributes = ARENA_ARRAY(&gltf->import->step, GltfAttribute, count);
    if (json_exists(draco))
        read_draco(gltf, draco, attributes, primitive);
    JSON_EACH (attribute, attributes) {
        Str name = json_key(attribute);
        if (width_of(name) != NO_INDEX && !gltf_attribute(primitive, name))
            primitive->attributes[primitive->attribute_count++] =
                (GltfAttribute){name, gltf_floats(gltf, attribute, 0)};
    }
    check_attributes(gltf, attributes, primitive);
}

static void read_triangles(Gltf *gltf, uint32_t mode, GltfPrimitive *primitive) {
    Json reference = gltf_member(gltf, primitive->json, "indices", JSON_NUMBER);
    uint32_t count = primitive->vertex_count;
    const uint32_t *indices = json_exists(reference) ? gltf_indices(gltf, reference, &count) : NULL;
    primitive->triangle_count = mode == MODE_TRIANGLES ? count / 3 : MAX(count, 2) - 2;
    primitive->triangles = indices;
    if (mode == MODE_TRIANGLES && count % 3 != 0)
        import_warn(gltf->import, json_place(primitive->json),
                    "%u indices make no whole triangles; the rest is left out", count);
    if (mode == MODE_TRIANGLES && indices)
        return;
    uint32_t *triangles = IMPORT_ARRAY(gltf->import, uint32_t, (uint64_t)primitive->triangle_count * 3);
    for (uint32_t i = 0; i < primitive->triangle_count; i++) {
        uint32_t list[3] = {3 * i, 3 * i + 1, 3 * i + 2};
        uint32_t strip[3] = {i, i + 1 + i % 2, i + 2 - i % 2};
        uint32_t fan[3] = {i + 1, i + 2, 0};
        const uint32_t *corners = mode == MODE_TRIANGLES ? list : mode == MODE_STRIP ? strip : fan;
        for (size_t k = 0; k < 3; k++)
            triangles[(size_t)i * 3 + k] = indices ? indices[corners[k]] : corners[k];
    }
    primitive->triangles = triangles;
}

static void check_triangles(Gltf *gltf, const GltfPrimitive *primitive) {
    uint32_t largest = 0;
    for (size_t i = 0; i < (size_t)primitive->triangle_count * 3; i++)
        largest = MAX(largest, primitive->triangles[i]);
    if (primitive->triangle_count > 0 && largest >= primitive->vertex_count)
        gltf_fail(gltf, primitive->json, "a triangle of the mesh \"%.*s\" uses vertex %u, and the primitive has %u",
                  STR_ARG(primitive->mesh_name), largest, primitive->vertex_count);
}

static bool same_member(Json a, Json b, const char *key) {
    return str_equal(json_source(json_get(a, key)), json_source(json_get(b, key)));
}

bool gltf_read_primitive(Gltf *gltf, Str mesh_name, Json json, const GltfPrimitive *previous,
                         GltfPrimitive *primitive) {
    Json attributes = gltf_require(gltf, json, "attributes", JSON_OBJECT);
    Json draco = gltf_extension(gltf, json, "KHR_draco_mesh_compression");
    uint32_t mode = gltf_size(gltf, json_get(json, "mode"), MODE_TRIANGLES);
    if (mode > MODE_FAN)
        gltf_fail(gltf, json_get(json, "mode"), "%u is no primitive mode", mode);
    if (mode < MODE_TRIANGLES || !json_exists(json_get(attributes, "POSITION"))) {
        import_warn(gltf->import, json_place(json), "a primitive %s is left out",
                    mode < MODE_TRIANGLES ? "of points or lines" : "without positions");
        return false;
    }
    bool shares = previous && !json_exists(draco) && same_member(json, previous->json, "attributes") &&
                  same_member(json, previous->json, "targets") && same_member(json, previous->json, "extensions");
    *primitive = shares ? *previous : (GltfPrimitive){0};
    primitive->mesh_name = mesh_name;
    primitive->json = json;
    primitive->shares_vertices = shares;
    if (!shares)
        read_attributes(gltf, attributes, draco, primitive);
    if (!json_exists(draco))
        read_triangles(gltf, mode, primitive);
    check_triangles(gltf, primitive);
    return true;
}
