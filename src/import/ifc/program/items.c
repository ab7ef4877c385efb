// An item of a representation as solids. A union is its operands side by side.
#include "import/ifc/program/ifc.h"

#include <math.h>

static void append(Ifc *ifc, Solids *solids, Solids more) {
    spend_effort(ifc->import, 10 * more.count);
    for (size_t i = 0; i < more.count; i++)
        VEC_PUSH(&ifc->import->step, solids, more.items[i]);
}

void cut_solids(Ifc *ifc, const Term *cause, Solids solids, Solids cutters) {
    for (size_t uncut = solids_subtract(ifc->import, solids, cutters); uncut > 0; uncut--)
        leave_out(ifc, cause, "are not cut out where the solids are too intricate");
}

// A slab on the XY plane of `frame` that is wide and deep enough to hold all of `bounds` that is on the side of `sign`.
static Solid half_space(Ifc *ifc, Matrix frame, double sign, Bounds bounds) {
    Vec3 centre = vec3_scale(vec3_add(bounds.min, bounds.max), 0.5);
    Vec3 normal = matrix_column(&frame, 2);
    double height = vec3_dot(normal, vec3_subtract(centre, matrix_column(&frame, 3)));
    double size = vec3_length(vec3_subtract(bounds.max, bounds.min)) + 1;
    Points square = rounded_rectangle(ifc, 2 * size, 2 * size, 0);
    frame = frame_from(vec3_subtract(centre, vec3_scale(normal, height)), normal, matrix_column(&frame, 0));
    return solid_extruded(ifc->import, (Loops){&square, 1, 1}, &frame, VEC3(0, 0, sign * (fabs(height) + size)));
}

// As much of one as can touch `bounds`.
static Solid read_half_space(Ifc *ifc, const Term *item, Bounds bounds) {
    Matrix plane = read_frame(ifc, term_at(term_at(item, 0), 0));
    double sign = term_is(term_at(item, 1), "T") ? -1 : 1;
    if (!term_is(item, "IFCPOLYGONALBOUNDEDHALFSPACE"))
        return half_space(ifc, plane, sign, bounds);
    Matrix place = read_frame(ifc, term_at(item, 2));
    double reach = vec3_length(vec3_subtract(bounds.max, bounds.min)) + 1;
    double middle = vec3_dot(matrix_column(&place, 2), vec3_subtract(bounds.min, matrix_column(&place, 3)));
    Points boundary = {0};
    add_curve(ifc, &boundary, term_at(item, 3));
    place = matrix_multiply(place, frame_from(VEC3(0, 0, middle - reach), (Vec3){0}, (Vec3){0}));
    Solid prism = solid_extruded(ifc->import, (Loops){&boundary, 1, 1}, &place, VEC3(0, 0, 2 * reach));
    Solid other_side = prism.faces ? half_space(ifc, plane, -sign, prism.bounds) : prism;
    cut_solids(ifc, item, (Solids){&prism, 1, 1}, (Solids){&other_side, 1, 1});
    return prism;
}

static Solids read_operand(Ifc *ifc, const Term *item, Bounds bounds) {
    Solids solids = {0};
    if (!str_ends_with(item->text, "HALFSPACE") && !term_is(item, "IFCHALFSPACESOLID"))
        return read_item(ifc, item, NO_INDEX);
    if (!term_is(term_at(item, 0), "IFCPLANE"))
        leave_out(ifc, term_at(item, 0), UNREAD);
    else if (!bounds_are_empty(&bounds))
        VEC_PUSH(&ifc->import->step, &solids, read_half_space(ifc, item, bounds));
    return solids;
}

static bool is_difference(const Term *item) {
    return str_starts_with(item->text, "IFCBOOLEAN") && term_is(term_at(item, 0), "DIFFERENCE");
}

// Each hole in a plate is one more link of a chain. All are cut at once.
static Solids read_difference(Ifc *ifc, const Term *item, uint32_t material) {
    Terms chain = {0};
    Solids cutters = {0};
    const Term *first = item;
    for (; is_difference(first); first = term_at(first, 1)) {
        // Only a loop is that long, and it ends at the limit on depth.
        if (chain.count > ifc->file.entities.count)
            descend(ifc, first);
        material = material_of_item(ifc, first, material);
        VEC_PUSH(&ifc->import->step, &chain, term_at(first, 2));
    }
    Solids solids = read_item(ifc, first, material);
    Bounds bounds = solids_bounds(solids);
    for (size_t i = 0; i < chain.count; i++)
        append(ifc, &cutters, read_operand(ifc, chain.items[i], bounds));
    cut_solids(ifc, item, solids, cutters);
    return solids;
}

static Solids read_union_or_intersection(Ifc *ifc, const Term *item, uint32_t material) {
    Solids solids = read_item(ifc, term_at(item, 1), material);
    if (term_is(term_at(item, 0), "UNION")) {
        append(ifc, &solids, read_item(ifc, term_at(item, 2), material));
        return solids;
    }
    Solids outside = {0};
    append(ifc, &outside, solids);
    cut_solids(ifc, item, outside, read_operand(ifc, term_at(item, 2), solids_bounds(solids)));
    cut_solids(ifc, item, solids, outside);
    return solids;
}

// One that lacks a curve or a face would be of the wrong shape, so all of it is left out.
static Solids read_plain_item(Ifc *ifc, const Term *item, uint32_t material) {
    Solids solids = {0};
    size_t omitted = ifc->omitted;
    if (!read_swept(ifc, item, &solids) && !read_faces(ifc, item, &solids))
        leave_out(ifc, item, UNREAD);
    for (size_t i = 0; i < solids.count; i++)
        solid_paint(&solids.items[i], material);
    return ifc->omitted == omitted ? solids : (Solids){0};
}

Solids read_item(Ifc *ifc, const Term *item, uint32_t material) {
    descend(ifc, item);
    material = material_of_item(ifc, item, material);
    Solids solids = is_difference(item)                         ? read_difference(ifc, item, material)
                    : str_starts_with(item->text, "IFCBOOLEAN") ? read_union_or_intersection(ifc, item, material)
                    : term_is(item, "IFCCSGSOLID")              ? read_item(ifc, term_at(item, 0), material)
                                                                : read_plain_item(ifc, item, material);
    ascend(ifc);
    return solids;
}
