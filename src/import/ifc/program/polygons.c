// Cuts a polygon into convex faces. Each hole is first joined to the outline by a bridge that is walked both ways.
#include "import/ifc/program/solid.h"
#include "scene/triangulate.h"

#include <math.h>

enum { MOST_BRIDGES = 256 };
// To each side of a polygon, which may not be quite flat.
#define PUNCH_REACH 0.01

typedef struct Hole {
    double reach; // How far right it goes.
    size_t order;
    size_t rightmost;
    Points points;
} Hole;

typedef struct Bridging {
    Import *import;
    Vec3 normal;
    Vec3 right;
    Points outline;
} Bridging;

static double turn(Vec3 normal, Vec3 a, Vec3 b, Vec3 c) {
    return vec3_dot(normal, vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a)));
}

static Points without_repeats(Arena *arena, Points loop) {
    Points kept = points_without_repeats(arena, loop);
    kept.count -= kept.count > 1 && points_are_close(kept.items[0], *VEC_LAST(&kept));
    return kept;
}

static bool is_flat_and_convex(Points loop, Vec3 normal) {
    for (size_t i = 0; i < loop.count; i++)
        if (fabs(vec3_dot(normal, vec3_subtract(loop.items[i], loop.items[0]))) > SOLID_SLACK / 2 ||
            turn(normal, loop.items[i], loop.items[(i + 1) % loop.count], loop.items[(i + 2) % loop.count]) <= 0)
            return false;
    return true;
}

static bool can_bridge(const Bridging *bridging, size_t corner, Vec3 from) {
    const Vec3 *points = bridging->outline.items;
    size_t count = bridging->outline.count;
    Vec3 normal = bridging->normal;
    Vec3 to = points[corner];
    Vec3 before = points[(corner + count - 1) % count];
    Vec3 after = points[(corner + 1) % count];
    int inner_sides = (turn(normal, before, to, from) > 0) + (turn(normal, to, after, from) > 0);
    if (inner_sides < (turn(normal, before, to, after) > 0 ? 2 : 1))
        return points_are_close(from, to);
    for (size_t i = 0; i < count; i++) {
        Vec3 a = points[i];
        Vec3 b = points[(i + 1) % count];
        if (turn(normal, from, to, a) * turn(normal, from, to, b) <= 0 &&
            turn(normal, a, b, from) * turn(normal, a, b, to) < 0 && !points_are_close(a, to) &&
            !points_are_close(b, to))
            return false;
    }
    return true;
}

// The nearest corner in sight. Holes that are still to come lie to the left, so they cannot be in the way.
static size_t find_bridge(const Bridging *bridging, Vec3 from) {
    Import *import = bridging->import;
    size_t count = bridging->outline.count;
    bool *is_tried = ARENA_ARRAY(&import->scratch, bool, count);
    for (;;) {
        size_t best = NOT_FOUND;
        double nearest = INFINITY;
        spend_effort(import, count);
        for (size_t i = 0; i < count; i++) {
            Vec3 way = vec3_subtract(bridging->outline.items[i], from);
            if (is_tried[i] || vec3_dot(way, bridging->right) < 0 || !(vec3_dot(way, way) < nearest))
                continue;
            nearest = vec3_dot(way, way);
            best = i;
        }
        if (best == NOT_FOUND || can_bridge(bridging, best, from))
            return best;
        is_tried[best] = true;
    }
}

// A hole that lies outside the outline has no bridge, and no effect.
static void join_hole(Bridging *bridging, const Hole *hole) {
    Points *outline = &bridging->outline;
    size_t corner = find_bridge(bridging, hole->points.items[hole->rightmost]);
    size_t old_count = outline->count;
    arena_reset(&bridging->import->scratch);
    if (corner == NOT_FOUND)
        return;
    for (size_t i = 0; i < hole->points.count + 2; i++)
        VEC_PUSH(&bridging->import->step, outline, (Vec3){0});
    Vec3 *at = outline->items + corner;
    memmove(at + hole->points.count + 2, at, (old_count - corner) * sizeof(Vec3));
    at[1 + hole->points.count] = hole->points.items[hole->rightmost];
    for (size_t i = 0; i < hole->points.count; i++)
        at[1 + i] = hole->points.items[(hole->rightmost + i) % hole->points.count];
}

static int compare_holes(const void *a, const void *b) {
    const Hole *first = a;
    const Hole *second = b;
    return first->reach != second->reach ? COMPARE(second->reach, first->reach) : COMPARE(first->order, second->order);
}

static void join_holes(Bridging *bridging, Loops loops) {
    Arena *arena = &bridging->import->step;
    VEC(Hole) holes = {0};
    for (size_t i = 1; i < loops.count; i++) {
        Hole hole = {-INFINITY, i, .points = without_repeats(arena, loops.items[i])};
        if (vec3_dot(loop_area(hole.points.items, hole.points.count), bridging->normal) > 0)
            points_reverse(hole.points.items, hole.points.count);
        for (size_t k = 0; k < hole.points.count; k++) {
            double reach = vec3_dot(vec3_subtract(hole.points.items[k], bridging->outline.items[0]), bridging->right);
            hole.rightmost = reach > hole.reach ? k : hole.rightmost;
            hole.reach = MAX(reach, hole.reach);
        }
        if (hole.points.count >= 3)
            VEC_PUSH(arena, &holes, hole);
    }
    VEC_SORT(&holes, compare_holes);
    for (size_t i = 0; i < holes.count; i++)
        join_hole(bridging, &holes.items[i]);
}

static void add_triangles(Import *import, Solid *solid, Points loop, Face like) {
    float *positions = ARENA_RAW(&import->step, float, loop.count * 3);
    uint32_t *vertices = ARENA_RAW(&import->step, uint32_t, loop.count);
    uint32_t *corners = ARENA_RAW(&import->step, uint32_t, loop.count * 3);
    for (size_t i = 0; i < loop.count * 3; i++) {
        positions[i] = clamp_to_float(loop.items[i / 3].v[i % 3] - loop.items[0].v[i % 3], -1e18, 1e18);
        vertices[i / 3] = (uint32_t)(i / 3);
    }
    Polygon polygon = {positions, vertices, 0, (uint32_t)loop.count};
    if (!triangulate(&import->scratch, polygon, corners, &import->effort_left))
        spend_effort(import, UINT64_MAX);
    for (size_t i = 0; i < loop.count - 2; i++, corners += 3)
        solid_add_face(import, solid, (Vec3[]){loop.items[corners[0]], loop.items[corners[1]], loop.items[corners[2]]},
                       3, like);
}

// Each bridge looks at all the others, so many holes are cut out instead, at the price of T-junctions.
static void add_perforated(Import *import, Solid *solid, Loops loops, Vec3 normal, Face like) {
    Matrix behind = frame_from(vec3_scale(normal, -PUNCH_REACH), (Vec3){0}, (Vec3){0});
    Solid sheet = {0};
    Solids punches = {0};
    solid_add_polygon(import, &sheet, (Loops){loops.items, 1, 1}, like);
    solid_finish(import, &sheet);
    for (size_t i = 1; i < loops.count; i++)
        VEC_PUSH(&import->step, &punches,
                 solid_extruded(import, (Loops){&loops.items[i], 1, 1}, &behind, vec3_scale(normal, 2 * PUNCH_REACH)));
    if (solids_subtract(import, (Solids){&sheet, 1, 1}, punches))
        spend_effort(import, UINT64_MAX);
    solid->faces = faces_added(&import->step, solid->faces, sheet.faces);
}

void solid_add_polygon(Import *import, Solid *solid, Loops loops, Face like) {
    Bridging bridging = {import, .outline = without_repeats(&import->step, loops.count ? loops.items[0] : (Points){0})};
    Points *outline = &bridging.outline;
    if (outline->count < 3)
        return;
    bridging.normal = vec3_normalize(loop_area(outline->items, outline->count));
    if (loops.count > MOST_BRIDGES + 1) {
        add_perforated(import, solid, loops, bridging.normal, like);
        return;
    }
    // At an odd angle, so that the corners of a grid of holes do not tie.
    Matrix frame = frame_from((Vec3){0}, bridging.normal, VEC3(0.81, 0.37, 0.23));
    bridging.right = matrix_column(&frame, 0);
    join_holes(&bridging, loops);
    if (is_flat_and_convex(*outline, bridging.normal))
        solid_add_face(import, solid, outline->items, outline->count, like);
    else
        add_triangles(import, solid, *outline, like);
}
