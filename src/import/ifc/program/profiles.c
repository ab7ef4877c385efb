// Cross-sections, in the XY plane. Those that are given by sizes are centred on their bounding box.
#include "import/ifc/program/ifc.h"

#include <math.h>

enum { FIRST_SIZE = 3, MOST_SIZES = 8 };

// One with a radius is a right angle.
typedef struct Bend {
    double x;
    double y;
    double radius;
} Bend;

static Points rounded(Ifc *ifc, const Bend *bends, size_t count) {
    Points points = {0};
    for (size_t i = 0; i < count; i++) {
        const Bend *before = &bends[(i + count - 1) % count];
        const Bend *after = &bends[(i + 1) % count];
        Vec3 corner = VEC3(bends[i].x, bends[i].y, 0);
        Vec3 back = vec3_subtract(VEC3(before->x, before->y, 0), corner);
        Vec3 on = vec3_subtract(VEC3(after->x, after->y, 0), corner);
        double radius = fmin(bends[i].radius, fmin(vec3_length(back), vec3_length(on)));
        Vec3 centre = vec3_add(corner, vec3_scale(vec3_add(vec3_normalize(back), vec3_normalize(on)), radius));
        Matrix frame = frame_from(centre, vec3_cross(on, back), vec3_scale(on, -1));
        if (radius > SOLID_SLACK)
            add_arc(ifc, &points, &frame, VEC3(radius, radius, 0), 0, PI / 2);
        else
            VEC_PUSH(&ifc->import->step, &points, corner);
    }
    return points;
}

#define ROUNDED(ifc, ...) rounded(ifc, (Bend[]){__VA_ARGS__}, COUNT_OF(((Bend[]){__VA_ARGS__})))

Points rounded_rectangle(Ifc *ifc, double width, double height, double radius) {
    double x = width / 2;
    double y = height / 2;
    return ROUNDED(ifc, {-x, -y, radius}, {x, -y, radius}, {x, y, radius}, {-x, y, radius});
}

Points ellipse(Ifc *ifc, double x_radius, double y_radius) {
    Points points = {0};
    add_arc(ifc, &points, &MATRIX_IDENTITY, VEC3(x_radius, y_radius, 0), 0, 2 * PI);
    points.count--;
    return points;
}

typedef struct Flange {
    double width;
    double thickness;
    double fillet;
} Flange;

static Points i_shape(Ifc *ifc, double depth, double web, Flange bottom, Flange top) {
    double y = depth / 2;
    double low = bottom.thickness - y;
    double high = y - top.thickness;
    Bend bends[12] = {{bottom.width / 2, -y, 0},   {bottom.width / 2, low, 0}, {web / 2, low, bottom.fillet},
                      {web / 2, high, top.fillet}, {top.width / 2, high, 0},   {top.width / 2, y, 0}};
    for (size_t i = 0; i < 6; i++)
        bends[11 - i] = (Bend){-bends[i].x, bends[i].y, bends[i].radius};
    return rounded(ifc, bends, COUNT_OF(bends));
}

// These start with a depth, a width and a thickness. Flanges have no slope here.
static Points rolled_shape(Ifc *ifc, const Term *profile, const double *sizes) {
    double y = sizes[0] / 2;
    double x = (sizes[1] > 0 ? sizes[1] : sizes[0]) / 2;
    double web = sizes[2];
    double inner = y - sizes[3];
    double fillet = sizes[4];
    if (term_is(profile, "IFCLSHAPEPROFILEDEF"))
        return ROUNDED(ifc, {-x, -y, 0}, {x, -y, 0}, {x, web - y, sizes[4]}, {web - x, web - y, sizes[3]},
                       {web - x, y, sizes[4]}, {-x, y, 0});
    if (term_is(profile, "IFCUSHAPEPROFILEDEF"))
        return ROUNDED(ifc, {-x, -y, 0}, {x, -y, 0}, {x, -inner, sizes[5]}, {web - x, -inner, fillet},
                       {web - x, inner, fillet}, {x, inner, sizes[5]}, {x, y, 0}, {-x, y, 0});
    if (term_is(profile, "IFCTSHAPEPROFILEDEF"))
        return ROUNDED(ifc, {-web / 2, -y, sizes[6]}, {web / 2, -y, sizes[6]}, {web / 2, inner, fillet},
                       {x, inner, sizes[5]}, {x, y, 0}, {-x, y, 0}, {-x, inner, sizes[5]}, {-web / 2, inner, fillet});
    double tip = sizes[1] - web / 2;
    if (term_is(profile, "IFCZSHAPEPROFILEDEF"))
        return ROUNDED(ifc, {-web / 2, -y, 0}, {tip, -y, 0}, {tip, -inner, sizes[5]}, {web / 2, -inner, fillet},
                       {web / 2, y, 0}, {-tip, y, 0}, {-tip, inner, sizes[5]}, {-web / 2, inner, fillet});
    double outer = fillet > 0 ? fillet + web : 0;
    if (term_is(profile, "IFCCSHAPEPROFILEDEF"))
        return ROUNDED(ifc, {-x, -y, outer}, {x, -y, outer}, {x, -inner, 0}, {x - web, -inner, 0},
                       {x - web, web - y, fillet}, {web - x, web - y, fillet}, {web - x, y - web, fillet},
                       {x - web, y - web, fillet}, {x - web, inner, 0}, {x, inner, 0}, {x, y, outer}, {-x, y, outer});
    leave_out(ifc, profile, UNREAD);
    return (Points){0};
}

static Points outline_by_sizes(Ifc *ifc, const Term *profile, const double *sizes) {
    Flange bottom = {sizes[0], sizes[3], sizes[4]};
    double left = -(fmin(sizes[3], 0) + fmax(sizes[0], sizes[3] + sizes[1])) / 2;
    if (term_is(profile, "IFCRECTANGLEPROFILEDEF") || term_is(profile, "IFCROUNDEDRECTANGLEPROFILEDEF"))
        return rounded_rectangle(ifc, sizes[0], sizes[1], sizes[2]);
    if (term_is(profile, "IFCRECTANGLEHOLLOWPROFILEDEF"))
        return rounded_rectangle(ifc, sizes[0], sizes[1], sizes[4]);
    if (term_is(profile, "IFCCIRCLEPROFILEDEF") || term_is(profile, "IFCCIRCLEHOLLOWPROFILEDEF"))
        return ellipse(ifc, sizes[0], sizes[0]);
    if (term_is(profile, "IFCELLIPSEPROFILEDEF"))
        return ellipse(ifc, sizes[0], sizes[1]);
    if (term_is(profile, "IFCTRAPEZIUMPROFILEDEF"))
        return ROUNDED(ifc, {left, -sizes[2] / 2, 0}, {left + sizes[0], -sizes[2] / 2, 0},
                       {left + sizes[3] + sizes[1], sizes[2] / 2, 0}, {left + sizes[3], sizes[2] / 2, 0});
    if (term_is(profile, "IFCISHAPEPROFILEDEF"))
        return i_shape(ifc, sizes[1], sizes[2], bottom, bottom);
    if (term_is(profile, "IFCASYMMETRICISHAPEPROFILEDEF"))
        return i_shape(ifc, sizes[1], sizes[2], bottom,
                       (Flange){sizes[5], sizes[6] > 0 ? sizes[6] : sizes[3], sizes[7]});
    return rolled_shape(ifc, profile, sizes);
}

static Loops loops_by_sizes(Ifc *ifc, const Term *profile) {
    Arena *arena = &ifc->import->step;
    Matrix place = read_frame(ifc, term_at(profile, 2));
    double sizes[MOST_SIZES];
    Loops loops = {0};
    for (size_t i = 0; i < MOST_SIZES; i++)
        sizes[i] = length_at(ifc, profile, FIRST_SIZE + i);
    VEC_PUSH(arena, &loops, outline_by_sizes(ifc, profile, sizes));
    if (term_is(profile, "IFCRECTANGLEHOLLOWPROFILEDEF"))
        VEC_PUSH(arena, &loops, rounded_rectangle(ifc, sizes[0] - 2 * sizes[2], sizes[1] - 2 * sizes[2], sizes[3]));
    if (term_is(profile, "IFCCIRCLEHOLLOWPROFILEDEF"))
        VEC_PUSH(arena, &loops, ellipse(ifc, sizes[0] - sizes[1], sizes[0] - sizes[1]));
    return loops_transformed(ifc->import, loops, &place);
}

static Loops loops_by_curves(Ifc *ifc, const Term *profile) {
    Loops loops = {0};
    for (size_t i = 0; i <= term_at(profile, 3)->count; i++) {
        VEC_PUSH(&ifc->import->step, &loops, (Points){0});
        add_curve(ifc, VEC_LAST(&loops), i ? term_at(term_at(profile, 3), i - 1) : term_at(profile, 2));
    }
    return loops;
}

static void add_areas(Ifc *ifc, Sections *areas, const Term *profile) {
    Arena *arena = &ifc->import->step;
    size_t first = areas->count;
    bool is_mirrored = term_is(profile, "IFCMIRROREDPROFILEDEF");
    descend(ifc, profile);
    if (term_is(profile, "IFCCOMPOSITEPROFILEDEF")) {
        TERM_EACH (part, term_at(profile, 2))
            add_areas(ifc, areas, part);
    } else if (is_mirrored || term_is(profile, "IFCDERIVEDPROFILEDEF")) {
        Matrix change = is_mirrored ? matrix_from_scale(VEC3(-1, 1, 1)) : read_frame(ifc, term_at(profile, 3));
        add_areas(ifc, areas, term_at(profile, 2));
        for (size_t i = first; i < areas->count; i++)
            areas->items[i] = loops_transformed(ifc->import, areas->items[i], &change);
    } else if (term_is(profile, "IFCARBITRARYCLOSEDPROFILEDEF") ||
               term_is(profile, "IFCARBITRARYPROFILEDEFWITHVOIDS")) {
        VEC_PUSH(arena, areas, loops_by_curves(ifc, profile));
    } else {
        VEC_PUSH(arena, areas, loops_by_sizes(ifc, profile));
    }
    ascend(ifc);
}

Sections read_profile(Ifc *ifc, const Term *profile) {
    Sections areas = {0};
    add_areas(ifc, &areas, profile);
    return areas;
}
