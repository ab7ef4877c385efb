// Encodes one image on one thread, and prints the least processor time of several runs, in seconds.
// Usage: blocks IN.rgba WIDTH HEIGHT FORMAT QUALITY PATH OUT
// PATH is plain, sse2, avx2 or fastest; it prints nothing if this processor cannot take that one. OUT gets the blocks,
// and then the pixels that they decode to.
#include "os/files.h"
#include "texture/block_codec.h"
#include "texture/codec.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_ROUNDS = 5, ENOUGH_CLOCKS = CLOCKS_PER_SEC / 4, FASTEST = BLOCK_PATH_COUNT };

static double least_seconds(size_t path, const Encoder *encoder, const Image *image, uint8_t *bytes) {
    BlockSetup setup = {encoder->plan->format, encoder->effort, .least_opaque = 128};
    double least = INFINITY;
    clock_t first = clock();
    for (int round = 0; round < MOST_ROUNDS && clock() - first < ENOUGH_CLOCKS; round++) {
        clock_t start = clock();
        if (path == FASTEST)
            encoder_encode(encoder, image, bytes);
        else
            blocks_encode_image(NULL, block_encoder((BlockPath)path), &setup, image, bytes);
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

static bool save(const Bench *bench, pc_texture_format format, const pc_texture_level *level, const char *path) {
    pc_texture_view view = {format, .block_width = pcf_texture_layout_of(format)->block_side, .levels = level};
    Image image;
    FILE *out = level_decode(bench, &view, 0, &image) ? fopen(path, "wb") : NULL;
    bool is_written =
        out && fwrite(level->bytes, level->size, 1, out) && fwrite(image.pixels, image_size(&image), 1, out);
    return out && fclose(out) == 0 && is_written;
}

static bool measure(Arena *arena, char **arguments) {
    static const char *const efforts[] = {"normal", "fast", "best", NULL};
    static const char *const paths[] = {"plain", "sse2", "avx2", "fastest", NULL};
    Bench bench = {arena, .diags = diags_create(arena)};
    TexturePlan plan = {.width = (uint32_t)atoi(arguments[1]), .height = (uint32_t)atoi(arguments[2])};
    while (plan.format < PC_TEXTURE_ASTC_8X8 && strcmp(TEXTURE_FORMATS[plan.format].name, arguments[3]) != 0)
        plan.format++;
    Encoder encoder = {&bench, &plan, .effort = (Effort)str_choice(str_from(arguments[4]), efforts)};
    size_t path = str_choice(str_from(arguments[5]), paths);
    Str pixels;
    if (path != FASTEST && !block_encoder((BlockPath)path))
        return true;
    if (os_disk()->read(os_disk(), arena, str_from(arguments[0]), &pixels) != 0 || !encoder_open(&encoder))
        return false;
    Image image = {plan.width, plan.height, IMAGE_8, (void *)pixels.data};
    pc_texture_level level = pcf_texture_level(plan.format, plan.width, plan.height, 0);
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, level.size);
    printf("%.9f\n", least_seconds(path, &encoder, &image, bytes));
    encoder_close(&encoder);
    level.bytes = bytes;
    return save(&bench, plan.format, &level, arguments[6]);
}

int main(int count, char **arguments) {
    Arena arena = {0};
    bool is_measured = count == 8 && measure(&arena, arguments + 1);
    arena_free(&arena);
    return !is_measured;
}
