// Decodes one image, in a process of its own. stb_image trusts its input, so it also gets a budget of memory.
#include "os/process.h"
#include "texture/dds.h"
#include "texture/decoder_talk.h"
#include "texture/psd.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

static void *budget_resize(void *memory, size_t size);

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_MALLOC(size) budget_resize(NULL, size)
#define STBI_REALLOC(memory, size) budget_resize(memory, size)
#define STBI_FREE(memory) budget_resize(memory, 0)
#include <stb/stb_image.h>

typedef union Allocation {
    size_t size;
    max_align_t alignment;
} Allocation;

// stb_image gives its allocator no argument to keep this in.
static struct {
    uint64_t left;
    bool has_run_out;
} budget = {.left = (uint64_t)4 * IMAGE_MAX_BYTES};

static const ImageFault no_memory = {DIAG_LIMIT, "ran its decoder out of memory, of which the limit is 4 GiB",
                                     "scale it down, or save it again in another format"};

// New memory is cleared, so that pixels which a file leaves out are the same every time.
static void *budget_resize(void *memory, size_t size) {
    Allocation *old = memory ? (Allocation *)memory - 1 : NULL;
    size_t old_size = old ? old->size : 0;
    Allocation *fresh = size && size <= budget.left ? calloc(1, sizeof *fresh + size) : NULL;
    if (size && !fresh) {
        budget.has_run_out = true;
        return NULL;
    }
    if (fresh)
        fresh->size = size;
    if (fresh && old)
        memcpy(fresh + 1, memory, MIN(size, old_size));
    free(old);
    budget.left = budget.left + old_size - size;
    return fresh ? fresh + 1 : NULL;
}

typedef struct Decoder {
    Arena arena;
    Channel channel;
    DecoderRequest request;
} Decoder;

typedef struct Input {
    Decoder *decoder;
    Str rest;
    const char *lookahead; // The buffer that stb_image fills as far as it can. All other reads must be met whole.
} Input;

static _Noreturn void finish(Decoder *decoder, ImageFault fault, const Image *image) {
    DecoderReply reply = {image->width, image->height, image->depth, .code = fault.code};
    if (fault.predicate) {
        snprintf(reply.predicate, sizeof reply.predicate, "%s", fault.predicate);
        snprintf(reply.fix, sizeof reply.fix, "%s", fault.fix);
    }
    _Exit(!os_channel_send(&decoder->channel, (Str){(const char *)&reply, sizeof reply}) || fault.predicate ||
          !os_channel_send(&decoder->channel, (Str){image->pixels, image_size(image)}));
}

// stb_image starts its reasons with a capital.
static _Noreturn void fail(Decoder *decoder, const char *reason) {
    reason = reason && reason[0] ? reason : "its content makes no sense";
    Str predicate = str_format(&decoder->arena, "cannot be read as %s: %c%s", decoder->request.format,
                               char_lower(reason[1]) == reason[1] ? char_lower(reason[0]) : reason[0], reason + 1);
    finish(decoder, image_damage(predicate.data), &(Image){0});
}

static void receive(Channel *channel, void *bytes, size_t size) {
    double seconds = INFINITY;
    if (os_channel_receive(channel, bytes, size, &seconds, NULL) != RECEIVED)
        _Exit(1);
}

// Left to itself, stb_image reads zeroes past the end, and gives a picture that is partly black.
static int read_input(void *user, char *bytes, int wanted) {
    Input *input = user;
    Str part = str_prefix(input->rest, (size_t)wanted);
    input->lookahead = input->lookahead ? input->lookahead : bytes;
    if (part.size < (size_t)wanted && (!part.size || bytes != input->lookahead))
        fail(input->decoder, "the file ends too early");
    memcpy(bytes, str_chars(part), part.size);
    input->rest = str_skip(input->rest, part.size);
    return (int)part.size;
}

static void skip_input(void *user, int count) {
    ((Input *)user)->rest = str_skip(((Input *)user)->rest, (size_t)count);
}

static int is_at_end(void *user) {
    return ((const Input *)user)->rest.size == 0;
}

static void *load(Decoder *decoder, Str file, ImageDepth depth, int *width, int *height) {
    static const stbi_io_callbacks calls = {read_input, skip_input, is_at_end};
    Input input = {decoder, .rest = file};
    int channels;
    if (depth == IMAGE_FLOAT)
        return stbi_loadf_from_callbacks(&calls, &input, width, height, &channels, 4);
    if (depth == IMAGE_16)
        return stbi_load_16_from_callbacks(&calls, &input, width, height, &channels, 4);
    return stbi_load_from_callbacks(&calls, &input, width, height, &channels, 4);
}

static ImageFault stb_decode(Decoder *decoder, Str file, Image *image) {
    const stbi_uc *bytes = (const stbi_uc *)file.data;
    int width = 0;
    int height = 0;
    int channels;
    ImageDepth depth = stbi_is_hdr_from_memory(bytes, (int)file.size)      ? IMAGE_FLOAT
                       : stbi_is_16_bit_from_memory(bytes, (int)file.size) ? IMAGE_16
                                                                           : IMAGE_8;
    // If the header is bad, only loading says why.
    if (!stbi_info_from_memory(bytes, (int)file.size, &width, &height, &channels))
        width = height = 1;
    ImageFault misfit =
        image_size_fault(&decoder->arena, &(Image){(uint32_t)width, (uint32_t)llabs(height), .depth = depth});
    if (misfit.predicate)
        return misfit;
    stbi_convert_iphone_png_to_rgb(1);
    stbi_set_unpremultiply_on_load(1);
    void *pixels = load(decoder, file, depth, &width, &height);
    if (!pixels && budget.has_run_out)
        return no_memory;
    if (!pixels)
        fail(decoder, stbi_failure_reason());
    *image = (Image){(uint32_t)width, (uint32_t)height, depth, pixels};
    return (ImageFault){0};
}

int main(void) {
    Decoder decoder = {.channel = os_child_channel()};
    const DecoderRequest *request = &decoder.request;
    receive(&decoder.channel, &decoder.request, sizeof decoder.request);
    char *bytes = request->size <= INT32_MAX ? budget_resize(NULL, request->size) : NULL;
    if (!bytes)
        finish(&decoder, no_memory, &(Image){0});
    receive(&decoder.channel, bytes, request->size);
    Str file = {bytes, request->size};
    Image image = {0};
    ImageFault fault = strcmp(request->format, "DDS") == 0   ? dds_decode(&decoder.arena, file, &image)
                       : strcmp(request->format, "PSD") == 0 ? psd_decode(&decoder.arena, file, &image)
                                                             : stb_decode(&decoder, file, &image);
    finish(&decoder, fault, &image);
}
