// What dragging a gizmo does. Each frame starts from the entities as they were at the press, so no error adds up.
#include "edit/frame.h"

#include <math.h>

// A ring that is seen more nearly edge-on than this is turned along its tangent.
#define RING_FACING 0.3

// About the pivot.
typedef struct Motion {
    Vec3 shift;
    Vec3 axis;
    double angle;
    Vec3 factors; // Along the pivot's axes.
} Motion;

static Vec3 middle_of_selection(Editor *editor) {
    Frame *frame = editor->frame;
    if (frame->middle_versions[0] == editor->version && frame->middle_versions[1] == editor->selection.version)
        return frame->middle;
    Arena arena = {0};
    IndexVec tops = editor_selected_tops(editor, &arena);
    frame->middle = VEC3(0, 0, 0);
    for (size_t i = 0; i < tops.count; i++)
        frame->middle = vec3_add(frame->middle, vec3_scale(matrix_column(&sites_of(editor)[tops.items[i]].world, 3),
                                                           1 / (double)tops.count));
    frame->middle_versions[0] = editor->version;
    frame->middle_versions[1] = editor->selection.version;
    arena_free(&arena);
    return frame->middle;
}

static Pivot pivot_of_selection(Editor *editor, bool is_local) {
    Pivot pivot = {.origin = middle_of_selection(editor)};
    Matrix turn = MATRIX_IDENTITY;
    if (is_local) {
        uint32_t active = editor_number(editor, *VEC_LAST(&editor->selection.ids));
        Matrix unscaled = matrix_multiply(editor_parent_world(editor, active),
                                          matrix_from_quat(sites_of(editor)[active].local.rotation));
        turn = matrix_from_quat(trs_from_matrix(&unscaled).rotation);
    }
    for (int i = 0; i < 3; i++)
        pivot.axes[i] = matrix_column(&turn, i);
    return pivot;
}

static void take_hold(Editor *editor, const Pivot *pivot) {
    Grip *grip = &editor->frame->grip;
    arena_free(&grip->arena);
    *grip = (Grip){.pivot = *pivot, .size = frame_pixel_size(editor->frame, pivot->origin) * GIZMO_PIXELS};
    IndexVec tops = editor_selected_tops(editor, &grip->arena);
    for (size_t i = 0; i < tops.count; i++) {
        uint32_t entity = tops.items[i];
        Held held = {prefab_entity_id(&editor->stage->prefab, entity), sites_of(editor)[entity].local,
                     editor_parent_world(editor, entity), editor_keeps_axes(editor, entity, &grip->arena)};
        VEC_PUSH(&grip->arena, &grip->held, held);
    }
}

static double snapped(double value, double step) {
    return step > 0 ? round(value / step) * step : value;
}

// How far the pointer has gone since the press, in a plane through the pivot. False if it has left that.
static bool travel_in_plane(const Frame *frame, Vec3 normal, Vec3 points[2]) {
    const Ray *rays[] = {&frame->pressed_ray, &frame->ray};
    for (int i = 0; i < 2; i++) {
        double distance = ray_to_plane(rays[i], frame->grip.pivot.origin, normal);
        if (distance < 0 && frame->input.fov_y > 0)
            return false;
        points[i] = vec3_subtract(ray_at(rays[i], distance), frame->grip.pivot.origin);
    }
    return true;
}

// In the plane that holds the direction and best faces the camera.
static bool travel_along(const Frame *frame, Vec3 direction, double *length) {
    Vec3 sight = frame_sight(frame, frame->grip.pivot.origin);
    Vec3 points[2];
    if (!travel_in_plane(frame, vec3_cross(direction, vec3_cross(sight, direction)), points))
        return false;
    *length = vec3_dot(vec3_subtract(points[1], points[0]), direction);
    return true;
}

static bool find_shift(const Frame *frame, uint32_t handle, double step, Motion *motion) {
    const Vec3 *axes = frame->grip.pivot.axes;
    Vec3 points[2];
    double length;
    if (handle < HANDLE_PLANES) {
        if (!travel_along(frame, axes[handle], &length))
            return false;
        motion->shift = vec3_scale(axes[handle], snapped(length, step));
        return true;
    }
    if (!travel_in_plane(frame, handle == HANDLE_CENTRE ? matrix_column(&frame->camera, 2) : axes[handle % 3], points))
        return false;
    for (int i = 0; i < 3; i++)
        motion->shift = vec3_add(
            motion->shift, vec3_scale(axes[i], snapped(vec3_dot(vec3_subtract(points[1], points[0]), axes[i]), step)));
    return true;
}

static bool find_turn(const Frame *frame, uint32_t handle, double step, Motion *motion) {
    const Grip *grip = &frame->grip;
    Vec3 axis = motion->axis = grip->pivot.axes[handle % 3];
    Vec3 spoke = vec3_subtract(frame->start, grip->pivot.origin);
    Vec3 points[2];
    double angle;
    if (fabs(vec3_dot(axis, frame_sight(frame, grip->pivot.origin))) > RING_FACING) {
        if (!travel_in_plane(frame, axis, points))
            return false;
        angle = atan2(vec3_dot(vec3_cross(points[0], points[1]), axis), vec3_dot(points[0], points[1]));
    } else {
        if (!travel_in_plane(frame, matrix_column(&frame->camera, 2), points))
            return false;
        angle = vec3_dot(vec3_subtract(points[1], points[0]), vec3_normalize(vec3_cross(axis, spoke))) / grip->size;
    }
    motion->angle = snapped(angle, step * RADIANS_PER_DEGREE);
    return true;
}

// A factor of zero could never be undone by another drag.
static bool find_factors(const Frame *frame, uint32_t handle, double step, Motion *motion) {
    Pixel at = frame_pointer(frame);
    double length = (at.x - frame->pressed.x + frame->pressed.y - at.y) / GIZMO_PIXELS * frame->grip.size;
    if (handle != HANDLE_CENTRE && !travel_along(frame, frame->grip.pivot.axes[handle % 3], &length))
        return false;
    double factor = fmax(1 + snapped(length / frame->grip.size, step), step > 0 ? fmin(step, 1) : 0.01);
    for (uint32_t i = 0; i < 3; i++)
        motion->factors.v[i] = handle == HANDLE_CENTRE || handle == i ? factor : 1;
    return true;
}

static Quat quat_about(Vec3 axis, double angle) {
    Vec3 part = vec3_scale(vec3_normalize(axis), sin(angle / 2));
    return (Quat){{part.v[0], part.v[1], part.v[2], cos(angle / 2)}};
}

static Trs moved(const Held *held, const Pivot *pivot, const Motion *motion) {
    Matrix to_parent = matrix_inverse(held->parent);
    Matrix turn = matrix_from_quat(quat_about(motion->axis, motion->angle));
    Vec3 before = vec3_subtract(matrix_point(&held->parent, held->local.position), pivot->origin);
    Vec3 after = motion->shift;
    for (int i = 0; i < 3; i++)
        after = vec3_add(after, matrix_direction(&turn, vec3_scale(pivot->axes[i], vec3_dot(before, pivot->axes[i]) *
                                                                                       motion->factors.v[i])));
    // Below a mirror, the same turn runs the other way.
    double angle = matrix_determinant(&held->parent) < 0 ? -motion->angle : motion->angle;
    return (Trs){vec3_add(held->local.position, matrix_direction(&to_parent, vec3_subtract(after, before))),
                 quat_multiply(quat_about(matrix_direction(&to_parent, motion->axis), angle), held->local.rotation),
                 vec3_multiply(held->local.scale, motion->factors), held->local.shear};
}

static void drag(Editor *editor, const pc_gizmo *gizmo, uint32_t handle) {
    static const char *const labels[] = {"Move", "Rotate", "Scale"};
    static bool (*const finders[])(const Frame *, uint32_t, double, Motion *) = {find_shift, find_turn, find_factors};
    Grip *grip = &editor->frame->grip;
    Motion motion = {.axis = VEC3(0, 1, 0), .factors = VEC3(1, 1, 1)};
    if (!grip->held.count || !finders[gizmo->kind](editor->frame, handle, gizmo->snap, &motion))
        return;
    Arena arena = {0};
    Assignments assignments = {0};
    VEC_EACH (const Held, held, &grip->held) {
        Trs after = moved(held, &grip->pivot, &motion);
        assign_transform(&arena, &assignments, held->id, &held->local, &after, held->keeps_axes);
    }
    // A refusal is said once.
    if (!editor_assign(editor, labels[gizmo->kind], &assignments, true))
        grip->held.count = 0;
    arena_free(&arena);
}

void pc_editor_gizmo(pc_editor *editor, const pc_gizmo *gizmo) {
    Frame *frame = editor->frame;
    if (!editor->stage)
        return;
    select_with_pointer(editor);
    if (!editor->selection.ids.count || (unsigned)gizmo->kind >= PC_GIZMO_NONE)
        return;
    uint32_t handle = frame->pointer.handle - FIRST_GIZMO_HANDLE;
    pc_pointer_phase phase = handle < HANDLE_COUNT ? frame->pointer.phase : PC_POINTER_HOVERS;
    bool is_local = gizmo->is_local || gizmo->kind == PC_GIZMO_SCALE;
    if (phase == PC_POINTER_DRAGS || phase == PC_POINTER_DROPS)
        drag(editor, gizmo, handle);
    Pivot pivot = pivot_of_selection(editor, is_local);
    if (phase == PC_POINTER_PRESSES)
        take_hold(editor, &pivot);
    gizmo_draw(frame, gizmo->kind, &pivot);
}
