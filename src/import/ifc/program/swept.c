// Items that are a moving cross-section: extrusions, revolutions, pipes and the primitives.
#include "base/steady.h"
#include "import/ifc/program/ifc.h"

#include <math.h>

enum { MOST_FACES = 2000000 };

// Corners and steps multiply, so a few bytes could fill the memory.
static void limit_faces(Ifc *ifc, const Term *item, Loops area, size_t steps) {
    for (size_t i = 0; i < area.count; i++)
        ifc->swept_faces += (uint64_t)area.items[i].count * steps;
    if (ifc->swept_faces > MOST_FACES)
        import_fail(ifc->import, DIAG_LIMIT, exchange_place(&ifc->file, item),
                    "this shape has more than the limit of %d faces; check its size and the file's unit of length, or "
                    "give it a larger \"tolerance\"",
                    MOST_FACES);
}

static Solid along_path(Ifc *ifc, const Term *item, Loops area, Points path, Vec3 side) {
    path = points_without_repeats(&ifc->import->step, path);
    if (path.count < 2)
        return (Solid){0};
    limit_faces(ifc, item, area, path.count - 1);
    return solid_along_path(ifc->import, area, path, side);
}

static bool have_same_counts(Loops a, Loops b) {
    for (size_t i = 0; i < a.count && a.count == b.count; i++)
        if (a.items[i].count != b.items[i].count)
            return false;
    return a.count == b.count;
}

static Vec3 extrusion_of(const Ifc *ifc, const Term *item) {
    return vec3_scale(read_direction(term_at(item, 2)), length_at(ifc, item, 3));
}

static Solid extruded(Ifc *ifc, const Term *item, Loops area) {
    return solid_extruded(ifc->import, area, &MATRIX_IDENTITY, extrusion_of(ifc, item));
}

static Solid tapered(Ifc *ifc, const Term *item, Loops area) {
    Sections far = read_profile(ifc, term_at(item, 4));
    Matrix shift = frame_from(extrusion_of(ifc, item), (Vec3){0}, (Vec3){0});
    if (far.count != 1 || !have_same_counts(area, far.items[0])) {
        leave_out(ifc, item, "are read only if both ends have as many corners");
        return (Solid){0};
    }
    Loops ends[] = {area, loops_transformed(ifc->import, far.items[0], &shift)};
    return solid_from_sections(ifc->import, (Sections){ends, 2, 2}, false);
}

static Solid revolve(Ifc *ifc, const Term *item, Loops area, Matrix axis, double angle) {
    Matrix back = matrix_inverse(axis);
    Sections sections = {0};
    double radius = 0;
    bool is_ring = fabs(angle) > 2 * PI - 1e-4;
    for (size_t i = 0; i < area.items[0].count; i++) {
        Vec3 point = matrix_point(&back, area.items[0].items[i]);
        radius = fmax(radius, sqrt(point.v[0] * point.v[0] + point.v[1] * point.v[1]));
    }
    size_t count = facets_of_arc(ifc, radius, angle);
    count = is_ring ? (count + 3) / 4 * 4 : count;
    limit_faces(ifc, item, area, count);
    for (size_t i = 0; i <= count; i++) {
        double at = (is_ring ? 2 * PI : angle) * (double)i / (double)count;
        Matrix turn = frame_from((Vec3){0}, (Vec3){0}, VEC3(steady_cos(at), steady_sin(at), 0));
        turn = matrix_multiply(matrix_multiply(axis, turn), back);
        VEC_PUSH(&ifc->import->step, &sections, loops_transformed(ifc->import, area, &turn));
    }
    return solid_from_sections(ifc->import, sections, is_ring);
}

static Solid revolved(Ifc *ifc, const Term *item, Loops area) {
    return revolve(ifc, item, area, read_frame(ifc, term_at(item, 2)), term_number(term_at(item, 3), 0) * ifc->radians);
}

static Solid guided(Ifc *ifc, const Term *item, Loops area) {
    const Term *reference = term_at(item, 5);
    Vec3 side = read_direction(reference);
    Points path = {0};
    add_trimmed(ifc, &path, term_at(item, 2), term_at(item, 3), term_at(item, 4), true);
    if (term_is(reference, "IFCPLANE")) {
        Matrix plane = read_frame(ifc, term_at(reference, 0));
        side = matrix_column(&plane, 2);
    } else if (term_is(reference, "IFCSURFACEOFLINEAREXTRUSION") && path.count > 1) {
        // The normal of such a surface is square to both the path and the extrusion.
        Matrix place = read_frame(ifc, term_at(reference, 1));
        side = matrix_direction(&place, read_direction(term_at(reference, 2)));
        Matrix quarter_turn = frame_from((Vec3){0}, (Vec3){0}, VEC3(0, -1, 0));
        area = loops_transformed(ifc->import, area, &quarter_turn);
    } else if (!term_is(reference, "IFCDIRECTION")) {
        leave_out(ifc, reference, UNREAD);
    }
    return along_path(ifc, item, area, path, side);
}

static Solid pipe_of(Ifc *ifc, const Term *item) {
    double inner = length_at(ifc, item, 2);
    Points rings[] = {ellipse(ifc, length_at(ifc, item, 1), length_at(ifc, item, 1)), ellipse(ifc, inner, inner)};
    Points path = {0};
    add_trimmed(ifc, &path, term_at(item, 0), term_at(item, 3), term_at(item, 4), true);
    return along_path(ifc, item, (Loops){rings, inner > 0 ? 2 : 1, 2}, path, (Vec3){0});
}

static Solid sphere(Ifc *ifc, const Term *item, double radius) {
    Points half = {0};
    Matrix upright = frame_from((Vec3){0}, VEC3(0, 1, 0), VEC3(0, 0, 1));
    for (size_t quarter = 0; quarter < 2; quarter++)
        add_arc(ifc, &half, &upright, VEC3(radius, radius, 0), (double)quarter * PI / 2, PI / 2);
    return revolve(ifc, item, (Loops){&half, 1, 1}, MATRIX_IDENTITY, 2 * PI);
}

static Solid primitive(Ifc *ifc, const Term *item) {
    Vec3 size = VEC3(length_at(ifc, item, 1), length_at(ifc, item, 2), length_at(ifc, item, 3));
    bool is_round = str_starts_with(item->text, "IFCRIGHTCIRCULAR");
    double top = term_is(item, "IFCBLOCK") || term_is(item, "IFCRIGHTCIRCULARCYLINDER");
    if (term_is(item, "IFCSPHERE"))
        return sphere(ifc, item, size.v[0]);
    Points base = is_round ? ellipse(ifc, size.v[1], size.v[1]) : rounded_rectangle(ifc, size.v[0], size.v[1], 0);
    Matrix bottom = frame_from(is_round ? (Vec3){0} : VEC3(size.v[0] / 2, size.v[1] / 2, 0), (Vec3){0}, (Vec3){0});
    Matrix upper = matrix_multiply(bottom, matrix_from_scale(VEC3(top, top, 1)));
    upper.m[2][3] = size.v[is_round ? 0 : 2];
    Loops ends[] = {loops_transformed(ifc->import, (Loops){&base, 1, 1}, &bottom),
                    loops_transformed(ifc->import, (Loops){&base, 1, 1}, &upper)};
    return solid_from_sections(ifc->import, (Sections){ends, 2, 2}, false);
}

static void add_placed(Ifc *ifc, Solids *solids, Solid solid, const Term *position) {
    Matrix place = read_frame(ifc, position);
    solid_transform(ifc->import, &solid, &place);
    VEC_PUSH(&ifc->import->step, solids, solid);
}

bool read_swept(Ifc *ifc, const Term *item, Solids *solids) {
    static const char *const primitives[] = {
        "IFCBLOCK", "IFCRECTANGULARPYRAMID", "IFCRIGHTCIRCULARCYLINDER", "IFCRIGHTCIRCULARCONE", "IFCSPHERE", NULL};
    static const struct {
        const char *type;
        Solid (*sweep)(Ifc *ifc, const Term *item, Loops area);
    } sweeps[] = {{"IFCEXTRUDEDAREASOLID", extruded},
                  {"IFCEXTRUDEDAREASOLIDTAPERED", tapered},
                  {"IFCREVOLVEDAREASOLID", revolved},
                  {"IFCSURFACECURVESWEPTAREASOLID", guided},
                  {"IFCFIXEDREFERENCESWEPTAREASOLID", guided}};
    ifc->swept_faces = 0;
    for (size_t i = 0; i < COUNT_OF(sweeps); i++) {
        if (!term_is(item, sweeps[i].type))
            continue;
        Sections areas = read_profile(ifc, term_at(item, 0));
        for (size_t k = 0; k < areas.count; k++)
            add_placed(ifc, solids, sweeps[i].sweep(ifc, item, areas.items[k]), term_at(item, 1));
        return true;
    }
    if (str_starts_with(item->text, "IFCSWEPTDISKSOLID"))
        add_placed(ifc, solids, pipe_of(ifc, item), term_unset());
    else if (str_choice(item->text, primitives) != NOT_FOUND)
        add_placed(ifc, solids, primitive(ifc, item), term_at(item, 0));
    else
        return false;
    return true;
}
