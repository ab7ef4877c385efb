// A Mesh object: interleaved vertex streams and an index buffer, both in hex.
#include "import/unity/embedded.h"

#include <math.h>

enum { MOST_CHANNELS = 14, OLD_CHANNELS = 8, MOST_STREAMS = 4, STREAM_ALIGNMENT = 16, TOPOLOGY_QUADS = 2 };

// From Mesh version 10 on. Before, one more kind of byte came third.
typedef enum Format { FORMAT_FLOAT, FORMAT_HALF, FORMAT_UNORM8, FORMAT_SNORM8, FORMAT_UNORM16, FORMAT_SNORM16 } Format;
static const uint8_t FORMAT_SIZES[] = {4, 2, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4};

typedef struct Channel {
    uint64_t stream;
    uint64_t offset;
    uint64_t format;
    uint64_t width; // Zero if it is absent.
} Channel;

typedef struct Reading {
    Import *import;
    Place place;
    Str data;
    uint64_t vertex_count;
    Channel channels[MOST_CHANNELS];
    size_t channel_count;
    uint64_t starts[MOST_STREAMS];
    uint64_t strides[MOST_STREAMS];
} Reading;

_Noreturn static void fail(const Reading *reading, const char *cause) {
    import_fail(reading->import, DIAG_SCENE_DAMAGED, reading->place, "this mesh's %s", cause);
}

static void read_layout(Reading *reading, const Yaml *body) {
    const Yaml *channels = yaml_get(yaml_get(body, "m_VertexData"), "m_Channels");
    bool is_old = yaml_integer(yaml_get(body, "serializedVersion")) < 10;
    reading->channel_count = MIN(yaml_count(channels), MOST_CHANNELS);
    for (size_t i = 0; i < reading->channel_count; i++) {
        const Yaml *item = yaml_item(channels, i);
        Channel channel = {(uint64_t)yaml_integer(yaml_get(item, "stream")),
                           (uint64_t)yaml_integer(yaml_get(item, "offset")),
                           (uint64_t)yaml_integer(yaml_get(item, "format")),
                           (uint64_t)yaml_integer(yaml_get(item, "dimension")) & 0xf};
        channel.format -= is_old && channel.format > FORMAT_UNORM8;
        if (channel.width == 0)
            continue;
        if (channel.stream >= MOST_STREAMS || channel.offset > UINT8_MAX || channel.format >= COUNT_OF(FORMAT_SIZES))
            fail(reading, "vertex layout makes no sense");
        reading->channels[i] = channel;
        reading->strides[channel.stream] =
            MAX(reading->strides[channel.stream], channel.offset + channel.width * FORMAT_SIZES[channel.format]);
    }
    for (uint64_t stream = 0, end = 0; stream < MOST_STREAMS; stream++) {
        reading->starts[stream] = (end + STREAM_ALIGNMENT - 1) / STREAM_ALIGNMENT * STREAM_ALIGNMENT;
        end =
            reading->strides[stream] ? reading->starts[stream] + reading->strides[stream] * reading->vertex_count : end;
        if (reading->vertex_count > reading->data.size || end > reading->data.size || reading->channels[0].width == 0)
            fail(reading, "vertex data is cut off");
    }
}

static float from_half(uint32_t bits) {
    uint32_t exponent = bits >> 10 & 0x1f;
    float size = exponent == 0x1f
                     ? INFINITY
                     : ldexpf((float)((bits & 0x3ff) | (exponent ? 0x400 : 0)), (int)MAX(exponent, 1) - 25);
    return bits >> 15 ? -size : size;
}

static float decode(const char *bytes, uint64_t format) {
    uint32_t bits = (uint32_t)little_endian(bytes, FORMAT_SIZES[format]);
    float value;
    memcpy(&value, &bits, sizeof value);
    switch (format) {
    case FORMAT_FLOAT: return value;
    case FORMAT_HALF: return from_half(bits);
    case FORMAT_UNORM8: return (float)bits / UINT8_MAX;
    case FORMAT_SNORM8: return MAX((float)(int8_t)bits / INT8_MAX, -1);
    case FORMAT_UNORM16: return (float)bits / UINT16_MAX;
    case FORMAT_SNORM16: return MAX((float)(int16_t)bits / INT16_MAX, -1);
    default: return (float)bits;
    }
}

// Mirrored in X, and with V from the top.
static const float *read_channel(const Reading *reading, const Channel *channel, pc_stream_kind kind) {
    size_t width = stream_width(kind);
    float *values = IMPORT_ARRAY(reading->import, float, reading->vertex_count *width);
    for (size_t vertex = 0; vertex < reading->vertex_count; vertex++) {
        const char *bytes = reading->data.data + reading->starts[channel->stream] +
                            vertex * reading->strides[channel->stream] + channel->offset;
        float *value = values + vertex * width;
        for (size_t i = 0; i < width; i++)
            value[i] = i < channel->width ? decode(bytes + i * FORMAT_SIZES[channel->format], channel->format)
                                          : (float)(i == 3);
        if (kind == PC_STREAM_UV)
            value[1] = 1 - value[1];
        else if (kind != PC_STREAM_COLOR)
            value[0] = 0 - value[0];
        if (kind == PC_STREAM_TANGENT)
            value[3] = -value[3];
    }
    return values;
}

static void read_streams(const Reading *reading, Mesh *mesh) {
    enum { NEW_UV_END = 12 };
    static const pc_stream_kind olds[] = {PC_STREAM_POSITION, PC_STREAM_NORMAL, PC_STREAM_COLOR, PC_STREAM_UV,
                                          PC_STREAM_UV,       PC_STREAM_UV,     PC_STREAM_UV,    PC_STREAM_TANGENT};
    static const pc_stream_kind news[] = {PC_STREAM_POSITION, PC_STREAM_NORMAL, PC_STREAM_TANGENT, PC_STREAM_COLOR};
    mesh->positions = read_channel(reading, &reading->channels[0], PC_STREAM_POSITION);
    if (!floats_are_finite(mesh->positions, 3 * (size_t)mesh->vertex_count))
        fail(reading, "positions are not all finite");
    mesh->streams = IMPORT_ARRAY(reading->import, MeshStream, MOST_CHANNELS);
    for (size_t i = 1; i < MIN(reading->channel_count, NEW_UV_END); i++) {
        pc_stream_kind kind = reading->channel_count <= OLD_CHANNELS ? olds[i]
                              : i < COUNT_OF(news)                   ? news[i]
                                                                     : PC_STREAM_UV;
        const float *values = reading->channels[i].width ? read_channel(reading, &reading->channels[i], kind) : NULL;
        if (values && floats_are_finite(values, (size_t)mesh->vertex_count * stream_width(kind)))
            mesh->streams[mesh->stream_count++] = (MeshStream){{0}, kind, mesh->vertex_count, values, NULL};
    }
}

typedef struct Triangles {
    IndexVec corners;
    IndexVec slots;
} Triangles;

// Each face goes the other way round in a mirror.
static void read_submesh(const Reading *reading, const Yaml *submesh, Str indices, size_t index_size, uint32_t slot,
                         Triangles *triangles) {
    int64_t topology = yaml_integer(yaml_get(submesh, "topology"));
    uint64_t start = (uint64_t)yaml_integer(yaml_get(submesh, "firstByte"));
    uint64_t count = (uint64_t)yaml_integer(yaml_get(submesh, "indexCount"));
    uint64_t base = (uint64_t)yaml_integer(yaml_get(submesh, "baseVertex"));
    size_t sides = topology == TOPOLOGY_QUADS ? 4 : 3;
    if (start > indices.size || count > (indices.size - start) / index_size)
        fail(reading, "index buffer is cut off");
    if (topology != 0 && topology != TOPOLOGY_QUADS) {
        import_warn(reading->import, reading->place, "this mesh's lines, points and strips are left out");
        return;
    }
    import_spend(reading->import, count, 4 * sizeof(uint32_t));
    for (size_t face = 0; face + sides <= count; face += sides) {
        for (size_t last = 2; last < sides; last++) {
            const size_t corners[] = {face, face + last, face + last - 1};
            for (size_t i = 0; i < COUNT_OF(corners); i++) {
                uint64_t vertex = base + little_endian(indices.data + start + corners[i] * index_size, index_size);
                if (vertex >= reading->vertex_count)
                    fail(reading, "indices name a vertex that it lacks");
                VEC_PUSH(reading->import->arena, &triangles->corners, (uint32_t)vertex);
            }
            VEC_PUSH(reading->import->arena, &triangles->slots, slot);
        }
    }
}

static bool can_read(const Reading *reading, const Yaml *body) {
    if (reading->vertex_count == 0 && yaml_integer(yaml_get(body, "m_MeshCompression")))
        import_warn(reading->import, reading->place,
                    "this mesh is compressed, and is left out; turn its Mesh Compression off");
    else if (yaml_count(yaml_get(body, "m_BindPose")) || yaml_count(yaml_get(yaml_get(body, "m_Shapes"), "shapes")))
        import_warn(reading->import, reading->place,
                    "this mesh's skin and blend shapes are left out; use the model that it came from");
    return reading->vertex_count > 0;
}

void unity_read_mesh(Import *import, const YamlFile *file, const YamlDocument *document) {
    const Yaml *body = &document->body;
    const Yaml *vertices = yaml_get(body, "m_VertexData");
    Reading reading = {import, yaml_place(file, body),
                       .vertex_count = (uint64_t)yaml_integer(yaml_get(vertices, "m_VertexCount"))};
    Str indices;
    if (!can_read(&reading, body))
        return;
    if (!yaml_hex(&import->step, yaml_text(yaml_get(vertices, "_typelessdata")), &reading.data) ||
        !yaml_hex(&import->step, yaml_text(yaml_get(body, "m_IndexBuffer")), &indices))
        fail(&reading, "data is not all hex digits");
    read_layout(&reading, body);
    Mesh mesh = {unity_part_key(import->arena, document->id), (uint32_t)reading.vertex_count,
                 .corner_count = (uint32_t)reading.vertex_count};
    Triangles triangles = {0};
    read_streams(&reading, &mesh);
    YAML_EACH (submesh, yaml_get(body, "m_SubMeshes"))
        read_submesh(&reading, submesh, indices, yaml_integer(yaml_get(body, "m_IndexFormat")) ? 4 : 2,
                     mesh.slot_count++, &triangles);
    mesh.triangle_count = (uint32_t)triangles.slots.count;
    mesh.triangles = triangles.corners.items;
    mesh.triangle_slots = triangles.slots.items;
    Node *node = import_add_node(import, mesh.name, NO_INDEX, 0);
    node->kind = NODE_MESH;
    node->mesh = (uint32_t)import->scene->meshes.count;
    VEC_PUSH(import->arena, &import->scene->meshes, mesh);
}
