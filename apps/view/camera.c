#include "view/camera.h"

#include <math.h>

static const float QUARTER_TURN = 1.5707963F;
static const float RADIANS_PER_HEIGHT = 3;
static const float FILLED = 0.92F; // Of the picture, by what is framed.
static const float NEAREST = 1e-4F;
static const float FARTHEST = 1e7F;

Camera camera_default(void) {
    return (Camera){.distance = 10, .yaw = 0.6F, .pitch = -0.5F, .fov_y = 0.7F};
}

void camera_matrix(const Camera *camera, float matrix[16]) {
    float sy = sinf(camera->yaw), cy = cosf(camera->yaw), sp = sinf(camera->pitch), cp = cosf(camera->pitch);
    const float axes[4][3] = {{cy, sy * sp, sy * cp}, {0, cp, -sp}, {-sy, cy * sp, cy * cp}, {0, 0, 0}};
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 3; column++)
            matrix[row * 4 + column] = axes[row][column];
        matrix[row * 4 + 3] = row < 3 ? camera->pivot[row] + axes[row][2] * camera->distance : 1;
    }
}

float camera_half_height(const Camera *camera) {
    return camera->distance * tanf(camera->fov_y / 2);
}

static void slide(Camera *camera, float right, float up, float back) {
    float matrix[16];
    camera_matrix(camera, matrix);
    for (int i = 0; i < 3; i++)
        camera->pivot[i] += matrix[i * 4] * right + matrix[i * 4 + 1] * up + matrix[i * 4 + 2] * back;
}

static void set_distance(Camera *camera, float distance) {
    camera->distance = fminf(fmaxf(distance, NEAREST), FARTHEST);
}

void camera_orbit(Camera *camera, float right, float down) {
    camera->yaw = remainderf(camera->yaw - right * RADIANS_PER_HEIGHT, 4 * QUARTER_TURN);
    camera->pitch = fminf(fmaxf(camera->pitch - down * RADIANS_PER_HEIGHT, -QUARTER_TURN), QUARTER_TURN);
}

void camera_look(Camera *camera, float right, float down) {
    slide(camera, 0, 0, camera->distance);
    camera_orbit(camera, right / 2, down / 2);
    slide(camera, 0, 0, -camera->distance);
}

void camera_pan(Camera *camera, float right, float down) {
    float height = 2 * camera_half_height(camera);
    slide(camera, -right * height, down * height, 0);
}

void camera_zoom(Camera *camera, float notches) {
    set_distance(camera, camera->distance * powf(0.85F, notches));
}

void camera_fly(Camera *camera, float right, float up, float forward, float seconds) {
    float way = camera->distance * seconds;
    slide(camera, right * way, up * way, -forward * way);
}

// How far the eye must be behind the pivot for each edge of the picture to clear the box: left, right, lower and upper.
static void clear_box(const Camera *camera, const float matrix[16], const float slopes[2], const ViewBounds *box,
                      float needed[4]) {
    for (int corner = 0; corner < 8; corner++) {
        float seen[3] = {0};
        for (int i = 0; i < 9; i++)
            seen[i % 3] +=
                matrix[i / 3 * 4 + i % 3] * ((corner >> i / 3 & 1 ? box->max : box->min)[i / 3] - camera->pivot[i / 3]);
        for (int edge = 0; edge < 4; edge++)
            needed[edge] = fmaxf(needed[edge], (edge % 2 ? seen[edge / 2] : -seen[edge / 2]) / slopes[edge / 2] +
                                                   (camera->is_orthographic ? 0 : seen[2]));
    }
}

static void frame_boxes(Camera *camera, const ViewBounds *boxes, size_t count, float aspect, bool may_slide) {
    float matrix[16], needed[4] = {-FARTHEST, -FARTHEST, -FARTHEST, -FARTHEST};
    float slopes[] = {tanf(camera->fov_y / 2) * FILLED * aspect, tanf(camera->fov_y / 2) * FILLED};
    for (int axis = 0; axis < 3; axis++) {
        float least = boxes[0].min[axis], most = boxes[0].max[axis];
        for (size_t i = 1; i < count; i++) {
            least = fminf(least, boxes[i].min[axis]);
            most = fmaxf(most, boxes[i].max[axis]);
        }
        camera->pivot[axis] = (least + most) / 2;
    }
    camera_matrix(camera, matrix);
    for (size_t i = 0; i < count; i++)
        clear_box(camera, matrix, slopes, &boxes[i], needed);
    float distance = fmaxf(fmaxf(needed[0], needed[1]), fmaxf(needed[2], needed[3]));
    if (may_slide) {
        distance = fmaxf(needed[0] + needed[1], needed[2] + needed[3]) / 2;
        slide(camera, (needed[1] - needed[0]) / 2 * slopes[0], (needed[3] - needed[2]) / 2 * slopes[1], 0);
    }
    set_distance(camera, distance > 0 ? distance : 3);
}

void camera_frame(Camera *camera, const ViewBounds *bounds, float aspect) {
    frame_boxes(camera, bounds, 1, aspect, false);
}

void camera_fit(Camera *camera, const ViewBounds *boxes, size_t count, float aspect) {
    if (count)
        frame_boxes(camera, boxes, count, aspect, true);
}
