// Vectors, quaternions and affine matrices, in double precision. Matrices act on column vectors.
#pragma once

#include <stdbool.h>

#define PI 3.14159265358979323846
#define RADIANS_PER_DEGREE (PI / 180)

typedef struct Vec3 {
    double v[3];
} Vec3;

// x, y, z, w.
typedef struct Quat {
    double v[4];
} Quat;

// Three rows; the fourth is 0, 0, 0, 1.
typedef struct Matrix {
    double m[3][4];
} Matrix;

// T x R x shear x S.
typedef struct Trs {
    Vec3 position;
    Quat rotation;
    Vec3 scale;
    Vec3 shear; // xy, xz, yz.
} Trs;

#define VEC3(x, y, z) ((Vec3){{x, y, z}})
#define QUAT_IDENTITY ((Quat){{0, 0, 0, 1}})
#define MATRIX_IDENTITY ((Matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})
#define TRS_IDENTITY ((Trs){.rotation = {{0, 0, 0, 1}}, .scale = {{1, 1, 1}}})

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return VEC3(a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2]);
}

static inline Vec3 vec3_subtract(Vec3 a, Vec3 b) {
    return VEC3(a.v[0] - b.v[0], a.v[1] - b.v[1], a.v[2] - b.v[2]);
}

static inline Vec3 vec3_scale(Vec3 a, double factor) {
    return VEC3(a.v[0] * factor, a.v[1] * factor, a.v[2] * factor);
}

static inline Vec3 vec3_multiply(Vec3 a, Vec3 b) {
    return VEC3(a.v[0] * b.v[0], a.v[1] * b.v[1], a.v[2] * b.v[2]);
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return VEC3(a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2],
                a.v[0] * b.v[1] - a.v[1] * b.v[0]);
}

static inline Vec3 vec3_from_floats(const float *values) {
    return VEC3(values[0], values[1], values[2]);
}

static inline Vec3 matrix_direction(const Matrix *a, Vec3 p) {
    return VEC3(a->m[0][0] * p.v[0] + a->m[0][1] * p.v[1] + a->m[0][2] * p.v[2],
                a->m[1][0] * p.v[0] + a->m[1][1] * p.v[1] + a->m[1][2] * p.v[2],
                a->m[2][0] * p.v[0] + a->m[2][1] * p.v[1] + a->m[2][2] * p.v[2]);
}

static inline Vec3 matrix_column(const Matrix *a, int column) {
    return VEC3(a->m[0][column], a->m[1][column], a->m[2][column]);
}

static inline Vec3 matrix_point(const Matrix *a, Vec3 p) {
    return vec3_add(matrix_direction(a, p), matrix_column(a, 3));
}

double vec3_length(Vec3 a);
// Zero stays zero.
Vec3 vec3_normalize(Vec3 a);

Quat quat_multiply(Quat a, Quat b);
Quat quat_conjugate(Quat a);
// Zero becomes the identity.
Quat quat_normalize(Quat a);
double quat_dot(Quat a, Quat b);
// Along the shorter arc.
Quat quat_partway(Quat from, Quat to, double weight);
// Turns about the fixed axes in the order given, such as "xyz".
Quat quat_from_euler(Vec3 degrees, const char *order);
Vec3 quat_to_euler(Quat rotation, const char *order);

Matrix matrix_multiply(Matrix a, Matrix b);
Matrix matrix_from_scale(Vec3 scale);
Matrix matrix_from_quat(Quat rotation);
Matrix matrix_from_trs(const Trs *trs);
// From 16 numbers, column by column.
Matrix matrix_from_columns(const double *numbers);
bool matrix_equal(const Matrix *a, const Matrix *b);
double matrix_determinant(const Matrix *a);
// The identity if there is no inverse.
Matrix matrix_inverse(Matrix a);
// What normals are multiplied by, up to their length.
Matrix matrix_for_normals(const Matrix *a);
// Whether every number is finite and fits a float.
bool matrix_is_sound(const Matrix *a);

// A mirror comes out as a negative X scale.
Trs trs_from_matrix(const Matrix *a);
// By more than rounding noise.
bool trs_is_sheared(const Trs *trs);
// One spelling for each transform: a mirror in X only, rounding noise removed, and the quaternion's sign fixed.
Trs trs_canonical(Trs trs);

// From 0 to 1, with the same bits on every system.
float linear_from_srgb(double value);
