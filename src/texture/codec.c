#include "texture/codec.h"

#include "texture/astc_codec.h"
#include "texture/block_codec.h"

bool encoder_open(Encoder *encoder) {
    if (TEXTURE_FORMATS[encoder->plan->format].family != FAMILY_ASTC)
        return true;
    encoder->astc = astc_open(encoder->bench, encoder->plan, encoder->effort);
    return encoder->astc != NULL;
}

void encoder_close(Encoder *encoder) {
    if (encoder->astc)
        astc_close(encoder->astc);
}

static void encode_raw(pc_texture_format format, const Image *level, uint8_t *bytes) {
    size_t count = (size_t)level->width * level->height;
    size_t size = pcf_texture_layout_of(format)->block_size;
    if (format == PC_TEXTURE_RGBA8)
        memcpy(bytes, level->pixels, count * size);
    else if (format == PC_TEXTURE_RGBA16F)
        for (size_t i = 0; i < 4 * count; i++)
            memcpy(bytes + 2 * i, &(uint16_t){half_from_float(((const float *)level->pixels)[i])}, 2);
    else
        for (size_t i = 0; i < count; i++)
            memcpy(bytes + i * size, (const char *)level->pixels + i * image_pixel_size(level->depth), size);
}

bool encoder_encode(const Encoder *encoder, const Image *level, uint8_t *bytes) {
    if (encoder->astc)
        return astc_encode(encoder->astc, level, bytes);
    BlockSetup setup = {encoder->plan->format, encoder->effort,
                        alpha_least_covered(encoder->alpha_cutoff > 0 ? encoder->alpha_cutoff : 0.5F)};
    if (TEXTURE_FORMATS[setup.format].family == FAMILY_BC)
        blocks_encode_image(encoder->bench->crew, block_fastest_encoder(), &setup, level, bytes);
    else
        encode_raw(setup.format, level, bytes);
    return true;
}

static void decode_raw(pc_texture_format format, const uint8_t *bytes, const Image *image) {
    size_t count = (size_t)image->width * image->height;
    size_t size = pcf_texture_layout_of(format)->block_size;
    size_t pixel_size = image_pixel_size(image->depth);
    if (format == PC_TEXTURE_RGBA16F) {
        for (size_t i = 0; i < 4 * count; i++)
            ((float *)image->pixels)[i] = half_to_float((uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8));
        return;
    }
    memset(image->pixels, 0, image_size(image));
    for (size_t i = 0; i < count; i++) {
        char *pixel = (char *)image->pixels + i * pixel_size;
        memset(pixel + pixel_size / 4 * 3, UINT8_MAX, pixel_size / 4);
        memcpy(pixel, bytes + i * size, size);
    }
}

bool level_decode(const Bench *bench, const pc_texture_view *texture, uint32_t index, Image *image) {
    const FormatTraits *format = &TEXTURE_FORMATS[texture->format];
    const pc_texture_level *level = &texture->levels[index];
    *image = image_create(bench->arena, level->width, level->height, format->depth);
    if (format->family == FAMILY_ASTC)
        return astc_decode(bench, texture, level, image);
    if (format->family == FAMILY_BC)
        blocks_decode_image(block_kind_of(texture->format), level->bytes, image);
    else
        decode_raw(texture->format, level->bytes, image);
    return true;
}
