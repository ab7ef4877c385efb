// Transforms as a designer would write them: only what changes, with few digits, and turns in degrees.
#include "edit/sites.h"

#include <math.h>

#define PLACE_GRAIN 1e5
#define ANGLE_GRAIN 1e3

static double rounded(double value, double grain) {
    return round(value * grain) / grain + 0.0;
}

// A scale may be tiny, so it keeps its digits and not its decimals.
static double rounded_scale(double value) {
    return value == 0 ? 0 : rounded(value, pow(10, 5 - fmin(0, floor(log10(fabs(value))))));
}

static Str numbers_text(Arena *arena, const double *numbers, size_t count) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    if (count == 1)
        json_write_float(&writer, (float)numbers[0]);
    else
        json_write_vector(&writer, numbers, count);
    return buffer_text(&text);
}

static void assign_vector(Arena *arena, Assignments *assignments, Assignment whole, const Vec3 versions[2],
                          bool keeps_axes) {
    bool has_changed = false;
    for (size_t i = 0; i < 3; i++) {
        if ((float)versions[0].v[i] == (float)versions[1].v[i])
            continue;
        has_changed = true;
        if (keeps_axes)
            VEC_PUSH(arena, assignments,
                     (Assignment){whole.id, str_format(arena, "%.*s.%c", STR_ARG(whole.path), "xyz"[i]),
                                  numbers_text(arena, &versions[1].v[i], 1)});
    }
    whole.json = numbers_text(arena, versions[1].v, 3);
    if (has_changed && !keeps_axes)
        VEC_PUSH(arena, assignments, whole);
}

static bool turn_alike(Quat a, Quat b) {
    return fabs(quat_dot(a, b)) > 1 - 1e-12;
}

void assign_transform(Arena *arena, Assignments *assignments, uint64_t id, const Trs *before, const Trs *after,
                      bool keeps_axes) {
    Vec3 positions[] = {before->position, before->position};
    Vec3 scales[] = {before->scale, before->scale};
    Vec3 degrees = quat_to_euler(after->rotation, "xyz");
    for (int i = 0; i < 3; i++) {
        if (fabs(after->position.v[i] - before->position.v[i]) * PLACE_GRAIN > 0.5)
            positions[1].v[i] = rounded(after->position.v[i], PLACE_GRAIN);
        if (fabs(after->scale.v[i] - before->scale.v[i]) * PLACE_GRAIN > fabs(before->scale.v[i]))
            scales[1].v[i] = rounded_scale(after->scale.v[i]);
        degrees.v[i] = rounded(degrees.v[i], ANGLE_GRAIN);
    }
    VEC_PUSH(arena, assignments, (Assignment){.id = id});
    assign_vector(arena, assignments, (Assignment){id, .path = STR("Transform.position")}, positions, keeps_axes);
    if (!turn_alike(before->rotation, after->rotation))
        VEC_PUSH(arena, assignments,
                 (Assignment){id, STR("Transform.rotation"),
                              str_format(arena, "{ \"euler\": %s }", numbers_text(arena, degrees.v, 3).data)});
    assign_vector(arena, assignments, (Assignment){id, .path = STR("Transform.scale")}, scales, false);
    if (vec3_length(vec3_subtract(before->shear, after->shear)) * PLACE_GRAIN < 1)
        return;
    const double *shear = after->shear.v;
    Str json = str_format(arena, "{ \"xy\": %s, \"xz\": %s, \"yz\": %s }", numbers_text(arena, &shear[0], 1).data,
                          numbers_text(arena, &shear[1], 1).data, numbers_text(arena, &shear[2], 1).data);
    VEC_PUSH(arena, assignments, (Assignment){id, STR("Shear"), trs_is_sheared(after) ? json : STR("null")});
}

bool editor_keeps_axes(const Editor *editor, uint32_t entity, Arena *arena) {
    return !editor_marks(editor, entity).is_own || editor_file_sets(editor, entity, STR("Transform.position"), arena);
}

void assign_world(Editor *editor, Arena *arena, Assignments *assignments, uint32_t entity, Matrix above, Matrix world) {
    const Trs *before = &sites_of(editor)[entity].local;
    Matrix local = matrix_multiply(matrix_inverse(above), world);
    Trs after = trs_from_matrix(&local);
    // A matrix does not say which axis is mirrored, and one that was should stay so.
    Matrix former = matrix_from_trs(before);
    double drift = 0;
    for (int i = 0; i < 3; i++)
        drift += vec3_length(vec3_subtract(matrix_column(&local, i), matrix_column(&former, i))) /
                 fmax(vec3_length(matrix_column(&former, i)), 1e-30);
    if (drift * PLACE_GRAIN < 1)
        after = (Trs){after.position, before->rotation, before->scale, before->shear};
    assign_transform(arena, assignments, prefab_entity_id(&editor->stage->prefab, entity), before, &after,
                     editor_keeps_axes(editor, entity, arena));
}
