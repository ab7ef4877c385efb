#include "base/maths.h"

#include "base/steady.h"

#include <float.h>
#include <math.h>

// Exporters compute in floats, so anything this small beside one is their rounding.
static const double NOISE = 4e-7;

double vec3_length(Vec3 a) {
    return sqrt(vec3_dot(a, a));
}

Vec3 vec3_normalize(Vec3 a) {
    double length = vec3_length(a);
    return length > 0 ? VEC3(a.v[0] / length, a.v[1] / length, a.v[2] / length) : a;
}

Quat quat_multiply(Quat a, Quat b) {
    const double *p = a.v;
    const double *q = b.v;
    return (Quat){
        {p[3] * q[0] + p[0] * q[3] + p[1] * q[2] - p[2] * q[1], p[3] * q[1] - p[0] * q[2] + p[1] * q[3] + p[2] * q[0],
         p[3] * q[2] + p[0] * q[1] - p[1] * q[0] + p[2] * q[3], p[3] * q[3] - p[0] * q[0] - p[1] * q[1] - p[2] * q[2]}};
}

Quat quat_conjugate(Quat a) {
    return (Quat){{-a.v[0], -a.v[1], -a.v[2], a.v[3]}};
}

double quat_dot(Quat a, Quat b) {
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2] + a.v[3] * b.v[3];
}

Quat quat_normalize(Quat a) {
    double length = sqrt(quat_dot(a, a));
    if (length == 0)
        return QUAT_IDENTITY;
    return (Quat){{a.v[0] / length, a.v[1] / length, a.v[2] / length, a.v[3] / length}};
}

static Quat quat_about_axis(int axis, double degrees) {
    double half = fmod(degrees, 720) * RADIANS_PER_DEGREE / 2;
    double sine = steady_sin(half);
    double cosine = steady_cos(half);
    Quat turn = {{0, 0, 0, fabs(cosine) < 1e-15 ? 0 : cosine}};
    turn.v[axis] = fabs(sine) < 1e-15 ? 0 : sine;
    return turn;
}

Quat quat_partway(Quat from, Quat to, double weight) {
    if (weight == 1)
        return to;
    Quat step = quat_multiply(quat_conjugate(from), to);
    Vec3 axis = vec3_scale(VEC3(step.v[0], step.v[1], step.v[2]), step.v[3] < 0 ? -1 : 1);
    double angle = steady_atan2(vec3_length(axis), fabs(step.v[3])) * weight;
    axis = vec3_scale(vec3_normalize(axis), steady_sin(angle));
    return quat_multiply(from, (Quat){{axis.v[0], axis.v[1], axis.v[2], steady_cos(angle)}});
}

Quat quat_from_euler(Vec3 degrees, const char *order) {
    Quat rotation = QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        int axis = order[i] - 'x';
        if (degrees.v[axis] != 0)
            rotation = quat_multiply(quat_about_axis(axis, degrees.v[axis]), rotation);
    }
    return rotation;
}

Vec3 quat_to_euler(Quat rotation, const char *order) {
    Matrix turn = matrix_from_quat(rotation);
    int i = order[0] - 'x';
    int j = order[1] - 'x';
    int k = order[2] - 'x';
    double sign = (i + 1) % 3 == j ? 1 : -1;
    double cosine = steady_hypot(turn.m[i][i], turn.m[j][i]);
    // At a quarter turn the first and last axes line up, and the first takes it all.
    bool is_locked = cosine < 1e-8;
    Vec3 radians;
    radians.v[i] =
        is_locked ? steady_atan2(-sign * turn.m[j][k], turn.m[j][j]) : steady_atan2(sign * turn.m[k][j], turn.m[k][k]);
    radians.v[j] = steady_atan2(-sign * turn.m[k][i], cosine);
    radians.v[k] = is_locked ? 0 : steady_atan2(sign * turn.m[j][i], turn.m[i][i]);
    return vec3_scale(radians, 1 / RADIANS_PER_DEGREE);
}

Matrix matrix_multiply(Matrix a, Matrix b) {
    Matrix product;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            product.m[row][column] =
                a.m[row][0] * b.m[0][column] + a.m[row][1] * b.m[1][column] + a.m[row][2] * b.m[2][column];
        product.m[row][3] += a.m[row][3];
    }
    return product;
}

Matrix matrix_from_scale(Vec3 scale) {
    return (Matrix){{{scale.v[0], 0, 0, 0}, {0, scale.v[1], 0, 0}, {0, 0, scale.v[2], 0}}};
}

// Dividing by the squared length keeps quarter turns exact.
Matrix matrix_from_quat(Quat rotation) {
    double x = rotation.v[0], y = rotation.v[1], z = rotation.v[2], w = rotation.v[3];
    double n = quat_dot(rotation, rotation);
    if (n == 0)
        return MATRIX_IDENTITY;
    return (Matrix){{{1 - 2 * (y * y + z * z) / n, 2 * (x * y - z * w) / n, 2 * (x * z + y * w) / n, 0},
                     {2 * (x * y + z * w) / n, 1 - 2 * (x * x + z * z) / n, 2 * (y * z - x * w) / n, 0},
                     {2 * (x * z - y * w) / n, 2 * (y * z + x * w) / n, 1 - 2 * (x * x + y * y) / n, 0}}};
}

Matrix matrix_from_trs(const Trs *trs) {
    const double *s = trs->scale.v;
    const double *h = trs->shear.v;
    Matrix stretch = {{{s[0], h[0] * s[1], h[1] * s[2], 0}, {0, s[1], h[2] * s[2], 0}, {0, 0, s[2], 0}}};
    Matrix result = matrix_multiply(matrix_from_quat(trs->rotation), stretch);
    for (int row = 0; row < 3; row++)
        result.m[row][3] = trs->position.v[row];
    return result;
}

Matrix matrix_from_columns(const double *numbers) {
    Matrix result;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            result.m[row][column] = numbers[column * 4 + row];
    return result;
}

bool matrix_equal(const Matrix *a, const Matrix *b) {
    for (int i = 0; i < 12; i++)
        if (a->m[i / 4][i % 4] != b->m[i / 4][i % 4])
            return false;
    return true;
}

double matrix_determinant(const Matrix *a) {
    return vec3_dot(matrix_column(a, 0), vec3_cross(matrix_column(a, 1), matrix_column(a, 2)));
}

static Vec3 cofactor_column(const Matrix *a, int column) {
    return vec3_cross(matrix_column(a, (column + 1) % 3), matrix_column(a, (column + 2) % 3));
}

Matrix matrix_inverse(Matrix a) {
    double determinant = matrix_determinant(&a);
    if (determinant == 0)
        return MATRIX_IDENTITY;
    Matrix inverse;
    for (int row = 0; row < 3; row++) {
        Vec3 cofactors = cofactor_column(&a, row);
        for (int column = 0; column < 3; column++)
            inverse.m[row][column] = cofactors.v[column] / determinant;
        inverse.m[row][3] = -vec3_dot(cofactors, matrix_column(&a, 3)) / determinant;
    }
    return inverse;
}

Matrix matrix_for_normals(const Matrix *a) {
    double sign = matrix_determinant(a) < 0 ? -1 : 1;
    Matrix result = {0};
    for (int column = 0; column < 3; column++)
        for (int row = 0; row < 3; row++)
            result.m[row][column] = sign * cofactor_column(a, column).v[row];
    return result;
}

bool matrix_is_sound(const Matrix *a) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (!(fabs(a->m[row][column]) <= FLT_MAX / 2))
                return false;
    return true;
}

static Quat quat_from_axes(const Vec3 axes[3]) {
    double trace = axes[0].v[0] + axes[1].v[1] + axes[2].v[2];
    if (trace > 0)
        return quat_normalize(
            (Quat){{axes[1].v[2] - axes[2].v[1], axes[2].v[0] - axes[0].v[2], axes[0].v[1] - axes[1].v[0], trace + 1}});
    int i = axes[1].v[1] > axes[0].v[0] ? 1 : 0;
    i = axes[2].v[2] > axes[i].v[i] ? 2 : i;
    int j = (i + 1) % 3;
    int k = (i + 2) % 3;
    Quat rotation;
    rotation.v[i] = 1 + axes[i].v[i] - axes[j].v[j] - axes[k].v[k];
    rotation.v[j] = axes[i].v[j] + axes[j].v[i];
    rotation.v[k] = axes[i].v[k] + axes[k].v[i];
    rotation.v[3] = axes[j].v[k] - axes[k].v[j];
    return quat_normalize(rotation);
}

// Zero if nothing but rounding is left of the vector.
static Vec3 direction_apart_from(Vec3 vector, const Vec3 axes[3]) {
    Vec3 rest = vector;
    for (int i = 0; i < 3; i++)
        rest = vec3_subtract(rest, vec3_scale(axes[i], vec3_dot(rest, axes[i])));
    return vec3_length(rest) > 1e-12 * vec3_length(vector) ? vec3_normalize(rest) : VEC3(0, 0, 0);
}

// Gram-Schmidt. A column that is flattened away gets any direction that is left.
static void orthonormal_axes(const Matrix *a, Vec3 axes[3]) {
    Matrix identity = MATRIX_IDENTITY;
    int free_axis = 0;
    axes[0] = axes[1] = axes[2] = VEC3(0, 0, 0);
    for (int i = 0; i < 3; i++)
        axes[i] = direction_apart_from(matrix_column(a, i), axes);
    for (int i = 0; i < 3; i++) {
        for (int attempt = 0; attempt < 3 && vec3_dot(axes[i], axes[i]) == 0; attempt++) {
            axes[i] = direction_apart_from(matrix_column(&identity, (i + attempt) % 3), axes);
            free_axis = i;
        }
    }
    if (vec3_dot(axes[0], vec3_cross(axes[1], axes[2])) < 0)
        axes[free_axis] = vec3_scale(axes[free_axis], -1);
}

Trs trs_from_matrix(const Matrix *a) {
    static const int shear_pairs[3][2] = {{0, 1}, {0, 2}, {1, 2}};
    Vec3 axes[3];
    orthonormal_axes(a, axes);
    Trs trs = {.position = matrix_column(a, 3), .rotation = quat_from_axes(axes)};
    for (int i = 0; i < 3; i++)
        trs.scale.v[i] = vec3_dot(axes[i], matrix_column(a, i));
    for (int i = 0; i < 3; i++) {
        int column = shear_pairs[i][1];
        double lean = vec3_dot(axes[shear_pairs[i][0]], matrix_column(a, column));
        // A column that only repeats earlier ones needs some scale for its shear to act on.
        if (fabs(trs.scale.v[column]) < 1e-12 * fabs(lean))
            trs.scale.v[column] = 1e-12 * fabs(lean);
        trs.shear.v[i] = lean == 0 ? 0 : lean / trs.scale.v[column];
    }
    return trs;
}

static Quat canonical_rotation(Quat rotation) {
    double sign = 0;
    for (int i = 0; i < 4; i++) {
        double *part = &rotation.v[(i + 3) % 4];
        if (fabs(*part) < NOISE)
            *part = 0;
        else if (sign == 0)
            sign = *part < 0 ? -1 : 1;
        *part = *part == 0 ? 0 : *part * sign;
    }
    return quat_normalize(rotation);
}

bool trs_is_sheared(const Trs *trs) {
    return fmax(fmax(fabs(trs->shear.v[0]), fabs(trs->shear.v[1])), fabs(trs->shear.v[2])) >= 10 * NOISE;
}

Trs trs_canonical(Trs trs) {
    if (trs.scale.v[1] < 0 || trs.scale.v[2] < 0) {
        Matrix matrix = matrix_from_trs(&trs);
        trs = trs_from_matrix(&matrix);
    }
    double distance = vec3_length(trs.position);
    trs.rotation = canonical_rotation(trs.rotation);
    for (int i = 0; i < 3; i++) {
        if (fabs(trs.position.v[i]) < 1e-12 * distance)
            trs.position.v[i] = 0;
        if (fabs(trs.scale.v[i] - 1) < NOISE)
            trs.scale.v[i] = 1;
        if (fabs(trs.shear.v[i]) < 10 * NOISE)
            trs.shear.v[i] = 0;
    }
    return trs;
}

// pow() differs between systems in its last bit. The power of 2.4 is a square times that square's fifth root.
float linear_from_srgb(double value) {
    enum { NEWTON_STEPS = 12 };
    if (value <= 0.04045)
        return (float)(value / 12.92);
    double base = (value + 0.055) / 1.055;
    double square = base * base;
    double root = sqrt(base);
    for (int i = 0; i < NEWTON_STEPS; i++)
        root = (4 * root + square / (root * root * root * root)) / 5;
    return (float)(square * root);
}
