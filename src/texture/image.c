#include "texture/image.h"

#include "os/memory.h"

#include <math.h>

enum { PIXELS_IN_A_TASK = 1 << 16 };

Image image_create(Arena *arena, uint32_t width, uint32_t height, ImageDepth depth) {
    Image image = {width, height, .depth = depth};
    image.pixels = arena_alloc(arena, image_size(&image), 1);
    os_expect_to_fill(image.pixels, image_size(&image));
    return image;
}

void image_free(Arena *arena, Image *image) {
    if (image->pixels)
        arena_resize(arena, image->pixels, image_size(image), 0);
    image->pixels = NULL;
}

void image_read_row(const Image *image, size_t y, float *values) {
    const void *row = image_row(image, y);
    size_t count = (size_t)4 * image->width;
    if (image->depth == IMAGE_8)
        for (size_t i = 0; i < count; i++)
            values[i] = (float)((const uint8_t *)row)[i] / UINT8_MAX;
    else if (image->depth == IMAGE_16)
        for (size_t i = 0; i < count; i++)
            values[i] = (float)((const uint16_t *)row)[i] / UINT16_MAX;
    else
        memcpy(values, row, count * sizeof *values);
}

void image_write_row(const Image *image, size_t y, const float *values) {
    void *row = image_row(image, y);
    size_t count = (size_t)4 * image->width;
    // NOLINTBEGIN(bugprone-incorrect-roundings): they are not negative, and lroundf would be a call for each.
    if (image->depth == IMAGE_8)
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)row)[i] = (uint8_t)(clamp_to_unit(values[i]) * UINT8_MAX + 0.5F);
    else if (image->depth == IMAGE_16)
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)row)[i] = (uint16_t)(clamp_to_unit(values[i]) * UINT16_MAX + 0.5F);
    else
        memcpy(row, values, count * sizeof *values);
    // NOLINTEND(bugprone-incorrect-roundings)
}

bool image_channel_is(const Image *image, size_t channel, bool is_one) {
    size_t count = (size_t)4 * image->width * image->height;
    size_t i = channel;
    if (image->depth == IMAGE_8)
        while (i < count && ((const uint8_t *)image->pixels)[i] == is_one * UINT8_MAX)
            i += 4;
    else if (image->depth == IMAGE_16)
        while (i < count && ((const uint16_t *)image->pixels)[i] == is_one * UINT16_MAX)
            i += 4;
    else
        while (i < count && ((const float *)image->pixels)[i] == (float)is_one)
            i += 4;
    return i >= count;
}

typedef struct Rows {
    const Image *image;
    size_t in_a_task;
    RowWork *work;
    void *user;
} Rows;

static void work_on_rows(void *user, size_t task) {
    const Rows *rows = user;
    Arena arena = {0};
    float *scratch = ARENA_RAW(&arena, float, (size_t)8 * rows->image->width);
    for (size_t y = task * rows->in_a_task; y < MIN((task + 1) * rows->in_a_task, rows->image->height); y++)
        rows->work(rows->user, y, scratch);
    arena_free(&arena);
}

void image_share_rows(Crew *crew, const Image *image, RowWork *work, void *user) {
    Rows rows = {image, PIXELS_IN_A_TASK / image->width, work, user};
    crew_share(crew, (image->height + rows.in_a_task - 1) / rows.in_a_task, work_on_rows, &rows);
}

uint8_t alpha_least_covered(float cutoff) {
    return (uint8_t)ceilf(clamp_to_unit(cutoff) * UINT8_MAX);
}

uint16_t half_from_float(float value) {
    float size = value < 0 ? -value : value > 0 ? value : 0;
    // Scaling moves the exponent to where a half has it, and makes the small ones denormal.
    float scaled = MIN(size, 65504.0F) * 0x1p-112F;
    uint32_t bits;
    memcpy(&bits, &scaled, sizeof bits);
    return (uint16_t)((value < 0 ? 0x8000U : 0) | (bits + 0xfff + (bits >> 13 & 1)) >> 13);
}

float half_to_float(uint16_t half) {
    uint32_t bits = (uint32_t)(half & 0x8000) << 16 | (uint32_t)(half & 0x7fff) << 13;
    float scaled;
    memcpy(&scaled, &bits, sizeof scaled);
    return scaled * 0x1p112F;
}
