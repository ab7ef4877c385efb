// The result has a corner for each corner of each triangle. Cooking welds them.
#include "scene/merge.h"

enum { MOST_TRIANGLES = 20000000 };

typedef struct Merger {
    Mesh *out;
    float *positions;
    uint32_t *corner_vertices;
    uint32_t *triangles;
    uint32_t *slots;
} Merger;

static const MeshStream *nth_stream(const Mesh *mesh, pc_stream_kind kind, size_t set) {
    for (size_t i = 0; i < mesh->stream_count; i++)
        if (mesh->streams[i].kind == kind && set-- == 0)
            return &mesh->streams[i];
    return NULL;
}

static void add_streams(Arena *arena, const Mesh *meshes, const MeshPieces *pieces, size_t corners, Mesh *out) {
    VEC(MeshStream) streams = {0};
    for (pc_stream_kind kind = 0; kind <= PC_STREAM_COLOR; kind++) {
        for (size_t i = 0, set = 0; i < pieces->count; i++)
            for (const MeshStream *found; (found = nth_stream(&meshes[pieces->items[i].mesh], kind, set)); set++)
                VEC_PUSH(arena, &streams,
                         (MeshStream){found->name, kind, (uint32_t)corners,
                                      ARENA_RAW(arena, float, corners *stream_width(kind)), NULL});
    }
    out->streams = streams.items;
    out->stream_count = streams.count;
}

// A mirror turns the triangles inside out, so their corners go the other way round.
static uint32_t source_corner(const Mesh *mesh, size_t index, bool is_mirrored) {
    return mesh->triangles[is_mirrored && index % 3 ? index + 3 - 2 * (index % 3) : index];
}

static void fill_stream(const Merger *merger, const MeshStream *target, const MeshStream *source, const Mesh *mesh,
                        const Matrix *place) {
    static const float plain[STREAM_KIND_COUNT][4] = {[PC_STREAM_COLOR] = {1, 1, 1, 1}};
    bool is_mirrored = matrix_determinant(place) < 0;
    Matrix turn = target->kind == PC_STREAM_NORMAL ? matrix_for_normals(place) : *place;
    size_t width = stream_width(target->kind);
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++) {
        size_t corner = merger->out->corner_count + i;
        float *value = (float *)target->values + corner * width;
        memcpy(value, source ? stream_value(source, source_corner(mesh, i, is_mirrored)) : plain[target->kind],
               width * sizeof(float));
        if (target->kind != PC_STREAM_NORMAL && target->kind != PC_STREAM_TANGENT)
            continue;
        Vec3 way = vec3_normalize(matrix_direction(&turn, vec3_from_floats(value)));
        for (size_t axis = 0; axis < 3; axis++)
            value[axis] = (float)way.v[axis] + 0.0F;
        if (target->kind == PC_STREAM_TANGENT && is_mirrored)
            value[3] = -value[3];
    }
}

static void add_piece(const Merger *merger, const Mesh *mesh, const MeshPiece *piece) {
    Mesh *out = merger->out;
    bool is_mirrored = matrix_determinant(&piece->place) < 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 point = matrix_point(&piece->place, vec3_from_floats(mesh->positions + i * 3));
        for (size_t axis = 0; axis < 3; axis++)
            merger->positions[(out->vertex_count + i) * 3 + axis] = (float)point.v[axis] + 0.0F;
    }
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++) {
        uint32_t corner = out->corner_count + i;
        merger->corner_vertices[corner] =
            out->vertex_count + mesh_corner_vertex(mesh, source_corner(mesh, i, is_mirrored));
        merger->triangles[corner] = corner;
        merger->slots[corner / 3] = piece->slots.items[mesh_triangle_slot(mesh, i / 3)];
    }
    size_t sets[STREAM_KIND_COUNT] = {0};
    for (const MeshStream *stream = out->streams; stream && stream < out->streams + out->stream_count; stream++)
        fill_stream(merger, stream, nth_stream(mesh, stream->kind, sets[stream->kind]++), mesh, &piece->place);
    out->vertex_count += mesh->vertex_count;
    out->triangle_count += mesh->triangle_count;
    out->corner_count += mesh->triangle_count * 3;
}

bool scene_merge_meshes(Arena *arena, const Mesh *meshes, const MeshPieces *pieces, uint32_t slot_count, Mesh *merged) {
    size_t vertices = 0;
    size_t triangles = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        vertices += meshes[pieces->items[i].mesh].vertex_count;
        triangles += meshes[pieces->items[i].mesh].triangle_count;
    }
    if (MAX(vertices, triangles) > MOST_TRIANGLES)
        return false;
    Merger merger = {merged, ARENA_RAW(arena, float, vertices * 3), ARENA_RAW(arena, uint32_t, triangles * 3),
                     ARENA_RAW(arena, uint32_t, triangles * 3), ARENA_RAW(arena, uint32_t, triangles)};
    *merged = (Mesh){.slot_count = slot_count,
                     .positions = merger.positions,
                     .corner_vertices = merger.corner_vertices,
                     .triangles = merger.triangles,
                     .triangle_slots = merger.slots};
    add_streams(arena, meshes, pieces, triangles * 3, merged);
    for (size_t i = 0; i < pieces->count; i++)
        add_piece(&merger, &meshes[pieces->items[i].mesh], &pieces->items[i]);
    return true;
}
