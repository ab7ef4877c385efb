#include "import/ifc/program/ifc.h"

#include <math.h>

// Farther than any site, and near enough that no product of lengths overflows.
#define FARTHEST 1e12

static double in_metres(const Ifc *ifc, const Term *number) {
    double length = term_number(number, 0) * ifc->metres;
    if (!(fabs(length) <= FARTHEST))
        import_fail(ifc->import, DIAG_SCENE_DAMAGED, exchange_place(&ifc->file, number),
                    "this length is past the limit of %g metres", FARTHEST);
    return length;
}

double length_at(const Ifc *ifc, const Term *entity, size_t index) {
    return in_metres(ifc, term_at(entity, index));
}

static const Term *numbers_of(const Term *term) {
    return term->kind == TERM_RECORD ? term_at(term, 0) : term;
}

Vec3 read_point(const Ifc *ifc, const Term *point) {
    const Term *numbers = numbers_of(point);
    return VEC3(length_at(ifc, numbers, 0), length_at(ifc, numbers, 1), length_at(ifc, numbers, 2));
}

Vec3 read_direction(const Term *direction) {
    Vec3 result;
    for (size_t axis = 0; axis < 3; axis++)
        result.v[axis] = fmax(fmin(term_number(term_at(numbers_of(direction), axis), 0), FARTHEST), -FARTHEST);
    return vec3_normalize(result);
}

static Matrix read_operator(const Ifc *ifc, const Term *term) {
    bool is_3d = str_starts_with(term->text, "IFCCARTESIANTRANSFORMATIONOPERATOR3D");
    Vec3 x = read_direction(term_at(term, 0));
    Vec3 y = read_direction(term_at(term, 1));
    x = is_3d || vec3_length(x) > 0 ? x : VEC3(y.v[1], -y.v[0], 0);
    Matrix frame =
        frame_from(read_point(ifc, term_at(term, 2)), is_3d ? read_direction(term_at(term, 4)) : (Vec3){0}, x);
    double scale = term_number(term_at(term, 3), 1);
    double y_scale = term_number(term_at(term, is_3d ? 5 : 4), scale);
    y_scale *= vec3_dot(y, matrix_column(&frame, 1)) < 0 ? -1 : 1;
    return matrix_multiply(frame,
                           matrix_from_scale(VEC3(scale, y_scale, is_3d ? term_number(term_at(term, 6), scale) : 1)));
}

Matrix read_frame(const Ifc *ifc, const Term *frame) {
    if (str_starts_with(frame->text, "IFCCARTESIANTRANSFORMATIONOPERATOR"))
        return read_operator(ifc, frame);
    bool is_2d = term_is(frame, "IFCAXIS2PLACEMENT2D");
    return frame_from(read_point(ifc, term_at(frame, 0)), is_2d ? (Vec3){0} : read_direction(term_at(frame, 1)),
                      read_direction(term_at(frame, is_2d ? 1 : 2)));
}

bool is_placement(const Term *term) {
    return term->kind == TERM_RECORD && str_ends_with(term->text, "PLACEMENT");
}

Matrix read_placement(Ifc *ifc, const Term *placement) {
    if (placement->kind != TERM_RECORD)
        return MATRIX_IDENTITY;
    // One along an alignment may state the same place in coordinates.
    const Term *frame = term_at(placement, term_is(placement, "IFCLOCALPLACEMENT") ? 1 : placement->count - 1);
    const Term *base = term_at(placement, 0);
    if (!str_starts_with(frame->text, "IFCAXIS2PLACEMENT") || !term_is(term_at(frame, 0), "IFCCARTESIANPOINT"))
        leave_out(ifc, placement, "give no coordinates, so their elements are misplaced");
    descend(ifc, placement);
    Matrix outer = is_placement(base) ? read_placement(ifc, base) : MATRIX_IDENTITY;
    ascend(ifc);
    return term_is(term_at(frame, 0), "IFCCARTESIANPOINT") ? matrix_multiply(outer, read_frame(ifc, frame)) : outer;
}
