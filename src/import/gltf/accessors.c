// Typed arrays in views: strided, quantised and sparse.
#include "import/gltf/gltf.h"

enum { INT8 = 5120, UINT8, INT16, UINT16, UINT32 = 5125, FLOAT32 };

typedef struct Elements {
    const char *bytes; // Null for all zeros.
    uint32_t stride;
    uint32_t count;
    uint32_t width;
    uint32_t type;
} Elements;

static uint32_t size_of(uint32_t type) {
    return type <= UINT8 ? 1 : type <= UINT16 ? 2 : 4;
}

static uint32_t component_type(Gltf *gltf, Json owner) {
    Json value = gltf_require(gltf, owner, "componentType", JSON_NUMBER);
    uint32_t type = gltf_size(gltf, value, 0);
    if (type < INT8 || type > FLOAT32 || type == UINT16 + 1)
        gltf_fail(gltf, value, "%u is no component type", type);
    return type;
}

uint32_t gltf_accessor_width(Gltf *gltf, Json accessor) {
    static const char *const names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    Json type = gltf_require(gltf, accessor, "type", JSON_STRING);
    size_t index = str_choice(json_string(type), names);
    if (index == NOT_FOUND)
        gltf_fail(gltf, type, "an accessor of this type cannot be used here");
    return index == 4 ? 16 : (uint32_t)index + 1;
}

float gltf_accessor_scale(Gltf *gltf, Json accessor) {
    static const float largest[] = {127, 255, 32767, 65535, 1, 4294967295.0F, 1};
    bool normalized = json_bool(gltf_member(gltf, accessor, "normalized", JSON_BOOL));
    return normalized ? 1 / largest[component_type(gltf, accessor) - INT8] : 1;
}

// `owner` names the view and the offset.
static void locate(Gltf *gltf, Json owner, Elements *elements) {
    Json view = gltf_member(gltf, owner, "bufferView", JSON_NUMBER);
    if (!json_exists(view))
        return;
    uint32_t size = elements->width * size_of(elements->type);
    uint32_t offset = gltf_size(gltf, json_get(owner, "byteOffset"), 0);
    Str bytes = gltf_view_bytes(gltf, view, &elements->stride);
    elements->stride = elements->stride ? elements->stride : size;
    uint64_t needed = elements->count ? (uint64_t)(elements->count - 1) * elements->stride + size : 0;
    if (elements->stride < size || offset > bytes.size || needed > bytes.size - offset)
        gltf_fail(gltf, owner, "%u items of %u bytes from offset %u do not fit in a view of %zu bytes", elements->count,
                  size, offset, bytes.size);
    elements->bytes = bytes.data + offset;
}

static Elements elements_of(Gltf *gltf, Json accessor) {
    Elements elements = {.count = gltf_size(gltf, gltf_require(gltf, accessor, "count", JSON_NUMBER), 0)};
    elements.width = gltf_accessor_width(gltf, accessor);
    elements.type = component_type(gltf, accessor);
    locate(gltf, accessor, &elements);
    return elements;
}

static inline double load(const Elements *elements, size_t index, size_t component) {
    const char *at = elements->bytes + index * elements->stride + component * size_of(elements->type);
    union {
        int16_t int16;
        uint16_t uint16;
        uint32_t uint32;
        float real;
    } item;
    switch (elements->type) {
    case INT8: return (int8_t)*at;
    case UINT8: return (uint8_t)*at;
    case INT16: memcpy(&item, at, 2); return item.int16;
    case UINT16: memcpy(&item, at, 2); return item.uint16;
    case UINT32: memcpy(&item, at, 4); return item.uint32;
    default: memcpy(&item, at, 4); return item.real;
    }
}

// Writes floats, or with a scale of zero 32-bit indices.
static inline void convert(const Elements *from, size_t index, float scale, void *out, size_t out_index) {
    for (size_t k = 0; k < from->width; k++) {
        double value = from->bytes ? load(from, index, k) : 0;
        if (scale == 0)
            ((uint32_t *)out)[out_index] = (uint32_t)value;
        else
            ((float *)out)[out_index * from->width + k] = scale == 1 ? (float)value : MAX((float)value * scale, -1);
    }
}

static bool holds_indices(const Elements *elements) {
    return elements->width == 1 && (elements->type == UINT8 || elements->type == UINT16 || elements->type == UINT32);
}

static void apply_sparse(Gltf *gltf, Json sparse, const Elements *whole, float scale, void *out) {
    Json index_source = gltf_require(gltf, sparse, "indices", JSON_OBJECT);
    Json value_source = gltf_require(gltf, sparse, "values", JSON_OBJECT);
    uint32_t count = gltf_size(gltf, gltf_require(gltf, sparse, "count", JSON_NUMBER), 0);
    Elements indices = {.count = count, .width = 1, .type = component_type(gltf, index_source)};
    Elements values = {.count = count, .width = whole->width, .type = whole->type};
    locate(gltf, index_source, &indices);
    locate(gltf, value_source, &values);
    if (!indices.bytes || !values.bytes || !holds_indices(&indices) || count > whole->count)
        gltf_fail(gltf, sparse, "a sparse accessor needs views for its values and for as many unsigned indices");
    for (size_t i = 0; i < count; i++) {
        double index = load(&indices, i, 0);
        if (index >= whole->count)
            gltf_fail(gltf, sparse, "a sparse index is %.0f, and the accessor has %u items", index, whole->count);
        convert(&values, i, scale, out, (size_t)index);
    }
}

static const void *decode(Gltf *gltf, Json accessor, const Elements *elements, float scale) {
    Json sparse = gltf_member(gltf, accessor, "sparse", JSON_OBJECT);
    if (elements->bytes && !json_exists(sparse) && elements->type == (scale == 0 ? UINT32 : FLOAT32) &&
        elements->stride == elements->width * 4 && (uintptr_t)elements->bytes % 4 == 0) {
        // It costs nothing now, but many meshes may name it, and each will be cooked.
        import_spend(gltf->import, elements->count, elements->stride);
        return elements->bytes;
    }
    void *out = import_alloc(gltf->import, elements->count, (size_t)elements->width * 4);
    for (size_t i = 0; i < elements->count; i++)
        convert(elements, i, scale, out, i);
    if (json_exists(sparse))
        apply_sparse(gltf, sparse, elements, scale, out);
    return out;
}

static Json accessor_at(Gltf *gltf, Json reference) {
    uint32_t index = gltf_index(gltf, reference, &gltf->accessors);
    if (index == NO_INDEX)
        gltf_fail(gltf, reference, "this must be the index of an accessor");
    return gltf_item(gltf, &gltf->accessors, index);
}

GltfFloats gltf_floats(Gltf *gltf, Json reference, uint32_t width) {
    Json accessor = accessor_at(gltf, reference);
    Elements elements = elements_of(gltf, accessor);
    if (width && elements.width != width)
        gltf_fail(gltf, reference, "this needs an accessor with %u numbers an item, not %u", width, elements.width);
    return (GltfFloats){decode(gltf, accessor, &elements, gltf_accessor_scale(gltf, accessor)), elements.count,
                        elements.width};
}

const uint32_t *gltf_indices(Gltf *gltf, Json reference, uint32_t *count) {
    Json accessor = accessor_at(gltf, reference);
    Elements elements = elements_of(gltf, accessor);
    if (!holds_indices(&elements))
        gltf_fail(gltf, reference, "indices need an accessor of unsigned integers");
    *count = elements.count;
    return decode(gltf, accessor, &elements, 0);
}
