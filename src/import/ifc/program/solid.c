#include "import/ifc/program/solid.h"

#include <math.h>

enum { EFFORT_OF_A_FACE = 10 };

void spend_effort(Import *import, uint64_t effort) {
    if (effort > import->effort_left)
        import_fail(
            import, DIAG_LIMIT, (Place){0},
            "this takes more work than the limit for a file of its size; it is damaged, or needs splitting or a "
            "larger \"tolerance\"");
    import->effort_left -= effort;
}

Vec3 loop_area(const Vec3 *points, size_t count) {
    Vec3 area = {0};
    for (size_t i = 2; i < count; i++)
        area = vec3_add(area, vec3_cross(vec3_subtract(points[i - 1], points[0]), vec3_subtract(points[i], points[0])));
    return area;
}

void points_reverse(Vec3 *points, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        Vec3 first = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = first;
    }
}

bool points_are_close(Vec3 a, Vec3 b) {
    return vec3_length(vec3_subtract(a, b)) < SOLID_SLACK;
}

Points points_without_repeats(Arena *arena, Points points) {
    Points kept = {0};
    for (size_t i = 0; i < points.count; i++)
        if (i == 0 || !points_are_close(points.items[i], *VEC_LAST(&kept)))
            VEC_PUSH(arena, &kept, points.items[i]);
    return kept;
}

Bounds bounds_of(const Vec3 *points, size_t count) {
    Bounds bounds = {VEC3(INFINITY, INFINITY, INFINITY), VEC3(-INFINITY, -INFINITY, -INFINITY)};
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            bounds.min.v[axis] = MIN(bounds.min.v[axis], points[i].v[axis]);
            bounds.max.v[axis] = MAX(bounds.max.v[axis], points[i].v[axis]);
        }
    }
    return bounds;
}

Bounds bounds_joined(Bounds all, Bounds more) {
    return bounds_are_empty(&all) ? more : bounds_of((Vec3[]){all.min, all.max, more.min, more.max}, 4);
}

Face *face_copy(Arena *arena, const Face *face, Face *next) {
    Face *copy = arena_copy(arena, face, 1, sizeof *face);
    copy->next = next;
    return copy;
}

Face *faces_added(Arena *arena, Face *list, const Face *faces) {
    for (const Face *face = faces; face; face = face->next)
        list = face_copy(arena, face, list);
    return list;
}

void face_flip(Arena *arena, Face *face) {
    Vec3 *points = arena_copy(arena, face->points, face->count, sizeof(Vec3));
    points_reverse(points, face->count);
    face->points = points;
    face->normal = vec3_scale(face->normal, -1);
}

void solid_add_face(Import *import, Solid *solid, const Vec3 *points, size_t count, Face like) {
    Vec3 area = loop_area(points, count);
    spend_effort(import, EFFORT_OF_A_FACE + count);
    if (vec3_length(area) < SOLID_SLACK * SOLID_SLACK)
        return;
    like.points = arena_copy(&import->step, points, count, sizeof(Vec3));
    like.count = (uint32_t)count;
    like.normal = vec3_normalize(area);
    solid->faces = face_copy(&import->step, &like, solid->faces);
}

// The faces of a closed surface cancel out.
void solid_finish(Import *import, Solid *solid) {
    Vec3 balance = {0};
    double surface = 0;
    double volume = 0;
    solid->bounds = bounds_of(NULL, 0);
    for (const Face *face = solid->faces; face; face = face->next) {
        Vec3 area = loop_area(face->points, face->count);
        solid->bounds = bounds_joined(solid->bounds, bounds_of(face->points, face->count));
        balance = vec3_add(balance, area);
        surface += vec3_length(area);
        volume += vec3_dot(area, vec3_subtract(face->points[0], solid->faces->points[0]));
    }
    solid->is_closed = vec3_length(balance) < surface * 1e-4;
    for (Face *face = solid->faces; face && solid->is_closed && volume < 0; face = face->next)
        face_flip(&import->step, face);
}

void solid_transform(Import *import, Solid *solid, const Matrix *matrix) {
    if (matrix_equal(matrix, &MATRIX_IDENTITY))
        return;
    Matrix for_normals = matrix_for_normals(matrix);
    bool mirrors = matrix_determinant(matrix) < 0;
    for (Face *face = solid->faces; face; face = face->next) {
        Vec3 *points = ARENA_RAW(&import->step, Vec3, face->count);
        for (size_t i = 0; i < face->count; i++)
            points[i] = matrix_point(matrix, face->points[mirrors ? face->count - 1 - i : i]);
        face->points = points;
        face->normal = vec3_normalize(matrix_direction(&for_normals, face->normal));
    }
    solid_finish(import, solid);
}

void solid_paint(Solid *solid, uint32_t material) {
    for (Face *face = solid->faces; face; face = face->next)
        face->material = face->material == NO_INDEX ? material : face->material;
}

Bounds solids_bounds(Solids solids) {
    Bounds all = bounds_of(NULL, 0);
    for (size_t i = 0; i < solids.count; i++)
        all = solids.items[i].faces ? bounds_joined(all, solids.items[i].bounds) : all;
    return all;
}
