// OpenGL's functions are linked, not looked up.
#pragma once

#define GL_GLEXT_PROTOTYPES 1
#include <GL/glcorearb.h>

#include <stdbool.h>
#include <string.h>

// A CPU that draws cannot afford all that a GPU does in passing.
static inline bool gl_is_software(void) {
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return renderer && (strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"));
}

// OpenGL takes an offset into a buffer as a pointer.
static inline const void *gl_offset(size_t offset) {
    return (const void *)offset; // NOLINT(performance-no-int-to-ptr)
}

static inline void gl_point_at_floats(GLuint location, GLint width, size_t stride, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, (GLsizei)stride, gl_offset(offset));
}
