// Ear clipping in the polygon's plane. Only a reflex corner can lie inside an ear, and those are sorted along the
// polygon's longer side, so that each ear looks at few of them.
#include "scene/triangulate.h"

#include "base/maths.h"

#include <math.h>

typedef struct Corner {
    double x;
    double y;
    uint32_t previous;
    uint32_t next;
    bool reflex;
} Corner;

typedef struct Obstacle {
    double x;
    uint32_t corner;
} Obstacle;

typedef struct Outline {
    Corner *corners;
    Obstacle *obstacles;
    uint32_t obstacle_count;
    uint64_t tests;
} Outline;

static Vec3 point_of(Polygon polygon, uint32_t corner) {
    return vec3_from_floats(polygon.positions + (size_t)polygon.vertices[polygon.first_corner + corner] * 3);
}

static uint32_t *emit(uint32_t *triangles, Polygon polygon, uint32_t a, uint32_t b, uint32_t c) {
    triangles[0] = polygon.first_corner + a;
    triangles[1] = polygon.first_corner + b;
    triangles[2] = polygon.first_corner + c;
    return triangles + 3;
}

// The first diagonal serves unless its two triangles face opposite ways.
static void split_quad(Polygon polygon, uint32_t *triangles) {
    Vec3 origin = point_of(polygon, 0);
    Vec3 diagonal = vec3_subtract(point_of(polygon, 2), origin);
    Vec3 first = vec3_cross(vec3_subtract(point_of(polygon, 1), origin), diagonal);
    Vec3 second = vec3_cross(diagonal, vec3_subtract(point_of(polygon, 3), origin));
    uint32_t from = vec3_dot(first, second) > 0 ? 0 : 1;
    emit(emit(triangles, polygon, from, from + 1, from + 2), polygon, from, from + 2, (from + 3) % 4);
}

// Flattens along the normal's largest axis, so that the outline runs counter-clockwise and is widest in x.
static void project(Polygon polygon, Corner *corners) {
    uint32_t count = polygon.corner_count;
    Vec3 origin = point_of(polygon, 0);
    Vec3 normal = {0};
    Vec3 reach = {0};
    for (uint32_t i = 1; i < count; i++) {
        Vec3 arm = vec3_subtract(point_of(polygon, i), origin);
        normal = vec3_add(normal, vec3_cross(vec3_subtract(point_of(polygon, i - 1), origin), arm));
        for (int axis = 0; axis < 3; axis++)
            reach.v[axis] = MAX(reach.v[axis], fabs(arm.v[axis]));
    }
    int up = fabs(normal.v[1]) > fabs(normal.v[0]) ? 1 : 0;
    up = fabs(normal.v[2]) > fabs(normal.v[up]) ? 2 : up;
    bool swapped = reach.v[(up + 2) % 3] > reach.v[(up + 1) % 3];
    double flip = (normal.v[up] < 0) != swapped ? -1 : 1;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 point = point_of(polygon, i);
        corners[i] = (Corner){point.v[(up + 1 + swapped) % 3], flip * point.v[(up + 2 - swapped) % 3],
                              (i + count - 1) % count, (i + 1) % count, false};
    }
}

static double turn(const Corner *a, const Corner *b, const Corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const Corner *corners, uint32_t i) {
    return turn(&corners[corners[i].previous], &corners[i], &corners[corners[i].next]);
}

static int compare_obstacles(const void *a, const void *b) {
    const Obstacle *first = a;
    const Obstacle *second = b;
    return first->x != second->x ? COMPARE(first->x, second->x) : COMPARE(first->corner, second->corner);
}

static uint32_t first_obstacle_from(const Outline *outline, double x) {
    uint32_t low = 0;
    uint32_t high = outline->obstacle_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (outline->obstacles[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool same_point(const Corner *a, const Corner *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(Outline *outline, uint32_t tip) {
    const Corner *b = &outline->corners[tip];
    const Corner *a = &outline->corners[b->previous];
    const Corner *c = &outline->corners[b->next];
    outline->tests++;
    if (turn(a, b, c) <= 0)
        return same_point(a, b) || same_point(b, c) || same_point(a, c);
    double right = MAX(MAX(a->x, b->x), c->x);
    for (uint32_t i = first_obstacle_from(outline, MIN(MIN(a->x, b->x), c->x));
         i < outline->obstacle_count && outline->obstacles[i].x <= right; i++) {
        const Corner *p = &outline->corners[outline->obstacles[i].corner];
        outline->tests++;
        // The bridge to a hole visits its ends twice.
        if (p->reflex && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !same_point(p, a) &&
            !same_point(p, b) && !same_point(p, c))
            return false;
    }
    return true;
}

static void clip(Corner *corners, uint32_t tip) {
    Corner *before = &corners[corners[tip].previous];
    Corner *after = &corners[corners[tip].next];
    before->next = corners[tip].next;
    after->previous = corners[tip].previous;
    corners[tip].reflex = false;
    before->reflex = before->reflex && turn_at(corners, after->previous) <= 0;
    after->reflex = after->reflex && turn_at(corners, before->next) <= 0;
}

static bool clip_ears(Outline *outline, Polygon polygon, uint32_t *triangles, uint64_t effort) {
    Corner *corners = outline->corners;
    uint32_t tip = 1;
    uint32_t misses = 0;
    for (uint32_t left = polygon.corner_count; left > 2 && outline->tests <= effort;) {
        // An outline that crosses itself may have no ear. After a whole round, any corner will do.
        if (left > 3 && misses < left && !is_ear(outline, tip)) {
            misses++;
            tip = corners[tip].next;
            continue;
        }
        triangles = emit(triangles, polygon, corners[tip].previous, tip, corners[tip].next);
        clip(corners, tip);
        left--;
        misses = 0;
        // Skipping a corner avoids a fan of slivers.
        tip = corners[corners[tip].next].next;
    }
    return outline->tests <= effort;
}

bool triangulate(Arena *scratch, Polygon polygon, uint32_t *triangles, uint64_t *effort) {
    uint32_t count = polygon.corner_count;
    if (count == 3)
        emit(triangles, polygon, 0, 1, 2);
    if (count == 4)
        split_quad(polygon, triangles);
    if (count <= 4)
        return true;
    Outline outline = {.corners = ARENA_RAW(scratch, Corner, count), .obstacles = ARENA_RAW(scratch, Obstacle, count)};
    project(polygon, outline.corners);
    for (uint32_t i = 0; i < count; i++) {
        outline.corners[i].reflex = turn_at(outline.corners, i) <= 0;
        if (outline.corners[i].reflex)
            outline.obstacles[outline.obstacle_count++] = (Obstacle){outline.corners[i].x, i};
    }
    sort_items(outline.obstacles, outline.obstacle_count, sizeof(Obstacle), compare_obstacles);
    bool done = clip_ears(&outline, polygon, triangles, *effort);
    *effort -= MIN(outline.tests, *effort);
    arena_reset(scratch);
    return done;
}
