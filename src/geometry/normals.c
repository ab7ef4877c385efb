// A corner's normal is the mean of the faces that are smooth with it at its vertex, each weighted by its angle there.
#include "base/map.h"
#include "geometry/angles.h"
#include "geometry/repair.h"

// Sets of corners. Each leads to one that stands for its set.
static uint32_t *separate_sets(Arena *arena, size_t count) {
    uint32_t *sets = ARENA_RAW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        sets[i] = (uint32_t)i;
    return sets;
}

static uint32_t set_of(uint32_t *sets, uint32_t item) {
    while (sets[item] != item)
        item = sets[item] = sets[sets[item]];
    return item;
}

static void unite(uint32_t *sets, uint32_t a, uint32_t b) {
    a = set_of(sets, a);
    b = set_of(sets, b);
    sets[MAX(a, b)] = MIN(a, b);
}

// Where corners are vertices, as in glTF, faces share them. A face needs corners of its own to have its own normal.
static void unshare_corners(Arena *arena, Mesh *mesh) {
    mesh->corner_count = mesh->triangle_count * 3;
    for (MeshStream *stream = mesh->streams; stream < mesh->streams + mesh->stream_count; stream++) {
        uint32_t *indices = stream->indices ? ARENA_RAW(arena, uint32_t, mesh->corner_count) : NULL;
        for (size_t i = 0; indices && i < mesh->corner_count; i++)
            indices[i] = stream->indices[mesh->triangles[i]];
        stream->indices = indices ? indices : mesh->triangles;
    }
    mesh->corner_vertices = mesh->triangles;
    mesh->triangles = separate_sets(arena, mesh->corner_count);
}

// By corner. The triangles of one polygon share corners, and get one normal even if it is not flat.
static Vec3 *polygon_normals(Arena *arena, const Mesh *mesh) {
    uint32_t *polygons = separate_sets(arena, mesh->corner_count);
    Vec3 *normals = ARENA_ARRAY(arena, Vec3, mesh->corner_count);
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++)
        unite(polygons, mesh->triangles[i], mesh->triangles[i - i % 3]);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        Vec3 *sum = &normals[set_of(polygons, mesh->triangles[i * 3])];
        *sum = vec3_add(*sum, mesh_triangle_normal(mesh, i));
    }
    for (uint32_t i = 0; i < mesh->corner_count; i++)
        normals[i] = set_of(polygons, i) == i ? vec3_normalize(normals[i]) : normals[set_of(polygons, i)];
    return normals;
}

static void smooth_by_groups(Arena *arena, const Mesh *mesh, uint32_t *sets) {
    IdMap firsts = {0};
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++) {
        uint32_t corner = mesh->triangles[i];
        uint64_t key = (uint64_t)mesh->corner_vertices[corner] << 32;
        for (uint32_t groups = mesh->extras->smoothing_groups[i / 3]; groups; groups &= groups - 1)
            unite(sets, corner, id_map_add(arena, &firsts, key | (groups & (0 - groups)), corner));
    }
}

static uint64_t edge_key(uint32_t from, uint32_t to) {
    return (uint64_t)from << 32 | to;
}

// An edge is taken from each of its ends in turn, and joins the corners at that end.
static void smooth_by_edges(Arena *arena, const Mesh *mesh, uint32_t *sets) {
    enum { HARD = 0 };
    const uint32_t *hard = mesh->extras->hard_edges;
    IdMap firsts = {0}; // A corner plus one.
    for (size_t i = 0; i < (size_t)mesh->extras->hard_edge_count * 2; i++)
        id_map_add(arena, &firsts, edge_key(hard[i], hard[i ^ 1]), HARD);
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++) {
        uint32_t corner = mesh->triangles[i];
        for (size_t step = 1; step < 3; step++) {
            uint32_t other = mesh->triangles[i - i % 3 + (i + step) % 3];
            uint32_t first = id_map_add(
                arena, &firsts, edge_key(mesh->corner_vertices[corner], mesh->corner_vertices[other]), corner + 1);
            if (first != HARD)
                unite(sets, corner, first - 1);
        }
    }
}

static double corner_angle(const Mesh *mesh, size_t index) {
    const uint32_t *corners = mesh->triangles + index - index % 3;
    Vec3 own = mesh_corner_position(mesh, corners[index % 3]);
    return angle_between(vec3_subtract(mesh_corner_position(mesh, corners[(index + 1) % 3]), own),
                         vec3_subtract(mesh_corner_position(mesh, corners[(index + 2) % 3]), own));
}

// Without the noise in their last bits, the triangles of one plane get the same normal, and can share vertices.
static void store_normal(float *value, Vec3 normal) {
    for (size_t axis = 0; axis < 3; axis++)
        value[axis] = (float)(round(normal.v[axis] * 0x1p17) * 0x1p-17);
}

static void fill_normals(const Mesh *mesh, float *values) {
    Arena scratch = {0};
    const Vec3 *faces = polygon_normals(&scratch, mesh);
    uint32_t *sets = separate_sets(&scratch, mesh->corner_count);
    Vec3 *sums = ARENA_ARRAY(&scratch, Vec3, mesh->corner_count);
    if (mesh->extras && mesh->extras->hard_edges)
        smooth_by_edges(&scratch, mesh, sets);
    else if (mesh->extras && mesh->extras->smoothing_groups)
        smooth_by_groups(&scratch, mesh, sets);
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++) {
        Vec3 *sum = &sums[set_of(sets, mesh->triangles[i])];
        *sum = vec3_add(*sum, vec3_scale(faces[mesh->triangles[i]], corner_angle(mesh, i)));
    }
    for (uint32_t i = 0; i < mesh->corner_count; i++) {
        // Faces that lie back to back cancel out, and one that opens only when it moves has no normal.
        Vec3 sum = sums[set_of(sets, i)];
        Vec3 fallback = vec3_dot(faces[i], faces[i]) > 0 ? faces[i] : VEC3(0, 1, 0);
        store_normal(values + (size_t)i * 3, vec3_dot(sum, sum) > 1e-24 ? vec3_normalize(sum) : fallback);
    }
    arena_free(&scratch);
}

static bool is_zero(const float *normal) {
    return normal[0] == 0 && normal[1] == 0 && normal[2] == 0;
}

static bool has_gaps(const MeshStream *normals) {
    for (size_t i = 0; i < normals->count; i++)
        if (is_zero(normals->values + i * 3))
            return true;
    return false;
}

// Tangents that came without normals are dropped, as glTF says: they belong to other normals than these.
void mesh_make_normals(Arena *arena, Mesh *mesh) {
    size_t given = 0;
    while (given < mesh->stream_count && mesh->streams[given].kind != PC_STREAM_NORMAL)
        given++;
    bool has_some = given < mesh->stream_count;
    if (has_some && !has_gaps(&mesh->streams[given]))
        return;
    MeshStream *streams = ARENA_RAW(arena, MeshStream, mesh->stream_count + 1);
    size_t count = 0;
    for (size_t i = 0; i < mesh->stream_count; i++)
        if (has_some || mesh->streams[i].kind != PC_STREAM_TANGENT)
            streams[count++] = mesh->streams[i];
    mesh->streams = streams;
    mesh->stream_count = count;
    if (!mesh->corner_vertices)
        unshare_corners(arena, mesh);
    float *values = ARENA_RAW(arena, float, (size_t)mesh->corner_count * 3);
    fill_normals(mesh, values);
    for (uint32_t i = 0; has_some && i < mesh->corner_count; i++)
        if (!is_zero(stream_value(&streams[given], i)))
            memcpy(values + (size_t)i * 3, stream_value(&streams[given], i), 3 * sizeof(float));
    streams[has_some ? given : mesh->stream_count++] =
        (MeshStream){.kind = PC_STREAM_NORMAL, .count = mesh->corner_count, .values = values};
}
