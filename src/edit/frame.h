// One frame of a tool: the input turned into a pointer in the world, and the shapes that it may take hold of.
#pragma once

#include "edit/sites.h"

#define FIRST_GIZMO_HANDLE 0xffff0000U

typedef struct Pixel {
    double x;
    double y;
} Pixel;

// An entity as it was when a gizmo took hold of it.
typedef struct Held {
    uint64_t id;
    Trs local;
    Matrix parent;
    bool keeps_axes;
} Held;

typedef struct Pivot {
    Vec3 origin;
    Vec3 axes[3];
} Pivot;

typedef struct Grip {
    Arena arena;
    VEC(Held) held;
    Pivot pivot;
    double size;
} Grip;

typedef struct Frame {
    Arena arena;
    pc_edit_input input;
    Matrix camera;
    Matrix to_camera;
    pc_pointer pointer;
    Ray ray;
    Ray pressed_ray;
    Pixel pressed;
    Vec3 start;
    bool is_down;
    bool is_cancelled;
    VEC(pc_edit_shape) shapes;
    Grip grip;
    Vec3 middle; // Of the selection, as of these versions.
    uint64_t middle_versions[2];
} Frame;

// frame.c
Matrix matrix_from_floats(const float numbers[16]);
void frame_free(Frame *frame);
Pixel frame_pointer(const Frame *frame);
Ray frame_ray(const Frame *frame, Pixel pixel);
// False if the point is behind the camera.
bool frame_project(const Frame *frame, Vec3 point, Pixel *pixel);
// The length in the world that a pixel covers there.
double frame_pixel_size(const Frame *frame, Vec3 point);
// From the camera to the point.
Vec3 frame_sight(const Frame *frame, Vec3 point);

// A shape without its points.
typedef struct Pen {
    float color[4];
    float width;
    uint32_t handle;
} Pen;

void frame_line(Frame *frame, Pen pen, Vec3 from, Vec3 to);
void frame_triangle(Frame *frame, Pen pen, Vec3 a, Vec3 b, Vec3 c);
void frame_quad(Frame *frame, Pen pen, const Vec3 corners[4]);

// select_tool.c
void select_with_pointer(Editor *editor);

// gizmo_shapes.c. Handles count from the first: three axes, three planes by their normals, and the centre.
enum { HANDLE_PLANES = 3, HANDLE_CENTRE = 6, HANDLE_COUNT };
#define GIZMO_PIXELS 100.0
void gizmo_draw(Frame *frame, pc_gizmo_kind kind, const Pivot *pivot);
