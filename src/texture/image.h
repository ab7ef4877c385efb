// Pixels in memory: always four channels, in rows from the top.
#pragma once

#include "base/crew.h"
#include "base/diag.h"

// Floats are linear. The others run from 0 to 1, in whatever space their use implies.
typedef enum ImageDepth { IMAGE_8, IMAGE_16, IMAGE_FLOAT } ImageDepth;

typedef struct Image {
    uint32_t width;
    uint32_t height;
    ImageDepth depth;
    void *pixels;
} Image;

// What the steps of making a texture work with.
typedef struct Bench {
    Arena *arena;
    Diags *diags;
    Crew *crew; // May be null.
    Str file;   // Both for messages.
    Str name;
} Bench;

static inline size_t image_pixel_size(ImageDepth depth) {
    return (size_t)4 << depth;
}

static inline size_t image_size(const Image *image) {
    return (size_t)image->width * image->height * image_pixel_size(image->depth);
}

static inline void *image_row(const Image *image, size_t y) {
    return (char *)image->pixels + y * image->width * image_pixel_size(image->depth);
}

// Not cleared.
Image image_create(Arena *arena, uint32_t width, uint32_t height, ImageDepth depth);
void image_free(Arena *arena, Image *image);

// A row as floats, with no change of space. Writing clamps what the depth cannot hold.
void image_read_row(const Image *image, size_t y, float *values);
void image_write_row(const Image *image, size_t y, const float *values);

// Whether a channel is 0, or 1, in every pixel.
bool image_channel_is(const Image *image, size_t channel, bool is_one);

// Calls `work` for every row, on the crew's threads, with room for two rows of floats.
typedef void RowWork(void *user, size_t y, float *scratch);
void image_share_rows(Crew *crew, const Image *image, RowWork *work, void *user);

// Not a number gives zero.
static inline float clamp_to_unit(float value) {
    value = value > 0 ? value : 0;
    return value < 1 ? value : 1;
}

// The least alpha in eight bits that reaches a cutoff.
uint8_t alpha_least_covered(float cutoff);

// The nearest; what is too large gives the largest.
uint16_t half_from_float(float value);
float half_to_float(uint16_t half);
