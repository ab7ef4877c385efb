// What the gizmos look like. They have the same size on the screen wherever they are.
#include "edit/frame.h"

#include <math.h>

enum { RING_SEGMENTS = 64, CONE_SEGMENTS = 12 };

// A handle that is seen this nearly end-on or edge-on would jump at the least move, so it is left out.
#define END_ON 0.985
#define EDGE_ON 0.12

typedef struct Sketch {
    Frame *frame;
    const Pivot *pivot;
    double size;
    Vec3 sight;
} Sketch;

static Pen pen_for(const Sketch *sketch, uint32_t handle, float opacity) {
    static const float colors[][3] = {
        {0.95F, 0.27F, 0.25F}, {0.5F, 0.85F, 0.2F}, {0.25F, 0.52F, 1}, {0.9F, 0.9F, 0.9F}, {1, 0.87F, 0.2F}};
    const pc_pointer *pointer = &sketch->frame->pointer;
    bool is_hot = pointer->handle == FIRST_GIZMO_HANDLE + handle;
    const float *color = colors[is_hot ? 4 : handle == HANDLE_CENTRE ? 3 : handle % 3];
    bool is_idle = !is_hot && pointer->handle >= FIRST_GIZMO_HANDLE && pointer->phase == PC_POINTER_DRAGS;
    return (Pen){{color[0], color[1], color[2], is_idle ? opacity / 4 : opacity}, 2.5F, FIRST_GIZMO_HANDLE + handle};
}

// By lengths along an axis and the two after it, in units of the gizmo's size.
static Vec3 point_at(const Sketch *sketch, uint32_t axis, double along, double second, double third) {
    const Vec3 *axes = sketch->pivot->axes;
    Vec3 offset = vec3_add(vec3_scale(axes[axis], along),
                           vec3_add(vec3_scale(axes[(axis + 1) % 3], second), vec3_scale(axes[(axis + 2) % 3], third)));
    return vec3_add(sketch->pivot->origin, vec3_scale(offset, sketch->size));
}

static Vec3 point_around(const Sketch *sketch, uint32_t axis, double along, double radius, double turns) {
    return point_at(sketch, axis, along, radius * cos(turns * 2 * PI), radius * sin(turns * 2 * PI));
}

static void draw_cone(const Sketch *sketch, uint32_t axis, Pen pen) {
    for (int i = 0; i < CONE_SEGMENTS; i++) {
        Vec3 from = point_around(sketch, axis, 0.8, 0.065, (double)i / CONE_SEGMENTS);
        Vec3 to = point_around(sketch, axis, 0.8, 0.065, (i + 1.0) / CONE_SEGMENTS);
        frame_triangle(sketch->frame, pen, point_at(sketch, axis, 1.02, 0, 0), from, to);
        frame_triangle(sketch->frame, pen, point_at(sketch, axis, 0.8, 0, 0), from, to);
    }
}

static void draw_cube(const Sketch *sketch, Vec3 centre, double half, Pen pen) {
    Pivot pivot = *sketch->pivot;
    pivot.origin = centre;
    Sketch cube = {sketch->frame, &pivot, sketch->size * half, sketch->sight};
    for (uint32_t axis = 0; axis < 3; axis++) {
        double side = vec3_dot(pivot.axes[axis], sketch->sight) > 0 ? -1 : 1;
        frame_quad(sketch->frame, pen,
                   (Vec3[]){point_at(&cube, axis, side, -1, -1), point_at(&cube, axis, side, 1, -1),
                            point_at(&cube, axis, side, 1, 1), point_at(&cube, axis, side, -1, 1)});
    }
}

static void draw_axis(const Sketch *sketch, uint32_t axis, bool scales) {
    Pen pen = pen_for(sketch, axis, 1);
    if (fabs(vec3_dot(sketch->pivot->axes[axis], sketch->sight)) > END_ON)
        return;
    frame_line(sketch->frame, pen, point_at(sketch, axis, 0.15, 0, 0), point_at(sketch, axis, 0.9, 0, 0));
    if (scales)
        draw_cube(sketch, point_at(sketch, axis, 0.94, 0, 0), 0.06, pen);
    else
        draw_cone(sketch, axis, pen);
}

// In the corner that faces the camera.
static void draw_plane(const Sketch *sketch, uint32_t axis) {
    const Vec3 *axes = sketch->pivot->axes;
    double u = vec3_dot(axes[(axis + 1) % 3], sketch->sight) > 0 ? -1 : 1;
    double v = vec3_dot(axes[(axis + 2) % 3], sketch->sight) > 0 ? -1 : 1;
    Vec3 corners[] = {point_at(sketch, axis, 0, 0.2 * u, 0.2 * v), point_at(sketch, axis, 0, 0.42 * u, 0.2 * v),
                      point_at(sketch, axis, 0, 0.42 * u, 0.42 * v), point_at(sketch, axis, 0, 0.2 * u, 0.42 * v)};
    Pen edge = pen_for(sketch, HANDLE_PLANES + axis, 1);
    if (fabs(vec3_dot(axes[axis], sketch->sight)) < EDGE_ON)
        return;
    frame_quad(sketch->frame, pen_for(sketch, HANDLE_PLANES + axis, 0.35F), corners);
    edge.width = 1;
    edge.handle = 0;
    for (int i = 0; i < 4; i++)
        frame_line(sketch->frame, edge, corners[i], corners[(i + 1) % 4]);
}

// Only the near half can be taken hold of.
static void draw_ring(const Sketch *sketch, uint32_t axis) {
    for (int i = 0; i < RING_SEGMENTS; i++) {
        Vec3 from = point_around(sketch, axis, 0, 0.9, (double)i / RING_SEGMENTS);
        Vec3 to = point_around(sketch, axis, 0, 0.9, (i + 1.0) / RING_SEGMENTS);
        bool is_near = vec3_dot(vec3_subtract(from, sketch->pivot->origin), sketch->sight) < 0.15 * sketch->size;
        Pen pen = pen_for(sketch, axis, is_near ? 1 : 0.15F);
        pen.handle = is_near ? pen.handle : 0;
        frame_line(sketch->frame, pen, from, to);
    }
}

void gizmo_draw(Frame *frame, pc_gizmo_kind kind, const Pivot *pivot) {
    Sketch sketch = {frame, pivot, frame_pixel_size(frame, pivot->origin) * GIZMO_PIXELS,
                     frame_sight(frame, pivot->origin)};
    Pixel at;
    if (!frame_project(frame, pivot->origin, &at))
        return;
    for (uint32_t axis = 0; axis < 3 && kind == PC_GIZMO_MOVE; axis++)
        draw_plane(&sketch, axis);
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (kind == PC_GIZMO_ROTATE)
            draw_ring(&sketch, axis);
        else
            draw_axis(&sketch, axis, kind == PC_GIZMO_SCALE);
    }
    if (kind != PC_GIZMO_ROTATE)
        draw_cube(&sketch, pivot->origin, kind == PC_GIZMO_SCALE ? 0.08 : 0.045, pen_for(&sketch, HANDLE_CENTRE, 0.9F));
}
