// Tangents by the method of Mikkelsen's "Simulation of Wrinkled Surfaces Revisited", which bakers know as MikkTSpace.
//
// The triangles round a point (a position, a normal and a UV) fall into fans: runs that share edges, and whose UVs are
// all mirrored or all not. A fan's tangent is the sum of its triangles' directions of growing U. Each is laid into the
// normal's plane, made unit length, and weighted by the triangle's angle in that plane.
//
// Most points have one fan that closes, and are summed straight from the list of triangles. Only the rest are taken
// apart.
#include "base/map.h"
#include "geometry/corners.h"
#include "geometry/indexed.h"

#include <math.h>

enum { BLOCK_POINTS = 16384, FEW_WEDGES = 16, MOST_RANGES = 8 };

// What is known of a point's triangles. It has one closed fan if just one of the first two is set.
enum { HAS_PLAIN = 1, HAS_MIRRORED = 2, HAS_OTHER = 4 };

// A triangle, seen from one of its corners.
typedef struct Wedge {
    uint32_t corner;
    uint32_t next_point;
    uint32_t last_point;
    uint32_t neighbours[2]; // The wedges across its two edges, or NO_INDEX.
    int sign;               // Zero if its UVs have no area. It then joins any fan, and adds nothing.
    bool is_taken;
    Vec3 weighted;
} Wedge;

// A corner whose vertex has another tangent already.
typedef struct Split {
    uint32_t corner;
    float tangent[4];
} Split;

typedef struct Block {
    Arena arena;
    VEC(Wedge) wedges; // Of one point.
    IndexVec fan;
    VEC(Split) splits;
} Block;

typedef struct Maker {
    const IndexedMesh *mesh;
    Attribute normals;
    Attribute uvs; // Like the next, it may have no values.
    Attribute given;
    const uint32_t *points; // By vertex: the first that is the same point. Null if all differ.
    size_t range_size;      // Of the points that one thread sums.
    uint32_t *gaps;         // By point: zero if each edge that leaves it also comes back.
    uint8_t *findings;      // By point.
    const uint32_t *starts; // By point, into `corners`, which has only those that must be taken apart.
    const uint32_t *corners;
    float *tangents; // By vertex.
    Block *blocks;
} Maker;

static uint32_t point_at(const Maker *maker, size_t corner) {
    uint32_t vertex = maker->mesh->indices[corner];
    return maker->points ? maker->points[vertex] : vertex;
}

static bool is_one_ring(const Maker *maker, size_t point) {
    return maker->findings[point] == HAS_PLAIN || maker->findings[point] == HAS_MIRRORED;
}

static void list_corners(Arena *arena, Maker *maker) {
    const IndexedMesh *mesh = maker->mesh;
    size_t size = (size_t)mesh->vertex_count + 2;
    uint32_t *starts = memset(GEOMETRY_ARRAY(arena, uint32_t, size), 0, size * sizeof *starts);
    uint32_t *listed = ARENA_RAW(arena, uint32_t, mesh->index_count);
    size_t count = 0;
    for (size_t i = 0; i < mesh->index_count; i++)
        if (!is_one_ring(maker, point_at(maker, i)))
            listed[count++] = (uint32_t)i;
    uint32_t *corners = GEOMETRY_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        starts[point_at(maker, listed[i]) + 2]++;
    for (size_t i = 2; i < size; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        corners[starts[point_at(maker, listed[i]) + 1]++] = listed[i];
    maker->starts = starts;
    maker->corners = corners;
}

static inline Vec3 across(Vec3 vector, Vec3 normal) {
    return vec3_subtract(vector, vec3_scale(normal, vec3_dot(vector, normal)));
}

static inline const float *vector_of(const Attribute *attribute, uint32_t vertex) {
    return attribute->values + (size_t)attribute_index(attribute, vertex) * 3;
}

static inline const float *uv_of(const Maker *maker, uint32_t vertex) {
    static const float none[2];
    return maker->uvs.values ? maker->uvs.values + (size_t)attribute_index(&maker->uvs, vertex) * 2 : none;
}

// The same from each of its corners.
typedef struct Face {
    float edges[3][3]; // From each corner to the next.
    float way[3];      // Of growing U. Zero if the UVs have no area.
    int sign;
} Face;

static inline Face measure_face(const Maker *maker, const uint32_t points[3]) {
    const Attribute *positions = &maker->mesh->attributes.items[0];
    const float *places[] = {vector_of(positions, points[0]), vector_of(positions, points[1]),
                             vector_of(positions, points[2])};
    const float *uvs[] = {uv_of(maker, points[0]), uv_of(maker, points[1]), uv_of(maker, points[2])};
    float next_v = uvs[1][1] - uvs[0][1];
    float last_v = uvs[2][1] - uvs[0][1];
    double area = ((double)uvs[1][0] - uvs[0][0]) * last_v - ((double)uvs[2][0] - uvs[0][0]) * next_v;
    Face face;
    // V points down, so a triangle that is not mirrored has a negative area.
    face.sign = COMPARE(0, area);
    for (size_t axis = 0; axis < 3; axis++) {
        face.edges[0][axis] = places[1][axis] - places[0][axis];
        face.edges[1][axis] = places[2][axis] - places[1][axis];
        face.edges[2][axis] = places[0][axis] - places[2][axis];
        face.way[axis] = (face.edges[0][axis] * last_v + face.edges[2][axis] * next_v) * (float)-face.sign;
    }
    return face;
}

static inline void add_corner(const Maker *maker, Corners *corners, const Face *face, size_t corner, uint32_t point) {
    const float *normal = vector_of(&maker->normals, point);
    size_t at = corners->count++;
    for (size_t axis = 0; axis < 3; axis++) {
        corners->normals[axis][at] = normal[axis];
        corners->next_edges[axis][at] = face->edges[corner][axis];
        corners->last_edges[axis][at] = -face->edges[corner ? corner - 1 : 2][axis];
        corners->ways[axis][at] = face->way[axis];
    }
}

static inline Vec3 normal_of(const Maker *maker, uint32_t point) {
    return vec3_from_floats(vector_of(&maker->normals, point));
}

static void link_wedges(Block *block) {
    Wedge *wedges = block->wedges.items;
    uint32_t count = (uint32_t)block->wedges.count;
    IdMap by_last_point = {0};
    Arena scratch = {0};
    for (uint32_t i = 0; count > FEW_WEDGES && i < count; i++)
        id_map_add(&scratch, &by_last_point, wedges[i].last_point, i);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = count > FEW_WEDGES ? id_map_get(&by_last_point, wedges[i].next_point) : NO_INDEX;
        for (uint32_t k = count > FEW_WEDGES ? 0 : count; k-- > 0;)
            other = wedges[k].last_point == wedges[i].next_point ? k : other;
        if (other != NO_INDEX && wedges[other].neighbours[1] == NO_INDEX) {
            wedges[i].neighbours[0] = other;
            wedges[other].neighbours[1] = i;
        }
    }
    if (count > FEW_WEDGES)
        arena_free(&scratch);
}

// Fills the block's `fan`, and returns its sum.
static Vec3 take_fan(Block *block, uint32_t first) {
    Wedge *wedges = block->wedges.items;
    Vec3 sum = wedges[first].weighted;
    block->fan.count = 0;
    wedges[first].is_taken = true;
    VEC_PUSH(&block->arena, &block->fan, wedges[first].corner);
    for (size_t side = 0; side < 2; side++) {
        for (uint32_t at = wedges[first].neighbours[side];
             at != NO_INDEX && !wedges[at].is_taken && wedges[at].sign != -wedges[first].sign;
             at = wedges[at].neighbours[side]) {
            wedges[at].is_taken = true;
            sum = vec3_add(sum, wedges[at].weighted);
            VEC_PUSH(&block->arena, &block->fan, wedges[at].corner);
        }
    }
    return sum;
}

static void finish_tangent(Vec3 sum, Vec3 normal, int sign, float *tangent) {
    if (!(vec3_dot(sum, sum) > 1e-20))
        sum = across(fabs(normal.v[0]) < 0.9 ? VEC3(1, 0, 0) : VEC3(0, 1, 0), normal);
    sum = vec3_scale(sum, 1 / sqrt(vec3_dot(sum, sum)));
    for (size_t axis = 0; axis < 3; axis++)
        tangent[axis] = (float)sum.v[axis];
    tangent[3] = sign < 0 ? -1 : 1;
}

static bool tangents_agree(const float *a, const float *b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

// Null if the source has none for it.
static const float *given_tangent(const Maker *maker, size_t vertex) {
    const float *given = maker->given.values ? attribute_value(&maker->given, vertex) : NULL;
    return given && given[3] != 0 ? given : NULL;
}

static void give_tangent(const Maker *maker, Block *block, uint32_t corner, const float *tangent) {
    uint32_t vertex = maker->mesh->indices[corner];
    float *own = maker->tangents + (size_t)vertex * 4;
    tangent = given_tangent(maker, vertex) ? given_tangent(maker, vertex) : tangent;
    if (own[3] == 0)
        memcpy(own, tangent, 4 * sizeof(float));
    else if (!tangents_agree(own, tangent))
        VEC_PUSH(&block->arena, &block->splits, (Split){corner, {tangent[0], tangent[1], tangent[2], tangent[3]}});
}

static inline uint32_t scrambled(uint32_t point) {
    uint64_t product = (point + 1ULL) * 0x9e3779b97f4a7c15ULL;
    return (uint32_t)((product ^ product >> 32) * 0x9e3779b97f4a7c15ULL >> 32);
}

static void sum_corners(const Maker *maker, Corners *corners, const uint32_t *points) {
    corners_weigh_ways(corners);
    for (size_t i = 0; i < corners->count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            maker->tangents[(size_t)points[i] * 4 + axis] += corners->ways[axis][i];
    corners->count = 0;
}

// Each thread reads all triangles and sums its own points, so every sum has the same order however many there are.
static void sum_range(void *user, size_t index) {
    const Maker *maker = user;
    size_t first = index * maker->range_size;
    Corners corners = {0};
    uint32_t corner_points[CORNERS_AT_ONCE] = {0};
    for (size_t i = 0; i < maker->mesh->index_count; i += 3) {
        uint32_t points[] = {point_at(maker, i), point_at(maker, i + 1), point_at(maker, i + 2)};
        bool is_own[] = {points[0] - first < maker->range_size, points[1] - first < maker->range_size,
                         points[2] - first < maker->range_size};
        if (!is_own[0] && !is_own[1] && !is_own[2])
            continue;
        Face face = measure_face(maker, points);
        uint32_t marks[] = {scrambled(points[2]), scrambled(points[0]), scrambled(points[1])};
        for (size_t k = 0; k < 3; k++) {
            if (!is_own[k])
                continue;
            corner_points[corners.count] = points[k];
            add_corner(maker, &corners, &face, k, points[k]);
            maker->gaps[points[k]] += marks[k ? k - 1 : 2] - marks[k];
            maker->findings[points[k]] |= face.sign > 0 ? HAS_PLAIN : face.sign < 0 ? HAS_MIRRORED : HAS_OTHER;
        }
        if (corners.count + 3 > CORNERS_AT_ONCE)
            sum_corners(maker, &corners, corner_points);
    }
    sum_corners(maker, &corners, corner_points);
    for (size_t point = first; point < MIN(first + maker->range_size, maker->mesh->vertex_count); point++) {
        float *tangent = maker->tangents + point * 4;
        maker->findings[point] |= maker->gaps[point] ? HAS_OTHER : 0;
        if (is_one_ring(maker, point))
            finish_tangent(vec3_from_floats(tangent), normal_of(maker, (uint32_t)point),
                           maker->findings[point] == HAS_PLAIN ? 1 : -1, tangent);
    }
}

// It goes backwards, since a point is the first of its vertices, and the source may have given that one a tangent.
static void share_ring_tangents(const Maker *maker) {
    for (size_t vertex = maker->mesh->vertex_count; (maker->points || maker->given.values) && vertex-- > 0;) {
        size_t point = maker->points ? maker->points[vertex] : vertex;
        const float *given = given_tangent(maker, vertex);
        if (is_one_ring(maker, point))
            memmove(maker->tangents + vertex * 4, given ? given : maker->tangents + point * 4, sizeof(float[4]));
    }
}

static void list_wedges(const Maker *maker, Block *block, uint32_t point) {
    Corners corners;
    corners.count = block->wedges.count = 0;
    for (uint32_t i = maker->starts[point]; i < maker->starts[point + 1]; i++) {
        uint32_t corner = maker->corners[i];
        uint32_t place = corner % 3;
        uint32_t points[] = {point, point_at(maker, place == 2 ? corner - 2 : corner + 1),
                             point_at(maker, place == 0 ? corner + 2 : corner - 1)};
        Face face = measure_face(maker, points);
        add_corner(maker, &corners, &face, 0, point);
        VEC_PUSH(&block->arena, &block->wedges,
                 (Wedge){corner, points[1], points[2], {NO_INDEX, NO_INDEX}, .sign = face.sign});
        if (corners.count < CORNERS_AT_ONCE && i + 1 < maker->starts[point + 1])
            continue;
        corners_weigh_ways(&corners);
        for (size_t k = 0; k < corners.count; k++)
            block->wedges.items[block->wedges.count - corners.count + k].weighted =
                VEC3(corners.ways[0][k], corners.ways[1][k], corners.ways[2][k]);
        corners.count = 0;
    }
}

static void make_point(const Maker *maker, Block *block, uint32_t point) {
    Vec3 normal = normal_of(maker, point);
    float tangent[4] = {0};
    list_wedges(maker, block, point);
    link_wedges(block);
    for (uint32_t i = 0; i < block->wedges.count; i++) {
        if (block->wedges.items[i].is_taken || block->wedges.items[i].sign == 0)
            continue;
        finish_tangent(take_fan(block, i), normal, block->wedges.items[i].sign, tangent);
        for (size_t k = 0; k < block->fan.count; k++)
            give_tangent(maker, block, block->fan.items[k], tangent);
    }
    // Any tangent does for those that are left, so they take one that costs no vertex.
    if (tangent[3] == 0)
        finish_tangent((Vec3){0}, normal, 1, tangent);
    for (size_t i = 0; i < block->wedges.count; i++)
        if (!block->wedges.items[i].is_taken)
            give_tangent(maker, block, block->wedges.items[i].corner, tangent);
}

static void make_block(void *user, size_t index) {
    const Maker *maker = user;
    Block block = {0};
    size_t end = MIN((index + 1) * BLOCK_POINTS, maker->mesh->vertex_count);
    for (size_t point = index * BLOCK_POINTS; point < end; point++)
        if (maker->starts[point] < maker->starts[point + 1])
            make_point(maker, &block, (uint32_t)point);
    maker->blocks[index] = block;
}

// A fan's splits follow each other, so those of one vertex find the copy that the first of them made.
static void split_vertices(Arena *arena, IndexedMesh *mesh, Attribute *attribute, const Maker *maker, size_t blocks) {
    size_t most = mesh->vertex_count;
    for (size_t i = 0; i < blocks; i++)
        most += maker->blocks[i].splits.count;
    if (most == mesh->vertex_count)
        return;
    float *tangents =
        arena_resize(arena, maker->tangents, mesh->vertex_count * sizeof(float[4]), most * sizeof(float[4]));
    uint32_t *origins = GEOMETRY_ARRAY(arena, uint32_t, most);
    uint32_t *last_copies = ARENA_ARRAY(arena, uint32_t, mesh->vertex_count);
    uint32_t count = 0;
    for (; count < mesh->vertex_count; count++)
        origins[count] = count;
    for (const Block *block = maker->blocks; block < maker->blocks + blocks; block++) {
        for (size_t i = 0; i < block->splits.count; i++) {
            const Split *split = &block->splits.items[i];
            uint32_t *vertex = &mesh->indices[split->corner];
            uint32_t *copy = &last_copies[*vertex];
            if (!*copy || !tangents_agree(tangents + (size_t)*copy * 4, split->tangent)) {
                memcpy(tangents + (size_t)count * 4, split->tangent, sizeof split->tangent);
                origins[count] = *vertex;
                *copy = count++;
            }
            *vertex = *copy;
        }
    }
    size_t place = (size_t)(attribute - mesh->attributes.items);
    indexed_choose_vertices(arena, mesh, origins, count);
    mesh->attributes.items[place] = (Attribute){PC_STREAM_TANGENT, attribute->set, tangents, NULL};
    indexed_renumber(arena, mesh);
}

static bool lacks_tangents(const IndexedMesh *mesh, const Attribute *tangents) {
    for (size_t i = 0; tangents->values && i < mesh->vertex_count; i++)
        if (attribute_value(tangents, i)[3] == 0)
            return true;
    return !tangents->values;
}

void indexed_make_tangents(Arena *arena, IndexedMesh *mesh, uint32_t set, bool has_only_points) {
    Attribute *attribute = (Attribute *)attributes_find(&mesh->attributes, PC_STREAM_TANGENT, set);
    const Attribute *uvs = attributes_find(&mesh->attributes, PC_STREAM_UV, set);
    if (!lacks_tangents(mesh, attribute))
        return;
    Arena scratch = {0};
    size_t blocks = ((size_t)mesh->vertex_count + BLOCK_POINTS - 1) / BLOCK_POINTS;
    size_t size = (size_t)mesh->vertex_count * 4;
    Maker maker = {mesh,
                   *attributes_find(&mesh->attributes, PC_STREAM_NORMAL, 0),
                   uvs ? *uvs : (Attribute){0},
                   *attribute,
                   .tangents = memset(GEOMETRY_ARRAY(arena, float, size), 0, size * sizeof(float)),
                   .blocks = ARENA_RAW(&scratch, Block, blocks)};
    Attribute compared[] = {mesh->attributes.items[0], maker.normals, maker.uvs};
    if (!has_only_points)
        maker.points = first_equal_items(&scratch, mesh->crew, compared, uvs ? 3 : 2, mesh->vertex_count);
    size_t ranges = blocks > 1 && mesh->crew ? MIN(MIN(blocks, mesh->crew->size), MOST_RANGES) : 1;
    maker.range_size = mesh->vertex_count / ranges + 1;
    maker.gaps = ARENA_ARRAY(&scratch, uint32_t, mesh->vertex_count);
    maker.findings = ARENA_ARRAY(&scratch, uint8_t, mesh->vertex_count);
    crew_share(mesh->crew, ranges, sum_range, &maker);
    share_ring_tangents(&maker);
    list_corners(&scratch, &maker);
    crew_share(mesh->crew, blocks, make_block, &maker);
    *attribute = (Attribute){PC_STREAM_TANGENT, set, maker.tangents, NULL};
    split_vertices(arena, mesh, attribute, &maker, blocks);
    for (size_t i = 0; i < blocks; i++)
        arena_free(&maker.blocks[i].arena);
    arena_free(&scratch);
}
