// The layout is that of DDS_HEADER and DDS_HEADER_DXT10 in Microsoft's programming guide.
#include "texture/dds.h"

#include "texture/block_codec.h"

#define PLAINER "save it as one 2D image: uncompressed, or in BC1 to BC5 or BC7"

enum { HAS_ALPHA = 0x1, ONLY_ALPHA = 0x2, HAS_CODE = 0x4, HAS_RGB = 0x40, HAS_LUMINANCE = 0x20000 };
enum { CAPS_CUBE = 0x200, CAPS_VOLUME = 0x200000, DX10_VOLUME = 4, DX10_CUBE = 0x4 };
enum { ALPHA_MODE_MASK = 7, ALPHA_PREMULTIPLIED = 2, ALPHA_OPAQUE = 3 };

typedef struct Header {
    char magic[4];
    uint32_t size;
    uint32_t flags;
    uint32_t height;
    uint32_t width;
    uint32_t unused[15];
    uint32_t format_flags;
    char code[4];
    uint32_t bit_count;
    uint32_t masks[4];
    uint32_t caps[5];
} Header;

typedef struct Dx10Header {
    uint32_t format;
    uint32_t dimension;
    uint32_t flags;
    uint32_t array_size;
    uint32_t alpha_mode;
} Dx10Header;

typedef enum Storage { STORED_MASKS, STORED_BLOCKS, STORED_WORDS, STORED_HALVES, STORED_FLOATS } Storage;

typedef struct Layout {
    uint8_t dxgi[2]; // The first and last DXGI_FORMAT that has it.
    char codes[2][5];
    Storage storage;
    BlockKind kind;
    uint32_t pixel_size;
    uint32_t masks[4];
} Layout;

// The codes of one letter are Direct3D 9's numbers.
static const Layout layouts[] = {
    {{70, 72}, {"DXT1"}, STORED_BLOCKS, .kind = BLOCK_BC1},
    {{73, 75}, {"DXT3", "DXT2"}, STORED_BLOCKS, .kind = BLOCK_BC2},
    {{76, 78}, {"DXT5", "DXT4"}, STORED_BLOCKS, .kind = BLOCK_BC3},
    {{79, 80}, {"ATI1", "BC4U"}, STORED_BLOCKS, .kind = BLOCK_BC4},
    {{82, 83}, {"ATI2", "BC5U"}, STORED_BLOCKS, .kind = BLOCK_BC5},
    {{97, 99}, .storage = STORED_BLOCKS, .kind = BLOCK_BC7},
    {{2, 2}, {"\x74"}, STORED_FLOATS, .pixel_size = 16},
    {{10, 10}, {"\x71"}, STORED_HALVES, .pixel_size = 8},
    {{11, 11}, {"\x24"}, STORED_WORDS, .pixel_size = 8},
    {{24, 24}, .pixel_size = 4, .masks = {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}},
    {{27, 29}, .pixel_size = 4, .masks = {0xff, 0xff00, 0xff0000, 0xff000000}},
    {{35, 35}, .pixel_size = 4, .masks = {0xffff, 0xffff0000}},
    {{49, 49}, .pixel_size = 2, .masks = {0xff, 0xff00}},
    {{56, 56}, .pixel_size = 2, .masks = {0xffff, 0xffff, 0xffff}},
    {{61, 61}, .pixel_size = 1, .masks = {0xff, 0xff, 0xff}},
    {{65, 65}, .pixel_size = 1, .masks = {[3] = 0xff}},
    {{85, 85}, .pixel_size = 2, .masks = {0xf800, 0x7e0, 0x1f}},
    {{86, 86}, .pixel_size = 2, .masks = {0x7c00, 0x3e0, 0x1f, 0x8000}},
    {{87, 87}, .pixel_size = 4, .masks = {0xff0000, 0xff00, 0xff, 0xff000000}},
    {{88, 88}, .pixel_size = 4, .masks = {0xff0000, 0xff00, 0xff}},
    {{90, 91}, .pixel_size = 4, .masks = {0xff0000, 0xff00, 0xff, 0xff000000}},
    {{92, 93}, .pixel_size = 4, .masks = {0xff0000, 0xff00, 0xff}},
    {{115, 115}, .pixel_size = 2, .masks = {0xf00, 0xf0, 0xf, 0xf000}},
};

typedef struct Surface {
    Header header;
    Dx10Header dx10; // Zero if it has none.
    bool has_dx10;
    Layout layout;
    Str pixels;
} Surface;

static bool has_code(const Header *header, const char *code) {
    return header->format_flags & HAS_CODE && code[0] && memcmp(header->code, code, sizeof header->code) == 0;
}

static bool find_layout(Surface *surface) {
    const Header *header = &surface->header;
    for (const Layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        surface->layout = *layout;
        if (surface->has_dx10 ? surface->dx10.format >= layout->dxgi[0] && surface->dx10.format <= layout->dxgi[1]
                              : has_code(header, layout->codes[0]) || has_code(header, layout->codes[1]))
            return true;
    }
    surface->layout = (Layout){.pixel_size = header->bit_count / 8};
    for (size_t i = 0; i < 3 && header->format_flags & (HAS_RGB | HAS_LUMINANCE); i++)
        surface->layout.masks[i] = header->masks[header->format_flags & HAS_RGB ? i : 0];
    surface->layout.masks[3] = header->format_flags & (HAS_ALPHA | ONLY_ALPHA) ? header->masks[3] : 0;
    return !(header->format_flags & HAS_CODE) && header->format_flags & (HAS_RGB | HAS_LUMINANCE | ONLY_ALPHA) &&
           header->bit_count && header->bit_count <= 32 && header->bit_count % 8 == 0;
}

static Str format_name(Arena *arena, const Surface *surface) {
    uint32_t dxgi = surface->dx10.format;
    Str code = {surface->header.code, sizeof surface->header.code};
    if (dxgi >= 94 && dxgi <= 96)
        return STR("BC6H");
    if (dxgi == 81 || dxgi == 84 || str_is(code, "BC4S") || str_is(code, "BC5S"))
        return STR("signed BC4 or BC5");
    if (surface->has_dx10)
        return str_format(arena, "DXGI format %u", dxgi);
    for (size_t i = 0; i < code.size; i++)
        if (!char_is_word(code.data[i]))
            return STR("a rare Direct3D 9 format");
    return str_copy(arena, code);
}

// Empty if it can be read.
static Str obstacle(Arena *arena, Surface *surface) {
    if (surface->header.caps[1] & CAPS_CUBE || surface->dx10.flags & DX10_CUBE)
        return STR("is a DDS cube map");
    if (surface->header.caps[1] & CAPS_VOLUME || surface->dx10.dimension == DX10_VOLUME)
        return STR("is a DDS volume");
    if (surface->dx10.array_size > 1)
        return STR("is a DDS array");
    return find_layout(surface) ? (Str){0} : str_format(arena, "is DDS in %s", format_name(arena, surface).data);
}

static uint32_t lowest_bit(uint32_t mask) {
    return mask & (0 - mask);
}

static ImageDepth depth_of(const Layout *layout) {
    for (size_t i = 0; i < 4; i++)
        if (layout->masks[i] && layout->masks[i] / lowest_bit(layout->masks[i]) > UINT8_MAX)
            return IMAGE_16;
    return layout->storage >= STORED_HALVES ? IMAGE_FLOAT : layout->storage == STORED_WORDS ? IMAGE_16 : IMAGE_8;
}

// What is not a number becomes zero, and infinity the largest half, or they would spread through the mips.
static float stored_value(const Layout *layout, const char *pixel, size_t channel) {
    uint32_t bits = 0;
    float value;
    if (layout->storage == STORED_MASKS) {
        uint32_t mask = layout->masks[channel];
        memcpy(&bits, pixel, layout->pixel_size);
        return mask ? (float)(bits & mask) / (float)mask : (float)(channel == 3);
    }
    memcpy(&bits, pixel + channel * layout->pixel_size / 4, layout->pixel_size / 4);
    if (layout->storage == STORED_WORDS)
        return (float)bits / UINT16_MAX;
    memcpy(&value, &bits, sizeof value);
    if (layout->storage == STORED_HALVES)
        value = (bits & 0x7fff) > 0x7c00 ? 0 : half_to_float((uint16_t)bits);
    return channel == 3 ? clamp_to_unit(value) : half_to_float(half_from_float(value));
}

static void finish_row(const Surface *surface, float *row, size_t width) {
    uint32_t alpha_mode = surface->dx10.alpha_mode & ALPHA_MODE_MASK;
    bool is_premultiplied =
        alpha_mode == ALPHA_PREMULTIPLIED || has_code(&surface->header, "DXT2") || has_code(&surface->header, "DXT4");
    for (float *pixel = row; pixel < row + 4 * width; pixel += 4) {
        if (surface->layout.kind == BLOCK_BC4)
            pixel[1] = pixel[2] = pixel[0];
        for (size_t i = 0; i < 3 && is_premultiplied && pixel[3] > 0; i++)
            pixel[i] /= pixel[3];
        pixel[3] = alpha_mode == ALPHA_OPAQUE ? 1 : pixel[3];
    }
}

static void read_pixels(Arena *arena, const Surface *surface, const Image *image) {
    const Layout *layout = &surface->layout;
    float *row = ARENA_RAW(arena, float, (size_t)4 * image->width);
    if (layout->storage == STORED_BLOCKS)
        blocks_decode_image(layout->kind, (const uint8_t *)surface->pixels.data, image);
    for (size_t y = 0; y < image->height; y++) {
        if (layout->storage == STORED_BLOCKS)
            image_read_row(image, y, row);
        else
            for (size_t i = 0; i < (size_t)4 * image->width; i++)
                row[i] = stored_value(
                    layout, str_chars(surface->pixels) + (y * image->width + i / 4) * layout->pixel_size, i % 4);
        finish_row(surface, row, image->width);
        image_write_row(image, y, row);
    }
}

static bool take(Str *rest, void *part, size_t size) {
    if (rest->size < size)
        return false;
    memcpy(part, rest->data, size);
    *rest = str_skip(*rest, size);
    return true;
}

ImageFault dds_decode(Arena *arena, Str bytes, Image *image) {
    ImageFault cut_short = image_damage("cannot be read as DDS: the file ends too early");
    Surface surface = {.pixels = bytes};
    bool has_header = take(&surface.pixels, &surface.header, sizeof surface.header);
    surface.has_dx10 = has_code(&surface.header, "DX10");
    if (!has_header || (surface.has_dx10 && !take(&surface.pixels, &surface.dx10, sizeof surface.dx10)))
        return cut_short;
    Str what = obstacle(arena, &surface);
    if (what.size)
        return (ImageFault){DIAG_WRONG_FORMAT,
                            str_format(arena, "%.*s, which Precast does not read", STR_ARG(what)).data, PLAINER};
    Image shape = {surface.header.width, surface.header.height, .depth = depth_of(&surface.layout)};
    ImageFault misfit = image_size_fault(arena, &shape);
    if (misfit.predicate)
        return misfit;
    size_t size = surface.layout.storage == STORED_BLOCKS
                      ? block_size(surface.layout.kind) * ((shape.width + 3) / 4) * ((shape.height + 3) / 4)
                      : (size_t)surface.layout.pixel_size * shape.width * shape.height;
    if (surface.pixels.size < size)
        return cut_short;
    *image = image_create(arena, shape.width, shape.height, shape.depth);
    read_pixels(arena, &surface, image);
    return (ImageFault){0};
}
