// A camera that orbits a point, flies and frames, in the sources' space. It knows no window and no OpenGL.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ViewBounds {
    float min[3];
    float max[3];
} ViewBounds;

typedef struct Camera {
    float pivot[3]; // What it looks at.
    float distance; // From there.
    float yaw;      // Radians about +Y. At zero it looks along -Z.
    float pitch;    // Radians. It looks down if this is negative.
    float fov_y;    // Radians.
    bool is_orthographic;
} Camera;

// It looks at the origin, from the front, the right and above.
Camera camera_default(void);

// Its place in the world, row by row, as pc_edit_input takes it.
void camera_matrix(const Camera *camera, float matrix[16]);

// Half of what it sees at the pivot, from top to bottom.
float camera_half_height(const Camera *camera);

// These three take the pointer's way, rightwards and downwards, as a part of the viewport's height.
void camera_orbit(Camera *camera, float right, float down);
void camera_look(Camera *camera, float right, float down); // It turns where it is.
void camera_pan(Camera *camera, float right, float down);

// By notches of the wheel, towards the pivot.
void camera_zoom(Camera *camera, float notches);

// Each direction is from -1 to 1, along the camera's own axes. The speed grows with its distance.
void camera_fly(Camera *camera, float right, float up, float forward, float seconds);

// Keeps its direction. `aspect` is the viewport's width over its height.
void camera_frame(Camera *camera, const ViewBounds *bounds, float aspect);

// The same, but closer: it also slides sideways, until the boxes lie in the middle of a picture in perspective.
void camera_fit(Camera *camera, const ViewBounds *boxes, size_t count, float aspect);
