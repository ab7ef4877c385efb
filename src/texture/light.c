#include "texture/light.h"

#include "base/maths.h"

#include <math.h>

// Is added to alpha, so that where all is transparent the colours still count.
#define LEAST_WEIGHT 0x1p-16F

Light *light_create(Arena *arena, pc_texture_usage usage, ImageDepth source_depth) {
    Light *light = ARENA_NEW(arena, Light);
    light->usage = usage;
    if (usage != PC_TEXTURE_COLOR)
        return light;
    size_t largest = source_depth == IMAGE_16 ? UINT16_MAX : UINT8_MAX;
    float *from_srgb = ARENA_RAW(arena, float, largest + 1);
    for (size_t i = 0; i <= largest; i++)
        from_srgb[i] = linear_from_srgb((double)i / (double)largest);
    light->from_srgb = from_srgb;
    for (size_t i = 0; i <= UINT8_MAX; i++)
        light->srgb_ends[i] = linear_from_srgb(((double)i + 0.5) / UINT8_MAX);
    uint8_t code = 0;
    for (size_t i = 0; i < SRGB_BUCKETS; i++) {
        code = (uint8_t)(code + ((float)i / (SRGB_BUCKETS - 1) >= light->srgb_ends[code]));
        light->srgb[i] = code;
    }
    return light;
}

// The Z of a unit vector that faces outwards.
static float normal_z(float x, float y) {
    return sqrtf(clamp_to_unit(1 - x * x - y * y));
}

// One that is too short to have a direction faces straight out.
static void normalize(float *normal) {
    float square = normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2];
    float scale = square > 1e-4F ? 1 / sqrtf(square) : 0;
    normal[0] *= scale;
    normal[1] *= scale;
    normal[2] = scale > 0 ? normal[2] * scale : 1;
}

static void read_srgb(const Light *light, const Image *image, size_t y, float *values) {
    const uint8_t *bytes = image_row(image, y);
    const uint16_t *words = image_row(image, y);
    bool is_deep = image->depth == IMAGE_16;
    for (size_t i = 0; i < (size_t)4 * image->width; i += 4) {
        for (size_t k = i; k < i + 3; k++)
            values[k] = light->from_srgb[is_deep ? words[k] : bytes[k]];
        values[i + 3] = is_deep ? (float)words[i + 3] / UINT16_MAX : (float)bytes[i + 3] / UINT8_MAX;
    }
}

void light_read_row(const Light *light, const Image *image, size_t y, float *values) {
    const float *end = values + (size_t)4 * image->width;
    if (light->usage == PC_TEXTURE_COLOR && image->depth != IMAGE_FLOAT)
        read_srgb(light, image, y, values);
    else
        image_read_row(image, y, values);
    for (float *pixel = values; light->is_weighted && pixel < end; pixel += 4)
        for (size_t i = 0; i < 3; i++)
            pixel[i] *= pixel[3] + LEAST_WEIGHT;
    for (float *pixel = values; light->usage == PC_TEXTURE_NORMAL && pixel < end; pixel += 4) {
        pixel[0] = 2 * pixel[0] - 1;
        pixel[1] = light->flips_green ? 1 - 2 * pixel[1] : 2 * pixel[1] - 1;
        pixel[2] = light->lacks_z ? normal_z(pixel[0], pixel[1]) : 2 * pixel[2] - 1;
        normalize(pixel);
    }
}

static float srgb_from_linear(const Light *light, float value) {
    value = clamp_to_unit(value);
    uint8_t code = light->srgb[(int)(value * (SRGB_BUCKETS - 1))];
    return (float)(code + (value >= light->srgb_ends[code])) * (1.0F / UINT8_MAX);
}

void light_write_row(const Light *light, const Image *image, size_t y, float *values) {
    const float *end = values + (size_t)4 * image->width;
    for (float *pixel = values; light->is_weighted && pixel < end; pixel += 4)
        for (size_t i = 0; i < 3; i++)
            pixel[i] /= pixel[3] + LEAST_WEIGHT;
    for (float *pixel = values; light->usage == PC_TEXTURE_COLOR && image->depth == IMAGE_8 && pixel < end; pixel += 4)
        for (size_t i = 0; i < 3; i++)
            pixel[i] = srgb_from_linear(light, pixel[i]);
    for (float *pixel = values; light->usage == PC_TEXTURE_NORMAL && pixel < end; pixel += 4) {
        normalize(pixel);
        for (size_t i = 0; i < 3; i++)
            pixel[i] = (pixel[i] + 1) / 2;
    }
    image_write_row(image, y, values);
}
