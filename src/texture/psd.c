// The layout is that of the Adobe Photoshop File Formats Specification. All numbers are big-endian.
#include "texture/psd.h"

enum { MODE_GREY = 1, MODE_RGB = 3, COMPRESSION_RLE = 1, RESOURCE_VERSION = 1057, LONGEST_RUN = 128 };

typedef struct Cursor {
    Str rest;
    bool is_cut; // From then on it reads zeroes.
} Cursor;

typedef struct Document {
    uint32_t version;
    uint32_t channel_count;
    uint32_t bits;
    uint32_t mode;
    uint32_t compression;
    bool lacks_picture;
    bool is_matted; // Its alpha is the layers' transparency, and then its colours are blended with white.
    Cursor row_sizes;
    Cursor pixels;
} Document;

static Cursor take(Cursor *cursor, size_t size) {
    Cursor part = {str_prefix(cursor->rest, size), size > cursor->rest.size};
    cursor->is_cut |= part.is_cut;
    cursor->rest = str_skip(cursor->rest, size);
    return part;
}

static uint32_t take_number(Cursor *cursor, size_t size) {
    Str bytes = take(cursor, size).rest;
    uint32_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | (uint8_t)bytes.data[i];
    return number;
}

static Cursor take_section(Cursor *cursor, size_t alignment) {
    size_t size = take_number(cursor, 4);
    Cursor section = take(cursor, size);
    take(cursor, (0 - size) % alignment);
    return section;
}

static bool says_picture_is_missing(Cursor resources) {
    while (take(&resources, 4).rest.size) {
        uint32_t id = take_number(&resources, 2);
        take(&resources, take_number(&resources, 1) | 1);
        Cursor data = take_section(&resources, 2);
        if (id == RESOURCE_VERSION && data.rest.size > 4)
            return data.rest.data[4] == 0;
    }
    return false;
}

// A negative number of layers says so, or else a block after them.
static bool has_merged_transparency(Cursor layers) {
    Cursor list = take_section(&layers, 1);
    bool has_it = take_number(&list, 2) > INT16_MAX;
    take_section(&layers, 1);
    while (!has_it && take(&layers, 4).rest.size) {
        Str key = take(&layers, 4).rest;
        list = take_section(&layers, 4);
        has_it =
            str_is(key, "Mtrn") || str_is(key, "Mt16") || (str_is(key, "Lr16") && take_number(&list, 2) > INT16_MAX);
    }
    return has_it;
}

static Document read_document(Str bytes, Image *shape) {
    Document document = {.pixels.rest = str_skip(bytes, 4)};
    Cursor *cursor = &document.pixels;
    document.version = take_number(cursor, 2);
    take(cursor, 6);
    document.channel_count = take_number(cursor, 2);
    shape->height = take_number(cursor, 4);
    shape->width = take_number(cursor, 4);
    document.bits = take_number(cursor, 2);
    document.mode = take_number(cursor, 2);
    shape->depth = document.bits == 16 ? IMAGE_16 : IMAGE_8;
    if (document.version != 1)
        return document;
    take_section(cursor, 1);
    document.lacks_picture = says_picture_is_missing(take_section(cursor, 1));
    document.is_matted = has_merged_transparency(take_section(cursor, 1));
    document.compression = take_number(cursor, 2);
    if (document.compression == COMPRESSION_RLE)
        document.row_sizes = take(cursor, (size_t)2 * document.channel_count * shape->height);
    return document;
}

// Null if it can be read.
static const char *obstacle(const Document *document) {
    static const char *const modes[] = {[0] = "Bitmap mode",       [2] = "Indexed Color mode", [4] = "CMYK",
                                        [7] = "Multichannel mode", [8] = "Duotone mode",       [9] = "Lab"};
    if (document->version != 1)
        return "the large document format";
    if (document->mode != MODE_GREY && document->mode != MODE_RGB)
        return document->mode < COUNT_OF(modes) && modes[document->mode] ? modes[document->mode] : "an unknown mode";
    if (document->bits != 8 && document->bits != 16)
        return "neither 8 nor 16 bits";
    return document->compression > COMPRESSION_RLE ? "ZIP compression" : NULL;
}

// PackBits. False unless it fills the row exactly.
static bool unpack_row(Cursor packed, uint8_t *row, size_t size) {
    for (size_t at = 0; at < size;) {
        uint32_t code = take_number(&packed, 1);
        size_t count = code < LONGEST_RUN ? code + 1 : code > LONGEST_RUN ? 257 - code : 0;
        Str bytes = take(&packed, code < LONGEST_RUN ? count : count > 0).rest;
        if (packed.is_cut || count > size - at)
            return false;
        for (size_t i = 0; i < count; i++)
            row[at++] = (uint8_t)bytes.data[code < LONGEST_RUN ? i : 0];
    }
    return true;
}

static bool read_plane(Document *document, const Image *image, size_t channel, uint8_t *row) {
    size_t depth = document->bits / 8;
    size_t size = image->width * depth;
    bool is_packed = document->compression == COMPRESSION_RLE;
    for (size_t y = 0; y < image->height; y++) {
        Cursor stored = take(&document->pixels, is_packed ? take_number(&document->row_sizes, 2) : size);
        if (stored.is_cut || (is_packed && !unpack_row(stored, row, size)))
            return false;
        const uint8_t *from = is_packed ? row : (const uint8_t *)stored.rest.data;
        uint8_t *to = (uint8_t *)image_row(image, y) + channel * depth;
        for (size_t x = 0; x < image->width; x++)
            for (size_t i = 0; i < depth; i++)
                to[4 * depth * x + i] = from[depth * x + depth - 1 - i];
    }
    return true;
}

static void finish_row(const Document *document, float *row, size_t width) {
    for (float *pixel = row; pixel < row + 4 * width; pixel += 4) {
        if (document->mode == MODE_GREY)
            pixel[1] = pixel[2] = pixel[0];
        for (size_t i = 0; i < 3 && document->is_matted && pixel[3] > 0; i++)
            pixel[i] = 1 - (1 - pixel[i]) / pixel[3];
    }
}

// The first channel after the colours is alpha.
static bool read_picture(Arena *arena, Document *document, const Image *image) {
    size_t colour_count = document->mode == MODE_GREY ? 1 : 3;
    float *row = ARENA_RAW(arena, float, (size_t)4 * image->width);
    memset(image->pixels, UINT8_MAX, image_size(image));
    for (size_t i = 0; i < MIN(document->channel_count, colour_count + 1); i++)
        if (!read_plane(document, image, i < colour_count ? i : 3, (uint8_t *)row))
            return false;
    for (size_t y = 0; y < image->height && (document->is_matted || colour_count == 1); y++) {
        image_read_row(image, y, row);
        finish_row(document, row, image->width);
        image_write_row(image, y, row);
    }
    return document->channel_count >= colour_count;
}

ImageFault psd_decode(Arena *arena, Str bytes, Image *image) {
    ImageFault damaged = image_damage("cannot be read as PSD: the file ends too early, or its rows are damaged");
    Image shape = {0};
    Document document = read_document(bytes, &shape);
    if (document.pixels.is_cut)
        return damaged;
    if (obstacle(&document))
        return (ImageFault){DIAG_WRONG_FORMAT,
                            str_format(arena, "is PSD in %s, which Precast does not read", obstacle(&document)).data,
                            "save it in RGB or Grayscale mode with 8 or 16 bits, or as PNG"};
    if (document.lacks_picture)
        return (ImageFault){DIAG_WRONG_FORMAT, "is a PSD that has layers, but no flattened picture",
                            "save it with \"Maximize Compatibility\""};
    ImageFault misfit = image_size_fault(arena, &shape);
    if (misfit.predicate)
        return misfit;
    if (document.pixels.rest.size < (size_t)shape.width * shape.height / LONGEST_RUN)
        return damaged;
    *image = image_create(arena, shape.width, shape.height, shape.depth);
    return read_picture(arena, &document, image) ? (ImageFault){0} : damaged;
}
