// Decodes one image with stb_image. That trusts its input, so it gets a process of its own, and a budget of memory.
#include "os/process.h"
#include "texture/decoder_talk.h"
#include "texture/image.h"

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
static uint64_t budget = (uint64_t)4 * IMAGE_MAX_BYTES;

// New memory is cleared, so that pixels which a file leaves out are the same every time.
static void *budget_resize(void *memory, size_t size) {
    Allocation *old = memory ? (Allocation *)memory - 1 : NULL;
    size_t old_size = old ? old->size : 0;
    Allocation *fresh = size && size <= budget ? calloc(1, sizeof *fresh + size) : NULL;
    if (size && !fresh)
        return NULL;
    if (fresh)
        fresh->size = size;
    if (fresh && old)
        memcpy(fresh + 1, memory, MIN(size, old_size));
    free(old);
    budget = budget + old_size - size;
    return fresh ? fresh + 1 : NULL;
}

typedef struct Input {
    Channel *channel;
    Str rest;
    const char *lookahead; // The buffer that stb_image fills as far as it can. All other reads must be met whole.
} Input;

static bool send_reply(Channel *channel, const DecoderReply *reply) {
    return os_channel_send(channel, (Str){(const char *)reply, sizeof *reply});
}

static _Noreturn void fail(Channel *channel, const char *reason) {
    DecoderReply reply = {0};
    snprintf(reply.failure, sizeof reply.failure, "%s", reason && reason[0] ? reason : "Its content makes no sense");
    send_reply(channel, &reply);
    _Exit(1);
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
        fail(input->channel, "The file ends too early");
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

static void *load(Channel *channel, Str file, ImageDepth depth, int *width, int *height) {
    static const stbi_io_callbacks calls = {read_input, skip_input, is_at_end};
    Input input = {channel, .rest = file};
    int channels;
    if (depth == IMAGE_FLOAT)
        return stbi_loadf_from_callbacks(&calls, &input, width, height, &channels, 4);
    if (depth == IMAGE_16)
        return stbi_load_16_from_callbacks(&calls, &input, width, height, &channels, 4);
    return stbi_load_from_callbacks(&calls, &input, width, height, &channels, 4);
}

int main(void) {
    Channel channel = {CHILD_CHANNEL, -1, 0};
    uint64_t size = 0;
    receive(&channel, &size, sizeof size);
    stbi_uc *bytes = size <= INT32_MAX ? budget_resize(NULL, size) : NULL;
    if (!bytes)
        fail(&channel, "Out of memory");
    receive(&channel, bytes, size);
    int width = 0;
    int height = 0;
    int channels;
    ImageDepth depth = stbi_is_hdr_from_memory(bytes, (int)size)      ? IMAGE_FLOAT
                       : stbi_is_16_bit_from_memory(bytes, (int)size) ? IMAGE_16
                                                                      : IMAGE_8;
    // If the header is bad, only loading says why.
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels))
        width = height = 1;
    char leave;
    send_reply(&channel, &(DecoderReply){(uint32_t)width, (uint32_t)llabs(height), .depth = depth});
    receive(&channel, &leave, 1);
    stbi_convert_iphone_png_to_rgb(1);
    stbi_set_unpremultiply_on_load(1);
    void *pixels = load(&channel, (Str){(const char *)bytes, size}, depth, &width, &height);
    if (!pixels)
        fail(&channel, stbi_failure_reason());
    Image image = {(uint32_t)width, (uint32_t)height, depth, pixels};
    send_reply(&channel, &(DecoderReply){image.width, image.height, .depth = depth});
    _Exit(!os_channel_send(&channel, (Str){pixels, image_size(&image)}));
}
