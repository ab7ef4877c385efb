// A blend shape moves the source's vertices. Cooked, it lists each vertex that was made from one that moves.
#include "cook/mesh.h"

#include <float.h>

typedef struct Move {
    uint32_t vertex;
    uint32_t entry; // In the source's shape.
} Move;

typedef struct Mover {
    CookWriter *writer;
    const Space *space;
    bool has_normals;
    const uint32_t *first_copies; // By the source's vertex. With the next, a list of the cooked ones.
    const uint32_t *next_copies;
    Arena scratch;
    VEC(Move) moves;
} Mover;

static int compare_moves(const void *a, const void *b) {
    return COMPARE(((const Move *)a)->vertex, ((const Move *)b)->vertex);
}

static bool is_moved(const float *offsets, size_t entry) {
    return offsets && (offsets[entry * 3] != 0 || offsets[entry * 3 + 1] != 0 || offsets[entry * 3 + 2] != 0);
}

// If the source lists a vertex twice, the last one counts.
static void find_moves(Mover *mover, const BlendShape *shape, uint32_t *last_entries) {
    mover->moves.count = 0;
    for (uint32_t entry = 0; entry < shape->count; entry++)
        last_entries[shape->vertices ? shape->vertices[entry] : entry] = entry;
    for (uint32_t entry = 0; entry < shape->count; entry++) {
        uint32_t source = shape->vertices ? shape->vertices[entry] : entry;
        if (last_entries[source] != entry ||
            !(is_moved(shape->offsets, entry) || (mover->has_normals && is_moved(shape->normal_offsets, entry))))
            continue;
        for (uint32_t vertex = mover->first_copies[source]; vertex != NO_INDEX; vertex = mover->next_copies[vertex])
            VEC_PUSH(&mover->scratch, &mover->moves, (Move){vertex, entry});
    }
    VEC_SORT(&mover->moves, compare_moves);
}

static pcf_span write_offsets(const Mover *mover, const float *offsets, size_t count,
                              Vec3 (*convert)(const Space *, Vec3)) {
    pcf_span span = COOK_RESERVE(mover->writer, float, count * 3);
    float *values = COOK_AT(mover->writer, float, span);
    for (size_t i = 0; offsets && i < count; i++) {
        Vec3 offset = vec3_from_floats(offsets + (size_t)mover->moves.items[i].entry * 3);
        offset = mover->space ? convert(mover->space, offset) : offset;
        for (size_t axis = 0; axis < 3; axis++)
            values[i * 3 + axis] = (float)MIN(MAX(offset.v[axis], -FLT_MAX), FLT_MAX) + 0.0F;
    }
    return span;
}

static pcf_blend_shape write_shape(const Mover *mover, const BlendShape *shape) {
    CookWriter *writer = mover->writer;
    size_t count = mover->moves.count;
    pcf_blend_shape stored = {cook_string(writer, shape->name), shape->channel, shape->full_weight, shape->weight,
                              .vertices = COOK_RESERVE(writer, uint32_t, count)};
    uint32_t *vertices = COOK_AT(writer, uint32_t, stored.vertices);
    for (size_t i = 0; i < count; i++)
        vertices[i] = mover->moves.items[i].vertex;
    stored.position_offsets = write_offsets(mover, shape->offsets, count, space_point);
    stored.normal_offsets = write_offsets(mover, shape->normal_offsets,
                                          mover->has_normals && shape->normal_offsets ? count : 0, space_direction);
    return stored;
}

void write_blend_shapes(CookWriter *writer, const Space *space, const Mesh *source, const Attributes *streams,
                        pcf_mesh *body) {
    size_t count = source->extras ? source->extras->shapes.count : 0;
    body->blend_shapes = COOK_RESERVE(writer, pcf_blend_shape, count);
    if (count == 0)
        return;
    Mover mover = {writer, space, .has_normals = attributes_find(streams, PC_STREAM_NORMAL, 0) != NULL};
    uint32_t *firsts = ARENA_RAW(&mover.scratch, uint32_t, source->vertex_count);
    uint32_t *nexts = ARENA_RAW(&mover.scratch, uint32_t, body->vertex_count);
    uint32_t *last_entries = ARENA_RAW(&mover.scratch, uint32_t, source->vertex_count);
    mover.first_copies = memset(firsts, 0xff, source->vertex_count * sizeof *firsts);
    mover.next_copies = nexts;
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        nexts[vertex] = firsts[attribute_index(streams->items, vertex)];
        firsts[attribute_index(streams->items, vertex)] = vertex;
    }
    for (size_t i = 0; i < count; i++) {
        find_moves(&mover, &source->extras->shapes.items[i], last_entries);
        if (!cook_spend(writer, sizeof(pcf_blend_shape) + mover.moves.count * sizeof(float[7])))
            break;
        pcf_blend_shape stored = write_shape(&mover, &source->extras->shapes.items[i]);
        COOK_AT(writer, pcf_blend_shape, body->blend_shapes)[i] = stored;
    }
    arena_free(&mover.scratch);
}
