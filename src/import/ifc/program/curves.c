// Curves as rows of points. Where two pieces meet, the point is there twice.
#include "base/steady.h"
#include "import/ifc/program/ifc.h"

#include <math.h>

enum { MOST_DEGREE = 15, FACETS_OF_A_SPAN = 8, EFFORT_OF_A_POINT = 10 };

static void add_point(Ifc *ifc, Points *points, Vec3 point) {
    spend_effort(ifc->import, EFFORT_OF_A_POINT);
    VEC_PUSH(&ifc->import->step, points, point);
}

static void reverse_from(Points *points, size_t first) {
    if (points->count > first)
        points_reverse(points->items + first, points->count - first);
}

size_t facets_of_arc(const Ifc *ifc, double radius, double angle) {
    double widest = sqrt(8 * import_tolerance(ifc->import) / fabs(radius));
    double step = fmax(fmin(widest, IMPORT_WIDEST_FACET), RADIANS_PER_DEGREE / 10);
    return (size_t)fmax(ceil(fmin(fabs(angle), 2 * PI) / step - 1e-6), 1);
}

void add_arc(Ifc *ifc, Points *points, const Matrix *frame, Vec3 radii, double from, double angle) {
    size_t count = facets_of_arc(ifc, MAX(radii.v[0], radii.v[1]), angle);
    // A whole circle reaches each of its axes.
    count = fabs(angle) > 2 * PI - 1e-6 ? (count + 3) / 4 * 4 : count;
    for (size_t i = 0; i <= count; i++) {
        double at = from + angle * (double)i / (double)count;
        add_point(ifc, points, matrix_point(frame, vec3_multiply(radii, VEC3(steady_cos(at), steady_sin(at), 0))));
    }
}

// In (0, 2 pi].
static double angle_onward(double from, double to) {
    double angle = fmod(fmod(to - from, 2 * PI) + 2 * PI, 2 * PI);
    return angle < 1e-6 ? 2 * PI : angle;
}

static double angle_of(const Matrix *frame, Vec3 radii, Vec3 point) {
    Vec3 arm = vec3_subtract(point, matrix_column(frame, 3));
    return steady_atan2(vec3_dot(arm, matrix_column(frame, 1)) * radii.v[0],
                        vec3_dot(arm, matrix_column(frame, 0)) * radii.v[1]);
}

static void add_arc_through(Ifc *ifc, Points *points, Vec3 start, Vec3 middle, Vec3 end) {
    Vec3 a = vec3_subtract(middle, start);
    Vec3 b = vec3_subtract(end, start);
    Vec3 normal = vec3_cross(a, b);
    if (vec3_length(normal) <= SOLID_SLACK * vec3_length(b)) {
        add_point(ifc, points, start);
        add_point(ifc, points, end);
        return;
    }
    Vec3 spread = vec3_subtract(vec3_scale(b, vec3_dot(a, a)), vec3_scale(a, vec3_dot(b, b)));
    Vec3 inward = vec3_scale(vec3_cross(spread, normal), 0.5 / vec3_dot(normal, normal));
    Matrix frame = frame_from(vec3_add(start, inward), normal, vec3_scale(inward, -1));
    Vec3 radii = VEC3(vec3_length(inward), vec3_length(inward), 0);
    add_arc(ifc, points, &frame, radii, 0, angle_onward(0, angle_of(&frame, radii, end)));
}

static void add_indexed(Ifc *ifc, Points *points, const Term *curve) {
    const Term *list = term_at(term_at(curve, 0), 0);
    TERM_EACH (point, term_at(curve, 1)->count ? term_unset() : list)
        add_point(ifc, points, read_point(ifc, point));
    TERM_EACH (segment, term_at(curve, 1)) {
        size_t first = points->count;
        TERM_EACH (index, term_at(segment, 0))
            add_point(ifc, points, read_point(ifc, exchange_item(&ifc->file, list, index)));
        if (!term_is(segment, "IFCARCINDEX") || points->count != first + 3)
            continue;
        points->count = first;
        add_arc_through(ifc, points, points->items[first], points->items[first + 1], points->items[first + 2]);
    }
}

// NaN if the end has none.
static double parameter_of(const Term *end) {
    TERM_EACH (choice, end)
        if (term_is(choice, "IFCPARAMETERVALUE"))
            return term_number(term_at(choice, 0), NAN);
    return term_number(term_is(end, "IFCPARAMETERVALUE") ? term_at(end, 0) : end, NAN);
}

static double conic_angle(Ifc *ifc, const Matrix *frame, Vec3 radii, const Term *end) {
    const Term *point = find_below(ifc, end, "IFCCARTESIANPOINT");
    double angle = point->count ? angle_of(frame, radii, read_point(ifc, point)) : parameter_of(end) * ifc->radians;
    return isfinite(angle) ? angle : 0;
}

static Vec3 point_on_line(Ifc *ifc, const Term *line, const Term *end) {
    const Term *point = find_below(ifc, end, "IFCCARTESIANPOINT");
    const Term *vector = term_at(line, 1);
    double distance = fmax(fmin(parameter_of(end) * length_at(ifc, vector, 1), 1e12), -1e12);
    return point->count
               ? read_point(ifc, point)
               : vec3_add(read_point(ifc, term_at(line, 0)), vec3_scale(read_direction(term_at(vector, 0)), distance));
}

void add_trimmed(Ifc *ifc, Points *points, const Term *curve, const Term *from, const Term *to, bool is_forward) {
    size_t first = points->count;
    if (term_is(curve, "IFCLINE") && from->kind != TERM_UNSET && to->kind != TERM_UNSET) {
        add_point(ifc, points, point_on_line(ifc, curve, from));
        add_point(ifc, points, point_on_line(ifc, curve, to));
    } else if (term_is(curve, "IFCCIRCLE") || term_is(curve, "IFCELLIPSE")) {
        Matrix frame = read_frame(ifc, term_at(curve, 0));
        Vec3 radii = VEC3(length_at(ifc, curve, 1), length_at(ifc, curve, curve->count - 1), 0);
        double start = conic_angle(ifc, &frame, radii, from);
        double end = conic_angle(ifc, &frame, radii, to);
        add_arc(ifc, points, &frame, radii, start, is_forward ? angle_onward(start, end) : -angle_onward(end, start));
    } else {
        add_curve(ifc, points, curve);
        reverse_from(points, is_forward ? points->count : first);
    }
}

// De Boor's algorithm, with each weight as a fourth coordinate.
static Vec3 spline_point(Ifc *ifc, const Term *curve, const double *knots, size_t degree, size_t span, double at) {
    Vec3 sums[MOST_DEGREE + 1];
    double weights[MOST_DEGREE + 1];
    for (size_t i = 0; i <= degree; i++) {
        weights[i] = fmax(fmin(term_number(term_at(term_at(curve, 8), span - degree + i), 1), 1e9), 1e-9);
        sums[i] = vec3_scale(read_point(ifc, term_at(term_at(curve, 1), span - degree + i)), weights[i]);
    }
    for (size_t round = 1; round <= degree; round++) {
        for (size_t i = degree; i >= round; i--) {
            double low = knots[span - degree + i];
            double share = fmin(fmax((at - low) / (knots[span + 1 + i - round] - low), 0), 1);
            sums[i] = vec3_add(vec3_scale(sums[i - 1], 1 - share), vec3_scale(sums[i], share));
            weights[i] = weights[i - 1] * (1 - share) + weights[i] * share;
        }
    }
    return vec3_scale(sums[degree], 1 / weights[degree]);
}

static void add_spline(Ifc *ifc, Points *points, const Term *curve) {
    size_t degree = (size_t)clamp_to_float(term_number(term_at(curve, 0), 0), 0, MOST_DEGREE + 1);
    size_t count = term_at(curve, 1)->count;
    VEC(double) knots = {0};
    for (size_t i = 0; i < term_at(curve, 6)->count; i++)
        for (size_t k = 0; k <= degree && (double)k < term_number(term_at(term_at(curve, 5), i), 0); k++)
            VEC_PUSH(&ifc->import->step, &knots, term_number(term_at(term_at(curve, 6), i), 0));
    spend_effort(ifc->import, knots.count);
    if (degree > MOST_DEGREE || knots.count != count + degree + 1) {
        leave_out(ifc, curve, "need a degree below 16, and knots that fit it");
        return;
    }
    for (size_t span = degree; span < count; span++) {
        double width = knots.items[span + 1] - knots.items[span];
        for (size_t i = 0; i <= FACETS_OF_A_SPAN && width > 0; i++)
            add_point(ifc, points,
                      spline_point(ifc, curve, knots.items, degree, span,
                                   knots.items[span] + width * (double)i / FACETS_OF_A_SPAN));
    }
}

static void add_segments(Ifc *ifc, Points *points, const Term *curve) {
    TERM_EACH (segment, term_at(curve, 0)) {
        size_t first = points->count;
        if (str_ends_with(segment->text, "COMPOSITECURVESEGMENT"))
            add_curve(ifc, points, term_at(segment, 2));
        else
            leave_out(ifc, segment, UNREAD);
        reverse_from(points, term_is(term_at(segment, 1), "F") ? first : points->count);
    }
}

void add_curve(Ifc *ifc, Points *points, const Term *curve) {
    descend(ifc, curve);
    if (term_is(curve, "IFCPOLYLINE") || term_is(curve, "IFCPOLYLOOP"))
        TERM_EACH (point, term_at(curve, 0))
            add_point(ifc, points, read_point(ifc, point));
    else if (term_is(curve, "IFCINDEXEDPOLYCURVE"))
        add_indexed(ifc, points, curve);
    else if (str_ends_with(curve->text, "COMPOSITECURVE"))
        add_segments(ifc, points, curve);
    else if (term_is(curve, "IFCTRIMMEDCURVE") && term_is(term_at(curve, 0), "IFCPOLYLINE"))
        leave_out(ifc, curve, "are not read if they trim a polyline");
    else if (term_is(curve, "IFCTRIMMEDCURVE"))
        add_trimmed(ifc, points, term_at(curve, 0), term_at(curve, 1), term_at(curve, 2),
                    !term_is(term_at(curve, 3), "F"));
    else if (term_is(curve, "IFCCIRCLE") || term_is(curve, "IFCELLIPSE"))
        add_trimmed(ifc, points, curve, term_unset(), term_unset(), true);
    else if (str_ends_with(curve->text, "BSPLINECURVEWITHKNOTS"))
        add_spline(ifc, points, curve);
    else
        leave_out(ifc, curve, UNREAD);
    ascend(ifc);
}
