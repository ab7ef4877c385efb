// Solids that a cross-section leaves as it moves.
#include "import/ifc/program/solid.h"

#include <math.h>

Matrix frame_from(Vec3 origin, Vec3 z, Vec3 x) {
    const Vec3 choices[] = {vec3_normalize(x), VEC3(1, 0, 0), VEC3(0, 1, 0)};
    Vec3 y = {0};
    Matrix frame;
    z = vec3_length(z) > 0 ? vec3_normalize(z) : VEC3(0, 0, 1);
    for (size_t i = 0; i < COUNT_OF(choices) && vec3_length(y) < 1e-9; i++)
        y = vec3_cross(z, choices[i]);
    y = vec3_normalize(y);
    const Vec3 columns[] = {vec3_cross(y, z), y, z, origin};
    for (size_t i = 0; i < 12; i++)
        frame.m[i % 3][i / 3] = columns[i / 3].v[i % 3];
    return frame;
}

Loops loops_transformed(Import *import, Loops loops, const Matrix *matrix) {
    Arena *arena = &import->step;
    Loops result = {ARENA_RAW(arena, Points, loops.count), loops.count, loops.count};
    for (size_t i = 0; i < loops.count; i++) {
        size_t count = loops.items[i].count;
        spend_effort(import, 4 * count + 1);
        result.items[i] = (Points){ARENA_RAW(arena, Vec3, count), count, count};
        for (size_t k = 0; k < count; k++)
            result.items[i].items[k] = matrix_point(matrix, loops.items[i].items[k]);
    }
    return result;
}

static void add_band(Import *import, Solid *solid, Points from, Points to, bool is_reversed) {
    for (size_t i = 0; i < from.count; i++) {
        size_t next = (i + 1) % from.count;
        Vec3 corners[] = {from.items[i], from.items[next], to.items[next], to.items[i]};
        points_reverse(corners, is_reversed ? 4 : 0);
        solid_add_polygon(import, solid, (Loops){&(Points){corners, 4, 4}, 1, 1},
                          (Face){.material = NO_INDEX, .may_be_curved = true});
    }
}

static Vec3 area_of(Points loop) {
    return loop_area(loop.items, loop.count);
}

Solid solid_from_sections(Import *import, Sections sections, bool is_ring) {
    Solid solid = {0};
    if (sections.count < 2 || sections.items[0].count == 0)
        return solid;
    Loops first = sections.items[0];
    if (!is_ring) {
        solid_add_polygon(import, &solid, first, (Face){.material = NO_INDEX});
        for (Face *face = solid.faces; face; face = face->next)
            face_flip(&import->step, face);
        solid_add_polygon(import, &solid, *VEC_LAST(&sections), (Face){.material = NO_INDEX});
    }
    for (size_t loop = 0; loop < first.count; loop++) {
        bool is_reversed = loop > 0 && vec3_dot(area_of(first.items[0]), area_of(first.items[loop])) > 0;
        for (size_t i = 1; i < sections.count; i++)
            add_band(import, &solid, sections.items[i - 1].items[loop], sections.items[i].items[loop], is_reversed);
    }
    solid_finish(import, &solid);
    return solid;
}

Solid solid_extruded(Import *import, Loops loops, const Matrix *place, Vec3 along) {
    Matrix end = matrix_multiply(*place, frame_from(along, (Vec3){0}, (Vec3){0}));
    Loops ends[] = {loops_transformed(import, loops, place), loops_transformed(import, loops, &end)};
    return solid_from_sections(import, (Sections){ends, 2, 2}, false);
}

// Slides the section along its Z into the plane that halves the bend.
static Matrix mitred(Matrix frame, Vec3 onward) {
    Vec3 halfway = vec3_add(matrix_column(&frame, 2), onward);
    double slope = MAX(vec3_dot(halfway, matrix_column(&frame, 2)), 0.1);
    Matrix slide = MATRIX_IDENTITY;
    for (int axis = 0; axis < 2; axis++)
        slide.m[2][axis] = -vec3_dot(halfway, matrix_column(&frame, axis)) / slope;
    return matrix_multiply(frame, slide);
}

static Vec3 heading(Points path, size_t from) {
    return vec3_normalize(vec3_subtract(path.items[from + 1], path.items[from]));
}

Solid solid_along_path(Import *import, Loops loops, Points path, Vec3 side) {
    Sections sections = {0};
    size_t last = path.count - 1;
    bool is_ring = points_are_close(path.items[0], path.items[last]);
    Vec3 across = side;
    for (size_t at = 0; at <= last; at++) {
        Vec3 arriving = heading(path, at > 0 ? at - 1 : is_ring ? last - 1 : 0);
        Vec3 onward = at < last ? heading(path, at) : is_ring ? heading(path, 0) : arriving;
        Matrix place = mitred(frame_from(path.items[at], arriving, across), onward);
        VEC_PUSH(&import->step, &sections, loops_transformed(import, loops, &place));
        across = vec3_length(side) > 0 ? side : matrix_column(&place, 0);
    }
    return solid_from_sections(import, sections, is_ring);
}
