#include "view/store.h"

// From EXT_texture_sRGB, which the core profile's header lacks.
enum { SRGB_ALPHA_DXT1 = 0x8C4D, SRGB_ALPHA_DXT5 = 0x8C4F };

static const struct {
    GLenum linear;
    GLenum srgb;
    GLenum channels; // Zero if it is compressed.
    GLenum numbers;
} FORMATS[] = {
    [PC_TEXTURE_RGBA8] = {GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [PC_TEXTURE_R8] = {GL_R8, GL_SRGB8, GL_RED, GL_UNSIGNED_BYTE},
    [PC_TEXTURE_RG8] = {GL_RG8, GL_SRGB8, GL_RG, GL_UNSIGNED_BYTE},
    [PC_TEXTURE_R16] = {GL_R16, GL_R16, GL_RED, GL_UNSIGNED_SHORT},
    [PC_TEXTURE_RGBA16F] = {GL_RGBA16F, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    [PC_TEXTURE_BC1] = {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, .srgb = SRGB_ALPHA_DXT1},
    [PC_TEXTURE_BC3] = {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, .srgb = SRGB_ALPHA_DXT5},
    [PC_TEXTURE_BC4] = {GL_COMPRESSED_RED_RGTC1, .srgb = GL_COMPRESSED_RED_RGTC1},
    [PC_TEXTURE_BC5] = {GL_COMPRESSED_RG_RGTC2, .srgb = GL_COMPRESSED_RG_RGTC2},
    [PC_TEXTURE_BC7] = {GL_COMPRESSED_RGBA_BPTC_UNORM, .srgb = GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM},
    [PC_TEXTURE_ASTC_4X4] = {GL_COMPRESSED_RGBA_ASTC_4x4_KHR, .srgb = GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR},
    [PC_TEXTURE_ASTC_6X6] = {GL_COMPRESSED_RGBA_ASTC_6x6_KHR, .srgb = GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x6_KHR},
    [PC_TEXTURE_ASTC_8X8] = {GL_COMPRESSED_RGBA_ASTC_8x8_KHR, .srgb = GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x8_KHR},
};

static void upload_level(const pc_texture_view *view, const pc_texture_level *level, GLint index) {
    GLenum format = view->is_srgb ? FORMATS[view->format].srgb : FORMATS[view->format].linear;
    GLsizei width = (GLsizei)level->width, height = (GLsizei)level->height;
    if (FORMATS[view->format].channels)
        glTexImage2D(GL_TEXTURE_2D, index, (GLint)format, width, height, 0, FORMATS[view->format].channels,
                     FORMATS[view->format].numbers, level->bytes);
    else
        glCompressedTexImage2D(GL_TEXTURE_2D, index, format, width, height, 0, (GLsizei)level->size, level->bytes);
}

// Levels that are too large for this OpenGL are left out.
GLuint upload_texture(const pc_texture_view *view) {
    GLint largest, count = 0;
    GLuint name = 0;
    if (view->format >= LENGTH_OF(FORMATS))
        return 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    glGetError();
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    for (const pc_texture_level *level = view->levels; level < view->levels + view->level_count; level++)
        if (level->width <= (uint32_t)largest && level->height <= (uint32_t)largest)
            upload_level(view, level, count++);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, count - 1);
    if (glGetError() == GL_NO_ERROR)
        return name;
    glDeleteTextures(1, &name);
    return 0;
}
