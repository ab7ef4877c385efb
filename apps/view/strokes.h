// Lines and triangles over the picture, in the order in which they are added.
#pragma once

#include "view/programs.h"
#include "view/sight.h"

typedef struct StrokeVertex {
    vec2s place;
    float color[4];
} StrokeVertex;

// It starts as zeros. Set the eye for each frame, and the pen at any time.
typedef struct Strokes {
    const Eye *eye;
    vec4s color; // sRGB, and opacity.
    float width; // Before the pixel scale.
    LIST(StrokeVertex) vertices;
    GLuint vertex_array;
    GLuint buffer;
} Strokes;

// To pixels from the top left. False if it is behind the eye.
bool strokes_project(const Strokes *strokes, vec3s point, vec2s *pixel);

void strokes_pixel_line(Strokes *strokes, vec2s from, vec2s to);
void strokes_pixel_triangle(Strokes *strokes, vec2s a, vec2s b, vec2s c);

// In the world.
void strokes_line(Strokes *strokes, vec3s from, vec3s to);
void strokes_shape(Strokes *strokes, const pc_edit_shape *shape);
// From `center + u` towards `center + v`, for this part of a whole turn.
void strokes_arc(Strokes *strokes, vec3s center, vec3s u, vec3s v, float turns);

// Draws all, and forgets them.
void strokes_flush(Strokes *strokes, Programs *programs);
void strokes_free(Strokes *strokes);
