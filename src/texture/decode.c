#include "texture/decode.h"

#include "base/path.h"
#include "os/files.h"
#include "os/process.h"
#include "os/program.h"
#include "runtime/texture_format.h"
#include "texture/dds.h"
#include "texture/decoder_talk.h"
#include "texture/psd.h"

#include <libdeflate.h>

#define SAVE_AS "save it as PNG, JPEG, TGA, BMP, PSD, HDR or DDS"

enum { DECODER_SECONDS = 120, PNG_SIGNATURE = 8, PNG_CHUNK_FRAME = 12 };
enum { TGA_HEADER = 18, TGA_ALPHA_BITS = 0xf, TGA_FROM_THE_RIGHT = 0x10 };

typedef struct Signature {
    const char *format;
    size_t offset;
    const char *bytes;
    bool is_read;
} Signature;

static const Signature signatures[] = {
    {"PNG", 0, "\x89PNG", true},      {"JPEG", 0, "\xff\xd8\xff", true},
    {"BMP", 0, "BM", true},           {"PSD", 0, "8BPS", true},
    {"HDR", 0, "#?R", true},          {"DDS", 0, "DDS ", true},
    {"WebP", 8, "WEBP", false},       {"KTX2", 0, "\xabKTX 2", false},
    {"KTX", 0, "\xabKTX 1", false},   {"GIF", 0, "GIF8", false},
    {"TIFF", 0, "II*", false},        {"TIFF", 0, "MM", false},
    {"OpenEXR", 0, "v/1\x01", false}, {"AVIF or HEIF", 4, "ftyp", false},
};

bool image_has_extension(Str name) {
    static const char *const endings[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".psd", ".hdr", ".dds"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends_with_folded(name, endings[i]))
            return true;
    return false;
}

bool image_refuse(const Bench *bench, const ImageSource *source, DiagCode code, Str predicate, const char *fix) {
    Str subject =
        source->name.size ? str_format(bench->arena, "the image \"%.*s\"", STR_ARG(source->name)) : STR("this image");
    diag_report(bench->diags, code, place_of_file(source->file), "%.*s %.*s", STR_ARG(subject), STR_ARG(predicate));
    diag_note(bench->diags, "fix: %s", fix);
    return false;
}

bool image_fits(const Bench *bench, const ImageSource *source, const Image *image) {
    if (!image->width || !image->height)
        return image_refuse(bench, source, DIAG_IMAGE_DAMAGED, STR("has no pixels"), IMAGE_SAVE_AGAIN);
    bool is_too_long = MAX(image->width, image->height) > PCF_TEXTURE_MAX_SIDE;
    if (!is_too_long && image_size(image) <= IMAGE_MAX_BYTES)
        return true;
    return image_refuse(bench, source, DIAG_LIMIT,
                        str_format(bench->arena, "is %u x %u, past the limit of %s", image->width, image->height,
                                   is_too_long ? "16384 pixels a side" : "1 GiB of pixels"),
                        "scale it down, or split it");
}

// TGA has no signature, so this goes by the kinds of colour map and image, and the bits in a pixel.
static bool looks_like_tga(Str bytes) {
    const uint8_t *header = (const uint8_t *)bytes.data;
    return bytes.size >= TGA_HEADER && header[1] <= 1 && (header[2] & ~8) >= 1 && (header[2] & ~8) <= 3 &&
           (header[16] == 15 || (header[16] && header[16] <= 32 && header[16] % 8 == 0));
}

// stb_image overlooks both. Alpha that is not declared is kept unless it is all zero, since many programs forget to.
static void heed_tga_descriptor(Str bytes, const Image *image) {
    uint8_t descriptor = (uint8_t)bytes.data[TGA_HEADER - 1];
    bool is_opaque = !(descriptor & TGA_ALPHA_BITS) && image_channel_is(image, 3, false);
    for (size_t y = 0; y < image->height; y++) {
        uint32_t *row = image_row(image, y);
        for (size_t x = 0; is_opaque && x < image->width; x++)
            row[x] |= 0xff000000;
        for (size_t x = 0; descriptor & TGA_FROM_THE_RIGHT && x < image->width / 2; x++) {
            uint32_t left = row[x];
            row[x] = row[image->width - 1 - x];
            row[image->width - 1 - x] = left;
        }
    }
}

static const Signature *signature_of(Str bytes) {
    static const Signature tga = {"TGA", .is_read = true};
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (str_starts_with(str_skip(bytes, signatures[i].offset), signatures[i].bytes))
            return &signatures[i];
    return looks_like_tga(bytes) ? &tga : NULL;
}

const char *image_unread_format(Str bytes) {
    const Signature *signature = signature_of(bytes);
    return signature && !signature->is_read ? signature->format : NULL;
}

static uint32_t big_endian(const char *at) {
    const uint8_t *bytes = (const uint8_t *)at;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// stb_image reads no checksums, so damage could pass for a picture. Chunks in lower case do not affect the pixels.
static bool png_checksums_hold(Str bytes) {
    for (Str rest = str_skip(bytes, PNG_SIGNATURE); rest.size >= PNG_CHUNK_FRAME;) {
        size_t size = big_endian(rest.data);
        if (size > rest.size - PNG_CHUNK_FRAME || str_starts_with(str_skip(rest, 4), "IEND"))
            break;
        if (char_lower(rest.data[4]) != rest.data[4] &&
            libdeflate_crc32(0, rest.data + 4, size + 4) != big_endian(rest.data + 8 + size))
            return false;
        rest = str_skip(rest, size + PNG_CHUNK_FRAME);
    }
    return true;
}

static bool png_is_sound(const Bench *bench, const ImageSource *source) {
    Str header = str_skip(source->bytes, PNG_SIGNATURE + 4);
    if (!png_checksums_hold(source->bytes))
        return image_refuse(bench, source, DIAG_IMAGE_DAMAGED, STR("is a damaged PNG: a checksum is wrong"),
                            IMAGE_SAVE_AGAIN);
    // The decoder would call one that is far too large damaged.
    return header.size < 12 || !str_starts_with(header, "IHDR") ||
           image_fits(bench, source, &(Image){big_endian(header.data + 4), .height = big_endian(header.data + 8)});
}

typedef struct Decoding {
    const Bench *bench;
    const ImageSource *source;
    Channel channel;
    double seconds;
    Buffer printed;
    Reception reception;
    DecoderReply reply;
} Decoding;

static bool receive(Decoding *decoding, void *bytes, size_t size) {
    decoding->reception = os_channel_receive(&decoding->channel, bytes, size, &decoding->seconds, &decoding->printed);
    return decoding->reception == RECEIVED;
}

static bool receive_shape(Decoding *decoding, Image *image) {
    DecoderReply *reply = &decoding->reply;
    if (!receive(decoding, reply, sizeof *reply) || reply->failure[0])
        return false;
    *image = (Image){reply->width, reply->height, .depth = (ImageDepth)MIN(reply->depth, IMAGE_FLOAT)};
    return image_fits(decoding->bench, decoding->source, image);
}

// If sending fails, the decoder has ended, and receiving finds that out.
static bool converse(Decoding *decoding, Image *image) {
    uint64_t size = decoding->source->bytes.size;
    os_channel_send(&decoding->channel, (Str){(const char *)&size, sizeof size});
    os_channel_send(&decoding->channel, decoding->source->bytes);
    if (!receive_shape(decoding, image))
        return false;
    os_channel_send(&decoding->channel, STR("y"));
    if (!receive_shape(decoding, image))
        return false;
    *image = image_create(decoding->bench->arena, image->width, image->height, image->depth);
    return receive(decoding, image->pixels, image_size(image));
}

static Str start_decoder(Arena *arena, Channel *channel) {
    Str program = os_installed_path(arena, DECODER_PROGRAM);
    int error = os_child_start(arena, &(ChildSetup){{&program, 1, 1}, .folder = path_folder(program)}, channel);
    return error ? str_format(arena, "%.*s: %s", STR_ARG(program), os_error_text(error)) : (Str){0};
}

static bool decode_in_child(const Bench *bench, const ImageSource *source, const char *format, Image *image) {
    Arena *arena = bench->arena;
    Decoding decoding = {bench, source, .seconds = DECODER_SECONDS, .printed = {.arena = arena}};
    Str reason = start_decoder(arena, &decoding.channel);
    if (reason.size)
        return image_refuse(bench, source, DIAG_PART_MISSING,
                            str_format(arena, "needs Precast's decoder, which cannot be run: %.*s", STR_ARG(reason)),
                            DECODER_FIX);
    bool is_decoded = converse(&decoding, image);
    Str ending = os_child_stop(arena, &decoding.channel, decoding.reception == RECEIVE_CLOSED ? 1 : 0);
    char *failure = decoding.reply.failure;
    failure[sizeof decoding.reply.failure - 1] = 0;
    if (failure[0] && char_lower(failure[1]) == failure[1])
        failure[0] = char_lower(failure[0]);
    if (decoding.reception == RECEIVE_TIMED_OUT)
        reason = str_format(arena, "the decoder was stopped after %d seconds", DECODER_SECONDS);
    else if (decoding.reception == RECEIVE_CLOSED)
        reason = str_format(arena, "the decoder ended with %.*s", STR_ARG(ending));
    else if (!failure[0])
        return is_decoded;
    return image_refuse(bench, source, DIAG_IMAGE_DAMAGED,
                        str_format(arena, "cannot be read as %s: %s", format, reason.size ? reason.data : failure),
                        IMAGE_SAVE_AGAIN);
}

bool image_decode(const Bench *bench, const ImageSource *source, Image *image) {
    const Signature *signature = signature_of(source->bytes);
    if (diag_lfs_pointer(bench->diags, source->file, source->bytes))
        return false;
    if (!source->bytes.size)
        return image_refuse(bench, source, DIAG_IMAGE_DAMAGED, STR("is empty"), IMAGE_SAVE_AGAIN);
    if (!signature)
        return image_refuse(bench, source, DIAG_WRONG_FORMAT, STR("is in no format that Precast knows"), SAVE_AS);
    if (!signature->is_read)
        return image_refuse(bench, source, DIAG_WRONG_FORMAT,
                            str_format(bench->arena, "is %s, which Precast does not read", signature->format), SAVE_AS);
    if (source->bytes.size > INT32_MAX)
        return image_refuse(bench, source, DIAG_LIMIT, STR("is past the limit of 2 GiB"),
                            "flatten it or scale it down");
    if (strcmp(signature->format, "DDS") == 0)
        return dds_decode(bench, source, image);
    if (strcmp(signature->format, "PSD") == 0)
        return psd_decode(bench, source, image);
    if ((strcmp(signature->format, "PNG") == 0 && !png_is_sound(bench, source)) ||
        !decode_in_child(bench, source, signature->format, image))
        return false;
    if (strcmp(signature->format, "TGA") == 0)
        heed_tga_descriptor(source->bytes, image);
    return true;
}

bool image_decoder_works(Arena *arena, Str *detail) {
    static const char grey_pixel[TGA_HEADER + 1] = {[2] = 3, [12] = 1, [14] = 1, [16] = 8};
    Bench bench = {arena, .diags = diags_create(arena)};
    Image image;
    if (image_decode(&bench, &(ImageSource){.bytes = {grey_pixel, sizeof grey_pixel}}, &image))
        return true;
    Str message = bench.diags->list.items[0].message;
    str_cut(&message, ':');
    *detail = str_trim(message);
    return false;
}
