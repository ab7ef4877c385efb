// The bodies of cooked meshes and shapes. Their tables follow in the order of their members.
#ifndef PRECAST_RUNTIME_MESH_FORMAT_H
#define PRECAST_RUNTIME_MESH_FORMAT_H

#include "runtime/format.h"

#include <precast/mesh.h>

#define PCF_MAX_SHORT_VERTICES 65535 // So that no index is the one that restarts a strip.

typedef struct pcf_stream {
    uint32_t kind;
    uint32_t set;
    uint32_t format;
    uint32_t offset; // Into the mesh's vertices.
    uint32_t stride;
} pcf_stream;

typedef struct pcf_part {
    uint32_t slot;
    uint32_t first_index;
    uint32_t index_count;
} pcf_part;

typedef struct pcf_blend_shape {
    uint32_t name;
    uint32_t channel;
    float full_weight;
    float rest_weight;
    pcf_span vertices;         // uint32_t, ascending.
    pcf_span position_offsets; // float
    pcf_span normal_offsets;   // float, or none.
} pcf_blend_shape;

typedef struct pcf_mesh {
    uint32_t vertex_count;
    pcf_span streams;      // pcf_stream
    pcf_span parts;        // pcf_part
    pcf_span indices;      // Of pcf_index_size bytes each.
    pcf_span vertices;     // Bytes, aligned to PCF_FILE_ALIGN.
    pcf_span blend_shapes; // pcf_blend_shape; each one's arrays lie behind this table.
    float min[3];
    float max[3];
} pcf_mesh;

typedef struct pcf_shape {
    pcf_span points;            // float
    pcf_span triangles;         // uint32_t
    pcf_span polygons;          // pc_shape_polygon
    pcf_span corners;           // uint32_t
    pcf_span surfaces;          // uint32_t: their names.
    pcf_span triangle_surfaces; // uint16_t
    float min[3];
    float max[3];
} pcf_shape;

static inline uint32_t pcf_index_size(uint32_t vertex_count) {
    return vertex_count <= PCF_MAX_SHORT_VERTICES ? 2 : 4;
}

static inline uint32_t pcf_stream_width(pc_stream_kind kind) {
    return kind == PC_STREAM_UV ? 2 : kind == PC_STREAM_POSITION || kind == PC_STREAM_NORMAL ? 3 : 4;
}

static inline uint32_t pcf_number_size(pc_vertex_format format) {
    static const uint8_t sizes[] = {4, 2, 2, 1, 2, 1, 2, 1};
    return sizes[format];
}

// Of one vertex in one stream, with its padding.
static inline uint32_t pcf_element_size(pc_stream_kind kind, pc_vertex_format format) {
    return (pcf_stream_width(kind) * pcf_number_size(format) + 3) / 4 * 4;
}

// The stored number that stands for 1.
static inline float pcf_format_one(pc_vertex_format format) {
    static const float ones[] = {1, 1, 32767, 127, 65535, 255, 1, 1};
    return ones[format];
}

#endif
