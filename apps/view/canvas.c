#include "view/canvas.h"

enum { SAMPLES = 4 };

void canvas_make_layer(GLenum format, int width, int height, GLuint *texture, GLuint *framebuffer) {
    GLboolean is_depth = format == GL_DEPTH_COMPONENT24;
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, is_depth ? GL_DEPTH_COMPONENT : GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glGenFramebuffers(1, framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           *texture, 0);
    if (!is_depth)
        return;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

void canvas_resize(Canvas *canvas, int width, int height, bool is_rough) {
    if (canvas->is_rough == is_rough && canvas->width == width && canvas->height == height)
        return;
    canvas_free(canvas);
    *canvas = (Canvas){.width = width, .height = height, .is_rough = is_rough};
    canvas_make_layer(GL_RGBA8, width, height, &canvas->picture, &canvas->finished);
    canvas_make_layer(GL_R8, width, height, &canvas->mask, &canvas->masking);
    if (is_rough)
        canvas_make_layer(GL_RGBA8, width, height, &canvas->rough, &canvas->sampled);
    else
        glGenFramebuffers(1, &canvas->sampled);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->sampled);
    glGenRenderbuffers(2, canvas->storage);
    for (int i = is_rough; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, canvas->storage[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, is_rough ? 0 : SAMPLES, i ? GL_DEPTH_COMPONENT24 : GL_RGBA8,
                                         width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  canvas->storage[i]);
    }
}

void canvas_resolve(const Canvas *canvas) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->sampled);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->finished);
    glBlitFramebuffer(0, 0, canvas->width, canvas->height, 0, 0, canvas->width, canvas->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

void canvas_free(Canvas *canvas) {
    glDeleteFramebuffers(3, (GLuint[]){canvas->sampled, canvas->finished, canvas->masking});
    glDeleteTextures(3, (GLuint[]){canvas->rough, canvas->picture, canvas->mask});
    glDeleteRenderbuffers(2, canvas->storage);
}
