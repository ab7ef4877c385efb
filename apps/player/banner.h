// Text on a coloured band at the top of the window.
#pragma once

#include "view/gl.h"

#include <stdbool.h>

// It starts as zeros.
typedef struct Banner {
    unsigned char *font; // Null if the machine has none.
    char *text;
    bool is_error;
    int width; // Of the picture, in pixels.
    int height;
    GLuint picture;
    GLuint framebuffer;
} Banner;

// Onto framebuffer 0, which has this size. It draws nothing for an empty text.
void banner_draw(Banner *banner, const char *text, bool is_error, const int size[2], float pixel_scale);
void banner_free(Banner *banner);
