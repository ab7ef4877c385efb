// A mesh's vertex buffer: where each stream lies in it, and its numbers in the platform's space and the chosen formats.
#include "cook/mesh.h"

#include <float.h>
#include <math.h>

enum { BLOCK_VERTICES = 16384 };

#define LARGEST_HALF 65504
#define SLACK 1e-3 // Art tools leave UVs and colours this far outside their range.

typedef struct Encoder {
    const Space *space;
    const Attributes *attributes;
    const pcf_stream *streams;
    const pcf_mesh *body;
    char *vertices;
    double *misfits; // By block and stream: a number that its format cannot hold, or zero.
} Encoder;

static size_t element_size(const MeshOptions *options, const Attribute *stream) {
    return pcf_element_size(stream->kind, mesh_options_format(options, stream->kind));
}

void write_stream_table(CookWriter *writer, const MeshOptions *options, const Attributes *streams, pcf_mesh *body) {
    body->streams = COOK_RESERVE(writer, pcf_stream, streams->count);
    pcf_stream *table = COOK_AT(writer, pcf_stream, body->streams);
    uint64_t size = 0;
    for (size_t first = 0, end = 0; first < streams->count; first = end) {
        bool is_alone =
            options->interleaving == INTERLEAVE_NONE || (options->interleaving == INTERLEAVE_ATTRIBUTES && first == 0);
        size_t stride = 0;
        for (end = first; end < (is_alone ? first + 1 : streams->count); end++) {
            const Attribute *stream = &streams->items[end];
            table[end] = (pcf_stream){stream->kind, stream->set, mesh_options_format(options, stream->kind),
                                      .offset = (uint32_t)(size + stride)};
            stride += element_size(options, stream);
        }
        for (size_t i = first; i < end; i++)
            table[i].stride = (uint32_t)stride;
        size += (uint64_t)stride * body->vertex_count;
    }
    body->vertices.count = cook_spend(writer, size) ? (uint32_t)size : 0;
}

// The nearest that a half holds. Dividing by a power of two is exact, so this rounds once, with ties to even.
static double round_to_half(double number) {
    int exponent;
    frexp(number, &exponent);
    double step = ldexp(1, MAX(exponent - 11, -24));
    return nearbyint(number / step) * step;
}

static uint16_t half_bits(double number) {
    double size = fabs(round_to_half(number));
    int exponent;
    double fraction = frexp(size, &exponent);
    int bits = size < 0x1p-14 ? (int)(size * 0x1p24) : ((exponent + 13) << 10) + (int)(fraction * 2048);
    return (uint16_t)(number < 0 && bits ? bits | 0x8000 : bits);
}

// False if it does not fit.
static bool store_number(char *element, pc_vertex_format format, size_t at, double number) {
    static const struct {
        double least;
        double most;
    } ranges[] = {{-FLT_MAX, FLT_MAX}, {-LARGEST_HALF, LARGEST_HALF}, {-1, 1}, {-1, 1}, {0, 1}, {0, 1}, {0, UINT16_MAX},
                  {0, UINT8_MAX}};
    double held = MIN(MAX(number, ranges[format].least), ranges[format].most);
    if (format == PC_VERTEX_FLOAT32)
        ((float *)(void *)element)[at] = (float)held + 0.0F;
    else if (format == PC_VERTEX_FLOAT16)
        ((uint16_t *)(void *)element)[at] = half_bits(held);
    else if (pcf_number_size(format) == 2)
        ((uint16_t *)(void *)element)[at] = (uint16_t)lround(held * pcf_format_one(format));
    else
        ((uint8_t *)element)[at] = (uint8_t)lround(held * pcf_format_one(format));
    return fabs(number - held) <= SLACK;
}

static Quat converted(const Encoder *encoder, const pcf_stream *stream, const float *value) {
    Quat numbers = {0};
    for (size_t i = 0; i < stream_width(stream->kind); i++)
        numbers.v[i] = value[i];
    if (encoder->space && stream->kind <= PC_STREAM_TANGENT) {
        Vec3 vector = (stream->kind == PC_STREAM_POSITION ? space_point : space_direction)(encoder->space,
                                                                                           vec3_from_floats(value));
        // A cross product gives the bitangent, and a mirror turns that round.
        numbers = (Quat){{vector.v[0], vector.v[1], vector.v[2], numbers.v[3] * space_sign(encoder->space)}};
    }
    for (size_t i = 0; i < 3 && stream->kind == PC_STREAM_POSITION && stream->format == PC_VERTEX_UNORM16; i++) {
        double extent = (double)encoder->body->max[i] - encoder->body->min[i];
        numbers.v[i] = extent > 0 ? MIN(MAX((numbers.v[i] - encoder->body->min[i]) / extent, 0), 1) : 0;
    }
    return numbers;
}

static void copy_floats(const Attribute *attribute, size_t first, size_t end, char *element, size_t stride) {
    size_t width = stream_width(attribute->kind);
    for (size_t vertex = first; vertex < end; vertex++, element += stride) {
        const float *value = attribute->values + attribute_index(attribute, vertex) * width;
        for (size_t i = 0; i < width; i++)
            ((float *)(void *)element)[i] = value[i] + 0.0F;
    }
}

static void encode_block(void *user, size_t block) {
    const Encoder *encoder = user;
    size_t first = block * BLOCK_VERTICES;
    size_t end = MIN(first + BLOCK_VERTICES, encoder->body->vertex_count);
    for (size_t index = 0; index < encoder->attributes->count; index++) {
        const Attribute *attribute = &encoder->attributes->items[index];
        const pcf_stream *stream = &encoder->streams[index];
        char *element = encoder->vertices + stream->offset + first * stream->stride;
        if (stream->format == PC_VERTEX_FLOAT32 && (!encoder->space || stream->kind > PC_STREAM_TANGENT)) {
            copy_floats(attribute, first, end, element, stream->stride);
            continue;
        }
        for (size_t vertex = first; vertex < end; vertex++, element += stream->stride) {
            Quat numbers = converted(encoder, stream, attribute_value(attribute, vertex));
            for (size_t i = 0; i < stream_width(stream->kind); i++)
                if (!store_number(element, stream->format, i, numbers.v[i]))
                    encoder->misfits[block * encoder->attributes->count + index] = numbers.v[i];
        }
    }
}

// A space takes axes to axes, so it takes a box's corners to the new box's. False if they are too large for floats.
static bool measure(const Space *space, const Attribute *positions, bool is_half, pcf_mesh *body) {
    float low[3] = {0};
    float high[3] = {0};
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        const float *position = attribute_value(positions, vertex);
        for (size_t i = 0; i < 3; i++) {
            low[i] = vertex && low[i] < position[i] ? low[i] : position[i];
            high[i] = vertex && high[i] > position[i] ? high[i] : position[i];
        }
    }
    Vec3 a = space ? space_point(space, vec3_from_floats(low)) : vec3_from_floats(low);
    Vec3 b = space ? space_point(space, vec3_from_floats(high)) : vec3_from_floats(high);
    for (size_t i = 0; i < 3; i++) {
        double ends[] = {MIN(a.v[i], b.v[i]), MAX(a.v[i], b.v[i])};
        if (MAX(-ends[0], ends[1]) > FLT_MAX / 2)
            return false;
        body->min[i] = (float)(is_half ? round_to_half(ends[0]) : ends[0]) + 0.0F;
        body->max[i] = (float)(is_half ? round_to_half(ends[1]) : ends[1]) + 0.0F;
    }
    return true;
}

static void report_misfits(const CookRequest *request, const Encoder *encoder, size_t blocks) {
    size_t count = encoder->attributes->count;
    for (size_t index = 0; index < count; index++) {
        const pcf_stream *stream = &encoder->streams[index];
        size_t block = 0;
        while (block < blocks && encoder->misfits[block * count + index] == 0)
            block++;
        if (block == blocks)
            continue;
        diag_report(request->diags, DIAG_OUT_OF_RANGE, place_of_file(request->file),
                    "%.*s has %g in its stream \"%.*s\", which the format %s cannot hold", STR_ARG(request->name),
                    encoder->misfits[block * count + index],
                    STR_ARG(stream_name(request->arena, stream->kind, stream->set)),
                    vertex_format_text(stream->format));
        diag_note(request->diags, "fix: give this scene a rule with another format for \"%s\" in \"mesh\": \"formats\"",
                  stream_kind_text(stream->kind));
    }
}

void write_vertices(CookWriter *writer, const MeshCooker *cooker, const Attributes *streams, pcf_mesh *body) {
    const CookRequest *request = writer->request;
    bool is_half = COOK_AT(writer, pcf_stream, body->streams)->format == PC_VERTEX_FLOAT16;
    if (!measure(cooker->space, streams->items, is_half, body)) {
        diag_report(request->diags, DIAG_OUT_OF_RANGE, place_of_file(request->file),
                    "%.*s is too large for floats in this platform's units", STR_ARG(request->name));
        return;
    }
    body->vertices = cook_reserve(writer, body->vertices.count, 1, PCF_FILE_ALIGN);
    size_t blocks = ((size_t)body->vertex_count + BLOCK_VERTICES - 1) / BLOCK_VERTICES;
    Encoder encoder = {cooker->space,
                       streams,
                       COOK_AT(writer, pcf_stream, body->streams),
                       body,
                       COOK_AT(writer, char, body->vertices),
                       ARENA_ARRAY(request->arena, double, blocks * streams->count)};
    crew_share(cooker->crew, blocks, encode_block, &encoder);
    report_misfits(request, &encoder, blocks);
}
