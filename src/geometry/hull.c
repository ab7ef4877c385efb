#include "geometry/hull.h"

#include <float.h>

typedef struct Points {
    Vec3 *items;
    uint32_t count;
} Points;

typedef struct Faces {
    Arena *arena;
    VEC(IndexVec) list;
} Faces;

Vec3 polygon_normal(const Vec3 *points, const uint32_t *corners, size_t count) {
    Vec3 sum = {0};
    for (size_t i = 2; i < count; i++)
        sum = vec3_add(sum, vec3_cross(vec3_subtract(points[corners[i - 1]], points[corners[0]]),
                                       vec3_subtract(points[corners[i]], points[corners[0]])));
    return sum;
}

static Vec3 without_axes(Vec3 vector, const Vec3 *axes, size_t count) {
    for (size_t i = 0; i < count; i++)
        vector = vec3_subtract(vector, vec3_scale(axes[i], vec3_dot(vector, axes[i])));
    return vector;
}

// The longest way from the first point to another, leaving aside the axes that are known.
static Vec3 longest_way(const Vec3 *points, size_t count, const Vec3 *axes, size_t axis_count) {
    Vec3 longest = {0};
    for (size_t i = 1; i < count; i++) {
        Vec3 way = without_axes(vec3_subtract(points[i], points[0]), axes, axis_count);
        longest = vec3_dot(way, way) > vec3_dot(longest, longest) ? way : longest;
    }
    return longest;
}

// Along each direction in which the points have next to no extent, each becomes two.
static bool thicken(Arena *arena, Points *points) {
    static const Vec3 units[] = {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    double reach = vec3_length(points->items[0]) + vec3_length(longest_way(points->items, points->count, NULL, 0));
    double thickness = MAX(THINNEST_SHAPE, reach * 256 * FLT_EPSILON);
    uint32_t given = points->count;
    Vec3 axes[3];
    size_t wide = 0;
    for (; wide < 3; wide++) {
        Vec3 way = longest_way(points->items, given, axes, wide);
        if (vec3_length(way) < thickness / 2)
            break;
        axes[wide] = vec3_normalize(way);
    }
    for (size_t axis = wide; axis < 3; axis++) {
        axes[axis] = vec3_normalize(longest_way(units, COUNT_OF(units), axes, axis));
        Vec3 *doubled = ARENA_RAW(arena, Vec3, (size_t)points->count * 2);
        for (size_t i = 0; i < (size_t)points->count * 2; i++)
            doubled[i] = vec3_add(points->items[i / 2], vec3_scale(axes[axis], i % 2 ? thickness / 2 : -thickness / 2));
        *points = (Points){doubled, points->count * 2};
    }
    return wide < 3;
}

static void add_face(void *user, const uint32_t *points, uint32_t count) {
    Faces *faces = user;
    VEC_PUSH(faces->arena, &faces->list, (IndexVec){arena_copy(faces->arena, points, count, sizeof *points), count, 0});
}

// Leaves only the points that the faces use, in their order, and has the faces lead to those.
static bool find_faces(QhullRun *qhull, Points *points, uint32_t most_points, Faces *faces) {
    double size = 2 * vec3_length(longest_way(points->items, points->count, NULL, 0));
    double *numbers = ARENA_RAW(faces->arena, double, (size_t)points->count * 3);
    for (size_t i = 0; i < (size_t)points->count * 3; i++)
        numbers[i] = (points->items[i / 3].v[i % 3] - points->items[0].v[i % 3]) / size;
    faces->list.count = 0;
    if (!qhull(&(HullRequest){numbers, points->count, most_points, add_face, faces}))
        return false;
    uint32_t *places = ARENA_ARRAY(faces->arena, uint32_t, points->count);
    for (size_t i = 0; i < faces->list.count; i++)
        for (size_t k = 0; k < faces->list.items[i].count; k++)
            places[faces->list.items[i].items[k]] = 1;
    uint32_t kept = 0;
    for (size_t i = 0; i < points->count; i++) {
        points->items[kept] = points->items[i];
        kept += places[i];
        places[i] = kept - 1;
    }
    points->count = kept;
    for (size_t i = 0; i < faces->list.count; i++)
        for (size_t k = 0; k < faces->list.items[i].count; k++)
            faces->list.items[i].items[k] = places[faces->list.items[i].items[k]];
    return true;
}

// Outwards, and from its lowest point on, so that the result does not depend on how the library went about it.
static void turn_face(Arena *arena, const Points *points, Vec3 middle, IndexVec *face) {
    Vec3 normal = polygon_normal(points->items, face->items, face->count);
    size_t step = vec3_dot(normal, vec3_subtract(points->items[face->items[0]], middle)) > 0 ? 1 : face->count - 1;
    size_t first = 0;
    for (size_t i = 0; i < face->count; i++)
        first = face->items[i] < face->items[first] ? i : first;
    uint32_t *turned = ARENA_RAW(arena, uint32_t, face->count);
    for (size_t i = 0; i < face->count; i++)
        turned[i] = face->items[(first + i * step) % face->count];
    face->items = turned;
}

static int compare_faces(const void *a, const void *b) {
    const uint32_t *first = ((const IndexVec *)a)->items;
    const uint32_t *second = ((const IndexVec *)b)->items;
    return first[0] != second[0] ? COMPARE(first[0], second[0]) : COMPARE(first[1], second[1]);
}

// The first round only chooses the points. Its faces are unfinished if it stops at the limit.
bool hull_make(Arena *arena, QhullRun *qhull, const Vec3 *given, uint32_t count, uint32_t most_points, Hull *hull) {
    Points points = {arena_copy(arena, given, count, sizeof *given), count};
    Faces faces = {.arena = arena};
    *hull = (Hull){.was_flat = thicken(arena, &points)};
    if (!find_faces(qhull, &points, most_points, &faces) || !find_faces(qhull, &points, 0, &faces))
        return false;
    Vec3 middle = {0};
    for (size_t i = 0; i < points.count; i++) {
        middle = vec3_add(middle, vec3_scale(points.items[i], 1.0 / points.count));
        VEC_PUSH(arena, &hull->points, points.items[i]);
    }
    for (size_t i = 0; i < faces.list.count; i++)
        turn_face(arena, &points, middle, &faces.list.items[i]);
    VEC_SORT(&faces.list, compare_faces);
    VEC_PUSH(arena, &hull->starts, 0);
    for (size_t i = 0; i < faces.list.count; i++) {
        for (size_t k = 0; k < faces.list.items[i].count; k++)
            VEC_PUSH(arena, &hull->corners, faces.list.items[i].items[k]);
        VEC_PUSH(arena, &hull->starts, (uint32_t)hull->corners.count);
    }
    return true;
}
