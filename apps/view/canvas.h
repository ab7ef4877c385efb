// The framebuffers of a picture. It starts as zeros.
#pragma once

#include "view/gl.h"

typedef struct Canvas {
    int width;
    int height;
    bool is_rough;  // It has one sample for a pixel, in `rough`, and not several.
    GLuint sampled; // What is drawn into.
    GLuint rough;
    GLuint storage[2];
    GLuint finished;
    GLuint picture;
    GLuint masking;
    GLuint mask;
} Canvas;

void canvas_resize(Canvas *canvas, int width, int height, bool is_rough);
// For one that is not rough: averages the samples into the picture.
void canvas_resolve(const Canvas *canvas);
void canvas_free(Canvas *canvas);

// Makes a texture, and a framebuffer that has it as its colour or its depth. Both are left bound.
void canvas_make_layer(GLenum format, int width, int height, GLuint *texture, GLuint *framebuffer);
