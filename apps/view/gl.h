// OpenGL's functions are linked, not looked up.
#pragma once

#define GL_GLEXT_PROTOTYPES 1
#include <GL/glcorearb.h>

#include <stddef.h>

// OpenGL takes an offset into a buffer as a pointer.
static inline const void *gl_offset(size_t offset) {
    return (const void *)offset; // NOLINT(performance-no-int-to-ptr)
}

static inline void gl_point_at_floats(GLuint location, GLint width, size_t stride, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, (GLsizei)stride, gl_offset(offset));
}
