// Cooked textures: mip levels that a GPU takes as they are. Rows run from the top, and alpha is not premultiplied.
#ifndef PRECAST_TEXTURE_H
#define PRECAST_TEXTURE_H

#include <precast/precast.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Later releases may add to these, but never cook a new one unless a project asks for it.
typedef enum pc_texture_format {
    PC_TEXTURE_RGBA8,
    PC_TEXTURE_R8,
    PC_TEXTURE_RG8,
    PC_TEXTURE_R16,     ///< Unsigned and normalised, like those above.
    PC_TEXTURE_RGBA16F, ///< Half floats.
    PC_TEXTURE_BC1,     ///< The form with one bit of alpha.
    PC_TEXTURE_BC3,
    PC_TEXTURE_BC4,
    PC_TEXTURE_BC5,
    PC_TEXTURE_BC7,
    PC_TEXTURE_ASTC_4X4,
    PC_TEXTURE_ASTC_6X6,
    PC_TEXTURE_ASTC_8X8
} pc_texture_format;

typedef enum pc_texture_usage {
    PC_TEXTURE_COLOR,
    PC_TEXTURE_DATA,
    PC_TEXTURE_NORMAL ///< Red and green hold X and Y, from -1 to 1. Work Z out from them: not every format has it.
} pc_texture_usage;

typedef struct pc_texture_level {
    uint32_t width; ///< In pixels.
    uint32_t height;
    uint32_t row_size; ///< The bytes in a row of blocks. There is no padding.
    uint32_t size;
    const void *bytes; ///< Aligned to a block's size, and at least to 4.
} pc_texture_level;

typedef struct pc_texture_view {
    pc_texture_format format;
    pc_texture_usage usage;
    bool is_srgb;       ///< Upload it as the format's sRGB form. Otherwise the values are linear.
    bool has_alpha;     ///< Some pixel is not opaque.
    uint32_t vk_format; ///< The VkFormat for `format` and `is_srgb`.
    uint32_t width;
    uint32_t height;
    uint32_t block_width; ///< In pixels; 1 for the formats that are not compressed.
    uint32_t block_height;
    uint32_t level_count;
    const pc_texture_level *levels; ///< The largest first.
    const void *ktx2;               ///< The same as a whole KTX 2.0 file, which the levels point into.
    size_t ktx2_size;
} pc_texture_view;

/// Null unless the asset is a loaded texture.
const pc_texture_view *pc_get_texture(const pc_context *context, pc_asset asset);

#ifdef __cplusplus
}
#endif

#endif
