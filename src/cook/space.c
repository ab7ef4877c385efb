#include "cook/space.h"

#include "json/expect.h"

static Vec3 read_axis(Json value, Vec3 fallback, Diags *diags) {
    static const char *const names[] = {"x", "y", "z", "-x", "-y", "-z", "+x", "+y", "+z", NULL};
    size_t choice = json_expect_choice(value, names, NOT_FOUND, diags);
    if (choice == NOT_FOUND)
        return fallback;
    Vec3 axis = {0};
    axis.v[choice % 3] = choice / 3 == 1 ? -1 : 1;
    return axis;
}

static double read_units(Json value, Diags *diags) {
    if (!json_expect(value, JSON_NUMBER, diags))
        return 1;
    double units = json_number(value).real;
    if (!(units >= 1e-6 && units <= 1e6))
        diag_report(diags, DIAG_OUT_OF_RANGE, json_place(value), "\"units_per_metre\" is from 0.000001 to 1000000");
    return units;
}

const Space *space_read(Arena *arena, Json setting, Diags *diags) {
    static const char *const keys[] = {"up", "forward", "handedness", "units_per_metre", NULL};
    static const char *const hands[] = {"right", "left", NULL};
    size_t errors = diags->error_count;
    if (!json_exists(setting) || !json_expect_keys(setting, keys, diags))
        return NULL;
    Json written = json_get(setting, "forward");
    Vec3 up = read_axis(json_get(setting, "up"), VEC3(0, 1, 0), diags);
    Vec3 forward = read_axis(written, VEC3(0, 0, 1), diags);
    bool is_left = json_expect_choice(json_get(setting, "handedness"), hands, 0, diags) == 1;
    Space space = {.units_per_metre = read_units(json_get(setting, "units_per_metre"), diags)};
    if (diags->error_count == errors && vec3_dot(up, forward) != 0) {
        diag_report(diags, json_exists(written) ? DIAG_OUT_OF_RANGE : DIAG_MISSING_KEY,
                    json_place(json_exists(written) ? written : setting),
                    "this space needs a \"forward\" on another axis than its \"up\"");
        diag_note(diags, "fix: name the axis that the front of a model should face; in the sources that is \"z\"");
    }
    Vec3 columns[] = {vec3_scale(vec3_cross(up, forward), is_left ? -1 : 1), up, forward};
    for (int i = 0; i < 9; i++)
        space.axes.m[i / 3][i % 3] = columns[i % 3].v[i / 3] + 0.0;
    bool changes_nothing = space.units_per_metre == 1 && matrix_equal(&space.axes, &MATRIX_IDENTITY);
    return changes_nothing || diags->error_count > errors ? NULL : arena_copy(arena, &space, 1, sizeof space);
}

Space space_inverse(const Space *space) {
    return space ? (Space){matrix_inverse(space->axes), 1 / space->units_per_metre} : (Space){MATRIX_IDENTITY, 1};
}

double space_sign(const Space *space) {
    return matrix_determinant(&space->axes);
}

Vec3 space_point(const Space *space, Vec3 point) {
    return vec3_scale(space_direction(space, point), space->units_per_metre);
}

Vec3 space_direction(const Space *space, Vec3 direction) {
    return matrix_direction(&space->axes, direction);
}

Vec3 space_reorder(const Space *space, Vec3 sizes) {
    return vec3_multiply(space_direction(space, sizes), space_direction(space, VEC3(1, 1, 1)));
}

// In a mirror, a turn goes the other way about its axis.
Quat space_rotation(const Space *space, Quat rotation) {
    const double *q = rotation.v;
    Vec3 axis = vec3_scale(space_direction(space, VEC3(q[0], q[1], q[2])), space_sign(space));
    return (Quat){{axis.v[0], axis.v[1], axis.v[2], q[3]}};
}

Trs space_pose(const Space *space, const Trs *pose) {
    if (!trs_is_sheared(pose))
        return (Trs){space_point(space, pose->position), space_rotation(space, pose->rotation),
                     .scale = space_reorder(space, pose->scale)};
    Matrix matrix = space_matrix(space, matrix_from_trs(pose));
    return trs_from_matrix(&matrix);
}

Matrix space_matrix(const Space *space, Matrix matrix) {
    matrix = matrix_multiply(matrix_multiply(space->axes, matrix), matrix_inverse(space->axes));
    for (int row = 0; row < 3; row++)
        matrix.m[row][3] *= space->units_per_metre;
    return matrix;
}

Matrix space_matrix_in_sources(const Space *space, Matrix matrix) {
    if (!space)
        return matrix;
    Matrix back = matrix_multiply(matrix_multiply(matrix_inverse(space->axes), matrix), space->axes);
    for (int i = 0; i < 12; i++)
        back.m[i / 4][i % 4] = back.m[i / 4][i % 4] / (i % 4 == 3 ? space->units_per_metre : 1) + 0.0;
    return back;
}
