#include "import/fbx/arrays.h"

#include "os/memory.h"

#include <libdeflate.h>
#include <math.h>

// No deflate stream expands more than this.
enum { MAX_DEFLATE_RATIO = 1032 };

static size_t size_of_type(char type) {
    return type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 1;
}

static void free_inflater(void *inflater) {
    libdeflate_free_decompressor(inflater);
}

static void inflate_array(const FbxFile *file, FbxRecord record, const FbxValue *array, void *out) {
    Import *import = file->import;
    if (!import->resource) {
        import->resource = libdeflate_alloc_decompressor();
        import->clean_up = free_inflater;
    }
    if (!import->resource || libdeflate_zlib_decompress(import->resource, array->bytes.data, array->bytes.size, out,
                                                        array->count * size_of_type(array->type), NULL) != 0)
        fbx_fail(file, record, "the compressed array of \"%.*s\" is damaged", STR_ARG(fbx_name(file, record)));
}

static inline double load_real(const FbxFile *file, char type, const char *at) {
    union {
        uint64_t bits;
        double real;
        float single;
    } item = {fbx_load_bits(file, at, size_of_type(type))};
    switch (type) {
    case 'd': return item.real;
    case 'f': return item.single;
    case 'l': return (double)(int64_t)item.bits;
    case 'i': return (int32_t)item.bits;
    default: return (double)item.bits;
    }
}

static inline void store_real(char type, char *at, double real) {
    if (type == 'd') {
        memcpy(at, &real, sizeof real);
    } else if (type == 'f') {
        float single = (float)real;
        memcpy(at, &single, sizeof single);
    } else {
        uint32_t index = fabs(real) <= UINT32_MAX ? (uint32_t)(int64_t)real : NO_INDEX;
        memcpy(at, &index, sizeof index);
    }
}

// `to` may be `from`, if its items are no larger.
static void convert(const FbxFile *file, const FbxValue *array, const char *from, char type, char *to) {
    size_t count = array->count;
    if (!file->big_endian && array->type == type) {
        if (to != from && count > 0)
            memcpy(to, from, count * size_of_type(type));
    } else if (!file->big_endian && array->type == 'd' && type == 'f') {
        for (size_t i = 0; i < count; i++) {
            double real;
            memcpy(&real, from + i * sizeof real, sizeof real);
            store_real('f', to + i * sizeof(float), real);
        }
    } else {
        for (size_t i = 0; i < count; i++)
            store_real(type, to + i * size_of_type(type),
                       load_real(file, array->type, from + i * size_of_type(array->type)));
    }
}

static void *read_packed(const FbxFile *file, Arena *arena, FbxRecord record, const FbxValue *array, char type) {
    uint64_t stored_size = (uint64_t)array->count * size_of_type(array->type);
    if (array->compressed ? stored_size > (uint64_t)array->bytes.size * MAX_DEFLATE_RATIO
                          : stored_size != array->bytes.size)
        fbx_fail(file, record, "the array of \"%.*s\" cannot hold the %u items that it declares",
                 STR_ARG(fbx_name(file, record)), array->count);
    import_spend(file->import, array->count, size_of_type(type));
    size_t size = array->count * size_of_type(type);
    if (array->compressed && stored_size >= size && stored_size > 16 << 10) {
        // Large arrays are narrowed where they were inflated, so that memory peaks once.
        char *items = arena_alloc(arena, (size_t)stored_size, 1);
        os_expect_to_fill(items, (size_t)stored_size);
        inflate_array(file, record, array, items);
        convert(file, array, items, type, items);
        return arena_resize(arena, items, (size_t)stored_size, size);
    }
    char *items = arena_alloc(arena, size, 1);
    const char *from = array->bytes.data;
    Arena *scratch = &file->import->scratch;
    if (array->compressed && array->count > 0) {
        char *inflated = arena_alloc(scratch, (size_t)stored_size, 1);
        inflate_array(file, record, array, inflated);
        from = inflated;
    }
    convert(file, array, from, type, items);
    arena_reset(scratch);
    return items;
}

static void *read_array(const FbxFile *file, Arena *arena, FbxRecord record, char type, uint32_t *count) {
    FbxRecord rest = record;
    FbxValue value = fbx_take_value(file, &rest);
    *count = value.count;
    if (value.kind == FBX_ARRAY)
        return read_packed(file, arena, record, &value, type);
    if (!record.start)
        return NULL;
    for (; value.kind != FBX_NONE; value = fbx_take_value(file, &rest)) {
        if (value.kind == FBX_ARRAY || value.kind == FBX_BYTES)
            fbx_fail(file, record, "\"%.*s\" should hold only numbers", STR_ARG(fbx_name(file, record)));
        ++*count;
    }
    import_spend(file->import, *count, size_of_type(type));
    char *items = arena_alloc(arena, *count, size_of_type(type));
    for (size_t i = 0; i < *count; i++)
        store_real(type, items + i * size_of_type(type), fbx_take_value(file, &record).real);
    return items;
}

float *fbx_floats(const FbxFile *file, Arena *arena, FbxRecord record, uint32_t *count) {
    return read_array(file, arena, record, 'f', count);
}

double *fbx_doubles(const FbxFile *file, Arena *arena, FbxRecord record, uint32_t *count) {
    return read_array(file, arena, record, 'd', count);
}

uint32_t *fbx_indices(const FbxFile *file, Arena *arena, FbxRecord record, uint32_t *count) {
    return read_array(file, arena, record, 'i', count);
}

uint32_t *fbx_float_bits(const FbxFile *file, Arena *arena, FbxRecord record, uint32_t *count) {
    FbxRecord rest = record;
    return read_array(file, arena, record, fbx_take_value(file, &rest).type == 'l' ? 'i' : 'f', count);
}
