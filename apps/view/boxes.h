// Boxes along the axes, and the little that cglm lacks. Its matrices are column by column, as OpenGL's are.
#pragma once

#include "view/camera.h"

#include <cglm/struct.h>

#include <float.h>
#include <string.h>

#define V3(x, y, z) ((vec3s){{x, y, z}})
#define NO_BOUNDS ((ViewBounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

static inline vec3s v3_of(const float *numbers) {
    return V3(numbers[0], numbers[1], numbers[2]);
}

static inline vec3s v3_along(vec3s from, vec3s direction, float way) {
    return V3(from.x + direction.x * way, from.y + direction.y * way, from.z + direction.z * way);
}

static inline vec3s m4_point(const mat4s *matrix, vec3s point) {
    return glms_mat4_mulv3(*matrix, point, 1);
}

static inline vec3s m4_column(const mat4s *matrix, int column) {
    return v3_of(matrix->raw[column]);
}

static inline mat4s m4_of_rows(const float rows[16]) {
    mat4s matrix;
    memcpy(&matrix, rows, sizeof matrix);
    return glms_mat4_transpose(matrix);
}

// False for an empty one, and for one with numbers so large that sums of them are not finite.
static inline bool bounds_are_sound(const ViewBounds *box) {
    for (int i = 0; i < 3; i++)
        if (!(box->min[i] <= box->max[i] && box->min[i] > -1e12F && box->max[i] < 1e12F))
            return false;
    return true;
}

static inline ViewBounds bounds_around(vec3s center, vec3s reach) {
    return (ViewBounds){{center.x - reach.x, center.y - reach.y, center.z - reach.z},
                        {center.x + reach.x, center.y + reach.y, center.z + reach.z}};
}

static inline ViewBounds bounds_of_ball(vec3s center, float radius) {
    return bounds_around(center, V3(radius, radius, radius));
}

static inline ViewBounds bounds_united(const ViewBounds *a, const ViewBounds *b) {
    ViewBounds both;
    for (int i = 0; i < 3; i++) {
        both.min[i] = a->min[i] < b->min[i] ? a->min[i] : b->min[i];
        both.max[i] = a->max[i] > b->max[i] ? a->max[i] : b->max[i];
    }
    return both;
}

static inline void bounds_take_in(ViewBounds *box, ViewBounds other) {
    *box = bounds_united(box, &other);
}

static inline bool bounds_touch(const ViewBounds *a, const ViewBounds *b) {
    for (int i = 0; i < 3; i++)
        if (a->min[i] > b->max[i] || b->min[i] > a->max[i])
            return false;
    return true;
}

static inline vec3s bounds_middle(const ViewBounds *box) {
    return glms_vec3_center(v3_of(box->min), v3_of(box->max));
}

static inline vec3s bounds_reach(const ViewBounds *box) {
    return glms_vec3_scale(glms_vec3_sub(v3_of(box->max), v3_of(box->min)), 0.5F);
}

static inline vec3s bounds_corner(const ViewBounds *box, int corner) {
    return V3((corner & 1 ? box->max : box->min)[0], (corner & 2 ? box->max : box->min)[1],
              (corner & 4 ? box->max : box->min)[2]);
}

static inline ViewBounds bounds_moved(const ViewBounds *box, const mat4s *matrix) {
    if (!bounds_are_sound(box))
        return NO_BOUNDS;
    vec3s reach = bounds_reach(box), moved = {0};
    for (int i = 0; i < 3; i++)
        moved = v3_along(moved, glms_vec3_abs(m4_column(matrix, i)), reach.raw[i]);
    return bounds_around(m4_point(matrix, bounds_middle(box)), moved);
}
