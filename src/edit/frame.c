#include "edit/frame.h"

#include <math.h>

#define DRAG_PIXELS 4.0
#define REACH_PIXELS 8.0
#define NEAREST_DEPTH 1e-4

void frame_free(Frame *frame) {
    arena_free(&frame->grip.arena);
    arena_free(&frame->arena);
}

static bool is_perspective(const Frame *frame) {
    return frame->input.fov_y > 0;
}

// At a depth of one.
static double unit_pixel_size(const Frame *frame) {
    const pc_edit_input *input = &frame->input;
    double half_height = is_perspective(frame) ? tan(input->fov_y / 2.0) : input->half_height;
    return 2 * (half_height > 0 ? half_height : 1) / fmax(input->size[1], 1);
}

Pixel frame_pointer(const Frame *frame) {
    return (Pixel){frame->input.pointer[0], frame->input.pointer[1]};
}

Ray frame_ray(const Frame *frame, Pixel pixel) {
    double size = unit_pixel_size(frame);
    Vec3 across = VEC3((pixel.x - frame->input.size[0] / 2.0) * size, (frame->input.size[1] / 2.0 - pixel.y) * size, 0);
    Vec3 direction = is_perspective(frame) ? vec3_add(across, VEC3(0, 0, -1)) : VEC3(0, 0, -1);
    return (Ray){matrix_point(&frame->camera, is_perspective(frame) ? VEC3(0, 0, 0) : across),
                 vec3_normalize(matrix_direction(&frame->camera, direction))};
}

double frame_pixel_size(const Frame *frame, Vec3 point) {
    double depth = -matrix_point(&frame->to_camera, point).v[2];
    return unit_pixel_size(frame) * (is_perspective(frame) ? fmax(depth, NEAREST_DEPTH) : 1);
}

bool frame_project(const Frame *frame, Vec3 point, Pixel *pixel) {
    Vec3 seen = matrix_point(&frame->to_camera, point);
    double size = frame_pixel_size(frame, point);
    *pixel = (Pixel){frame->input.size[0] / 2.0 + seen.v[0] / size, frame->input.size[1] / 2.0 - seen.v[1] / size};
    return !is_perspective(frame) || -seen.v[2] > NEAREST_DEPTH;
}

Vec3 frame_sight(const Frame *frame, Vec3 point) {
    return vec3_normalize(is_perspective(frame) ? vec3_subtract(point, matrix_column(&frame->camera, 3))
                                                : vec3_scale(matrix_column(&frame->camera, 2), -1));
}

// In pixels. `point` gets the nearest on the shape.
static double distance_to(const Frame *frame, const pc_edit_shape *shape, Vec3 *point) {
    Vec3 corners[] = {vec3_from_floats(shape->points[0]), vec3_from_floats(shape->points[1]),
                      vec3_from_floats(shape->points[2])};
    if (shape->point_count == 3) {
        double along = ray_to_triangle(&frame->ray, corners);
        *point = ray_at(&frame->ray, along);
        return along >= 0 ? 0 : INFINITY;
    }
    Pixel from;
    Pixel to;
    Pixel at = frame_pointer(frame);
    if (!frame_project(frame, corners[0], &from) || !frame_project(frame, corners[1], &to))
        return INFINITY;
    Pixel span = {to.x - from.x, to.y - from.y};
    double share =
        ((at.x - from.x) * span.x + (at.y - from.y) * span.y) / fmax(span.x * span.x + span.y * span.y, 1e-9);
    share = fmin(fmax(share, 0), 1);
    // The nearer half of a line takes up more of the screen.
    double near_share = share / frame_pixel_size(frame, corners[1]);
    double along = near_share / (near_share + (1 - share) / frame_pixel_size(frame, corners[0]));
    *point = vec3_add(corners[0], vec3_scale(vec3_subtract(corners[1], corners[0]), along));
    return hypot(from.x + span.x * share - at.x, from.y + span.y * share - at.y);
}

static void find_handle(Frame *frame) {
    double nearest = REACH_PIXELS;
    frame->pointer.handle = 0;
    frame->start = ray_at(&frame->ray, 1);
    for (size_t i = 0; i < frame->shapes.count; i++) {
        Vec3 point = {{0}};
        double distance =
            frame->shapes.items[i].handle ? distance_to(frame, &frame->shapes.items[i], &point) : INFINITY;
        if (distance <= nearest) {
            nearest = distance;
            frame->pointer.handle = frame->shapes.items[i].handle;
            frame->start = point;
        }
    }
}

static pc_pointer_phase next_phase(const Frame *frame) {
    Pixel at = frame_pointer(frame);
    bool has_dragged = frame->pointer.phase == PC_POINTER_DRAGS ||
                       hypot(at.x - frame->pressed.x, at.y - frame->pressed.y) > DRAG_PIXELS;
    if (frame->is_cancelled || !frame->is_down)
        return frame->input.is_down && !frame->is_down ? PC_POINTER_PRESSES : PC_POINTER_HOVERS;
    return frame->input.is_down ? (has_dragged ? PC_POINTER_DRAGS : PC_POINTER_HOLDS)
                                : (has_dragged ? PC_POINTER_DROPS : PC_POINTER_CLICKS);
}

Matrix matrix_from_floats(const float numbers[16]) {
    Matrix matrix;
    for (int i = 0; i < 12; i++)
        matrix.m[i / 4][i % 4] = numbers[i];
    return matrix;
}

pc_pointer pc_editor_begin(pc_editor *editor, const pc_edit_input *input) {
    Frame *frame = editor->frame;
    pc_pointer *pointer = &frame->pointer;
    frame->input = *input;
    frame->camera = matrix_from_floats(input->camera);
    frame->to_camera = matrix_inverse(frame->camera);
    frame->ray = frame_ray(frame, frame_pointer(frame));
    frame->is_cancelled &= frame->is_down;
    if (input->cancels && frame->is_down && !frame->is_cancelled) {
        frame->is_cancelled = true;
        editor_cancel_step(editor);
    }
    pointer->phase = next_phase(frame);
    frame->is_down = input->is_down;
    if (pointer->phase <= PC_POINTER_PRESSES) {
        find_handle(frame);
        frame->pressed = frame_pointer(frame);
        frame->pressed_ray = frame->ray;
    }
    vec3_to_floats(frame->ray.origin, pointer->ray.origin);
    vec3_to_floats(frame->ray.direction, pointer->ray.direction);
    vec3_to_floats(frame->start, pointer->start);
    vec3_to_floats(ray_at(&frame->ray, ray_to_plane(&frame->ray, frame->start, matrix_column(&frame->camera, 2))),
                   pointer->point);
    frame->shapes.count = 0;
    return *pointer;
}

void pc_editor_draw(pc_editor *editor, const pc_edit_shape *shape) {
    if (shape->point_count == 2 || shape->point_count == 3)
        VEC_PUSH(&editor->frame->arena, &editor->frame->shapes, *shape);
}

pc_edit_shapes pc_editor_end(pc_editor *editor) {
    const Frame *frame = editor->frame;
    if (!frame->is_down && !editor->holds_step)
        editor_end_step(editor);
    return (pc_edit_shapes){(uint32_t)frame->shapes.count, frame->shapes.items};
}

static void add_shape(Frame *frame, Pen pen, const Vec3 *points, uint32_t count) {
    pc_edit_shape shape = {.point_count = count, .width = pen.width, .handle = pen.handle};
    memcpy(shape.color, pen.color, sizeof shape.color);
    for (uint32_t i = 0; i < count; i++)
        vec3_to_floats(points[i], shape.points[i]);
    VEC_PUSH(&frame->arena, &frame->shapes, shape);
}

void frame_line(Frame *frame, Pen pen, Vec3 from, Vec3 to) {
    add_shape(frame, pen, (Vec3[]){from, to}, 2);
}

void frame_triangle(Frame *frame, Pen pen, Vec3 a, Vec3 b, Vec3 c) {
    add_shape(frame, pen, (Vec3[]){a, b, c}, 3);
}

void frame_quad(Frame *frame, Pen pen, const Vec3 corners[4]) {
    frame_triangle(frame, pen, corners[0], corners[1], corners[2]);
    frame_triangle(frame, pen, corners[0], corners[2], corners[3]);
}
