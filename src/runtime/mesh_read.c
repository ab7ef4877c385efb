// Reads a mesh's vertices and indices on the CPU, whatever their formats.
#include "runtime/mesh_format.h"

#include <precast/components.h>

#include <string.h>

pc_asset pc_mesh_material(const pc_mesh *component, const pc_mesh_part *part) {
    for (size_t i = 0; i < component->materials.count; i++)
        if (strcmp(component->materials.items[i].slot.data, part->slot.data) == 0)
            return component->materials.items[i].material;
    return 0;
}

const pc_mesh_stream *pc_mesh_find_stream(const pc_mesh_view *mesh, pc_stream_kind kind, uint32_t set) {
    for (uint32_t i = 0; i < mesh->stream_count; i++)
        if (mesh->streams[i].kind == kind && mesh->streams[i].set == set)
            return &mesh->streams[i];
    return NULL;
}

// The cooker writes only finite ones.
static float from_half(uint16_t half) {
    unsigned exponent = half >> 10 & 31U;
    unsigned fraction = half & 1023U;
    float size = (exponent ? (float)(fraction + 1024) * (float)(1U << (exponent - 1)) : (float)fraction) * 0x1p-24F;
    return half >> 15 ? -size : size;
}

static float stored_number(const void *element, pc_vertex_format format, uint32_t at) {
    switch (format) {
    case PC_VERTEX_FLOAT32: return ((const float *)element)[at];
    case PC_VERTEX_FLOAT16: return from_half(((const uint16_t *)element)[at]);
    case PC_VERTEX_SNORM16: return ((const int16_t *)element)[at];
    case PC_VERTEX_SNORM8: return ((const int8_t *)element)[at];
    case PC_VERTEX_UNORM16:
    case PC_VERTEX_UINT16: return ((const uint16_t *)element)[at];
    default: return ((const uint8_t *)element)[at];
    }
}

void pc_mesh_read(const pc_mesh_view *mesh, const pc_mesh_stream *stream, uint32_t vertex, float numbers[4]) {
    const char *element = (const char *)mesh->vertices + stream->offset + (size_t)vertex * stream->stride;
    for (uint32_t i = 0; i < 4; i++)
        numbers[i] = i < stream->width ? stored_number(element, stream->format, i) / pcf_format_one(stream->format) : 0;
    for (uint32_t i = 0; i < 3 && stream->kind == PC_STREAM_POSITION && stream->format == PC_VERTEX_UNORM16; i++)
        numbers[i] = mesh->min[i] * (1 - numbers[i]) + mesh->max[i] * numbers[i];
}

uint32_t pc_mesh_index(const pc_mesh_view *mesh, uint32_t at) {
    return mesh->index_size == 2 ? ((const uint16_t *)mesh->indices)[at] : ((const uint32_t *)mesh->indices)[at];
}
