#include "texture/export.h"

#include "texture/channels.h"
#include "texture/codec.h"
#include "texture/light.h"

#include <libdeflate.h>

enum { PNG_RGB = 2, PNG_RGBA = 6, PNG_FILTER_UP = 2, DEFLATE_LEVEL = 4 };

static void add_big_endian(Buffer *out, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8)
        buffer_add_char(out, (char)(value >> shift));
}

static void add_chunk(Buffer *out, const char *kind, Str bytes) {
    add_big_endian(out, (uint32_t)bytes.size);
    size_t start = out->size;
    buffer_add_text(out, kind);
    buffer_add(out, bytes);
    add_big_endian(out, libdeflate_crc32(0, out->data + start, out->size - start));
}

static Str filtered_rows(Arena *arena, const Image *image, size_t channels) {
    size_t size = (1 + image->width * channels) * image->height;
    uint8_t *start = ARENA_RAW(arena, uint8_t, size);
    uint8_t *at = start;
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *row = image_row(image, y);
        const uint8_t *above = y ? image_row(image, y - 1) : NULL;
        *at++ = PNG_FILTER_UP;
        for (size_t x = 0; x < image->width; x++)
            for (size_t i = 4 * x; i < 4 * x + channels; i++)
                *at++ = (uint8_t)(row[i] - (above ? above[i] : 0));
    }
    return (Str){(const char *)start, size};
}

static Str write_png(Arena *arena, const Bench *bench, const Image *image, bool has_alpha) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!compressor) {
        diag_report(bench->diags, DIAG_LIMIT, (Place){0}, "out of memory");
        return (Str){0};
    }
    Str rows = filtered_rows(bench->arena, image, has_alpha ? 4 : 3);
    size_t room = libdeflate_zlib_compress_bound(compressor, rows.size);
    char *packed = ARENA_RAW(bench->arena, char, room);
    size_t packed_size = libdeflate_zlib_compress(compressor, rows.data, rows.size, packed, room);
    libdeflate_free_compressor(compressor);
    Buffer header = {.arena = bench->arena};
    add_big_endian(&header, image->width);
    add_big_endian(&header, image->height);
    buffer_add_bytes(&header, (const char[]){8, has_alpha ? PNG_RGBA : PNG_RGB, 0, 0, 0}, 5);
    Buffer out = {.arena = arena};
    buffer_add_text(&out, "\x89PNG\r\n\x1a\n");
    add_chunk(&out, "IHDR", buffer_text(&header));
    add_chunk(&out, "IDAT", (Str){packed, packed_size});
    add_chunk(&out, "IEND", (Str){0});
    return buffer_text(&out);
}

static Image for_viewing(Arena *arena, const pc_texture_view *texture, const Image *decoded) {
    if (decoded->depth == IMAGE_8 && texture->usage != PC_TEXTURE_NORMAL)
        return *decoded;
    Light *light = light_create(arena, texture->usage, decoded->depth);
    Image image = image_create(arena, decoded->width, decoded->height, IMAGE_8);
    float *row = ARENA_RAW(arena, float, (size_t)4 * image.width);
    light->lacks_z = true;
    for (size_t y = 0; y < image.height; y++) {
        light_read_row(light, decoded, y, row);
        light_write_row(light, &image, y, row);
    }
    return image;
}

Str texture_as_png(Arena *arena, Diags *diags, Str name, const pc_texture_view *texture) {
    Arena scratch = {0};
    Bench bench = {&scratch, diags, .name = name};
    Image decoded;
    Str png = {0};
    if (level_decode(&bench, texture, 0, &decoded)) {
        Image image = for_viewing(&scratch, texture, &decoded);
        png = write_png(arena, &bench, &image, texture->has_alpha);
    }
    arena_free(&scratch);
    return png;
}

Str recipe_as_png(Arena *arena, Diags *diags, Str file, const TextureRecipe *recipe) {
    Arena scratch = {0};
    Bench bench = {&scratch, diags, .file = file, .name = file};
    Image gathered;
    Str png = {0};
    if (channels_gather(&bench, recipe, &gathered)) {
        Image image = image_create(&scratch, gathered.width, gathered.height, IMAGE_8);
        float *row = ARENA_RAW(&scratch, float, (size_t)4 * image.width);
        for (size_t y = 0; y < image.height; y++) {
            image_read_row(&gathered, y, row);
            image_write_row(&image, y, row);
        }
        png = write_png(arena, &bench, &image, !image_channel_is(&image, 3, true));
    }
    arena_free(&scratch);
    return png;
}
