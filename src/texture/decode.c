#include "texture/decode.h"

#include "base/path.h"
#include "os/files.h"
#include "os/process.h"
#include "os/program.h"
#include "texture/decoder_talk.h"
#include "texture/fault.h"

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

static bool refuse(const Bench *bench, const ImageSource *source, ImageFault fault) {
    Str subject =
        source->name.size ? str_format(bench->arena, "the image \"%.*s\"", STR_ARG(source->name)) : STR("this image");
    diag_report(bench->diags, fault.code, place_of_file(source->file), "%.*s %s", STR_ARG(subject), fault.predicate);
    diag_note(bench->diags, "fix: %s", fault.fix);
    return false;
}

bool image_fits(const Bench *bench, const ImageSource *source, const Image *image) {
    ImageFault fault = image_size_fault(bench->arena, image);
    return !fault.predicate || refuse(bench, source, fault);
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

static ImageFault png_fault(Arena *arena, Str bytes) {
    Str header = str_skip(bytes, PNG_SIGNATURE + 4);
    if (!png_checksums_hold(bytes))
        return image_damage("is a damaged PNG: a checksum is wrong");
    // The decoder would call one that is far too large damaged.
    if (header.size < 12 || !str_starts_with(header, "IHDR"))
        return (ImageFault){0};
    return image_size_fault(arena, &(Image){big_endian(header.data + 4), .height = big_endian(header.data + 8)});
}

typedef struct Decoding {
    Arena *arena;
    Channel channel;
    double seconds;
    Buffer printed;
    Reception reception;
} Decoding;

static bool receive(Decoding *decoding, void *bytes, size_t size) {
    decoding->reception = os_channel_receive(&decoding->channel, bytes, size, &decoding->seconds, &decoding->printed);
    return decoding->reception == RECEIVED;
}

// If sending fails, the decoder has ended, and receiving finds that out.
static ImageFault converse(Decoding *decoding, Str bytes, const char *format, Image *image) {
    DecoderRequest request = {.size = bytes.size};
    DecoderReply *reply = ARENA_NEW(decoding->arena, DecoderReply);
    memcpy(request.format, format, MIN(strlen(format), sizeof request.format - 1));
    os_channel_send(&decoding->channel, (Str){(const char *)&request, sizeof request});
    os_channel_send(&decoding->channel, bytes);
    if (!receive(decoding, reply, sizeof *reply))
        return (ImageFault){0};
    reply->predicate[sizeof reply->predicate - 1] = reply->fix[sizeof reply->fix - 1] = 0;
    if (reply->predicate[0])
        return (ImageFault){reply->code == DIAG_LIMIT || reply->code == DIAG_WRONG_FORMAT ? (DiagCode)reply->code
                                                                                          : DIAG_IMAGE_DAMAGED,
                            reply->predicate, reply->fix};
    *image = (Image){reply->width, reply->height, .depth = (ImageDepth)MIN(reply->depth, IMAGE_FLOAT)};
    ImageFault misfit = image_size_fault(decoding->arena, image);
    if (misfit.predicate)
        return misfit;
    *image = image_create(decoding->arena, image->width, image->height, image->depth);
    receive(decoding, image->pixels, image_size(image));
    return (ImageFault){0};
}

static Str start_decoder(Arena *arena, Channel *channel) {
    Str program = os_installed_path(arena, DECODER_PROGRAM);
    int error = os_child_start(arena, &(ChildSetup){{&program, 1, 1}, .folder = path_folder(program)}, channel);
    return error ? str_format(arena, "%.*s: %s", STR_ARG(program), os_error_text(error)) : (Str){0};
}

static ImageFault decode_in_child(Arena *arena, Str bytes, const char *format, Image *image) {
    Decoding decoding = {arena, .seconds = DECODER_SECONDS, .printed = {.arena = arena}};
    Str reason = start_decoder(arena, &decoding.channel);
    if (reason.size)
        return (ImageFault){
            DIAG_PART_MISSING,
            str_format(arena, "needs Precast's decoder, which cannot be run: %.*s", STR_ARG(reason)).data, DECODER_FIX};
    ImageFault fault = converse(&decoding, bytes, format, image);
    Str ending = os_child_stop(arena, &decoding.channel, decoding.reception == RECEIVE_CLOSED ? 1 : 0);
    if (decoding.reception == RECEIVE_TIMED_OUT)
        reason = str_format(arena, "was stopped after %d seconds", DECODER_SECONDS);
    else if (decoding.reception == RECEIVE_CLOSED)
        reason = str_format(arena, "ended with %.*s", STR_ARG(ending));
    else
        return fault;
    return image_damage(str_format(arena, "cannot be read as %s: the decoder %s", format, reason.data).data);
}

static ImageFault decode(Arena *arena, Str bytes, Image *image) {
    const Signature *signature = signature_of(bytes);
    if (!bytes.size)
        return image_damage("is empty");
    if (!signature)
        return (ImageFault){DIAG_WRONG_FORMAT, "is in no format that Precast knows", SAVE_AS};
    if (!signature->is_read)
        return (ImageFault){DIAG_WRONG_FORMAT,
                            str_format(arena, "is %s, which Precast does not read", signature->format).data, SAVE_AS};
    if (bytes.size > INT32_MAX)
        return (ImageFault){DIAG_LIMIT, "is past the limit of 2 GiB", "flatten it or scale it down"};
    ImageFault fault = strcmp(signature->format, "PNG") == 0 ? png_fault(arena, bytes) : (ImageFault){0};
    if (!fault.predicate)
        fault = decode_in_child(arena, bytes, signature->format, image);
    if (!fault.predicate && strcmp(signature->format, "TGA") == 0)
        heed_tga_descriptor(bytes, image);
    return fault;
}

bool image_decode(const Bench *bench, const ImageSource *source, Image *image) {
    if (diag_lfs_pointer(bench->diags, source->file, source->bytes))
        return false;
    *image = (Image){0};
    ImageFault fault = decode(bench->arena, source->bytes, image);
    return !fault.predicate || refuse(bench, source, fault);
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
