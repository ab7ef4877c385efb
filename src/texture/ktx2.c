#include "texture/ktx2.h"

// From the Khronos Data Format Specification 1.3.
enum { MODEL_RGBSDA = 1, MODEL_BC1A = 128, MODEL_BC3 = 130, MODEL_BC4, MODEL_BC5, MODEL_BC7 = 134, MODEL_ASTC = 162 };
enum { CHANNEL_BC1A_ALPHA = 1, CHANNEL_ALPHA = 15, SAMPLE_LINEAR = 0x10, SAMPLE_SIGNED = 0x40, SAMPLE_FLOAT = 0x80 };
enum { DESCRIPTOR_VERSION = 2, PRIMARIES_BT709 = 1, TRANSFER_LINEAR = 1, TRANSFER_SRGB = 2 };
enum { BLOCK_HEADER_SIZE = 24, SAMPLE_SIZE = 16 };

// The samples share a block's bits equally.
typedef struct Samples {
    uint8_t model;
    uint8_t count;
    uint8_t channels[4];
} Samples;

static Samples samples_of(pc_texture_format format) {
    switch (format) {
    case PC_TEXTURE_BC1: return (Samples){MODEL_BC1A, 1, {CHANNEL_BC1A_ALPHA}};
    case PC_TEXTURE_BC3: return (Samples){MODEL_BC3, 2, {CHANNEL_ALPHA, 0}};
    case PC_TEXTURE_BC4: return (Samples){MODEL_BC4, 1, {0}};
    case PC_TEXTURE_BC5: return (Samples){MODEL_BC5, 2, {0, 1}};
    case PC_TEXTURE_BC7: return (Samples){MODEL_BC7, 1, {0}};
    default:
        return TEXTURE_FORMATS[format].family == FAMILY_ASTC
                   ? (Samples){MODEL_ASTC, 1, {0}}
                   : (Samples){MODEL_RGBSDA, (uint8_t)TEXTURE_FORMATS[format].channel_count, {0, 1, 2, CHANNEL_ALPHA}};
    }
}

static void add_word(Buffer *out, uint32_t word) {
    buffer_add_bytes(out, &word, sizeof word);
}

static void add_sample(Buffer *out, const TexturePlan *plan, uint32_t first_bit, uint32_t bits, uint32_t channel) {
    static const uint32_t minus_one = 0xbf800000; // As floats.
    static const uint32_t one = 0x3f800000;
    bool is_float = TEXTURE_FORMATS[plan->format].depth == IMAGE_FLOAT;
    uint32_t qualifiers = is_float                                    ? SAMPLE_FLOAT | SAMPLE_SIGNED
                          : plan->is_srgb && channel == CHANNEL_ALPHA ? SAMPLE_LINEAR
                                                                      : 0;
    add_word(out, first_bit | (bits - 1) << 16 | (channel | qualifiers) << 24);
    add_word(out, 0);
    add_word(out, is_float ? minus_one : 0);
    add_word(out, is_float ? one : bits < 32 ? (1U << bits) - 1 : UINT32_MAX);
}

static void add_descriptor(Buffer *out, const TexturePlan *plan) {
    const pcf_texture_layout *layout = pcf_texture_layout_of(plan->format);
    Samples samples = samples_of(plan->format);
    uint32_t size = BLOCK_HEADER_SIZE + SAMPLE_SIZE * (uint32_t)samples.count;
    uint32_t transfer = plan->is_srgb ? TRANSFER_SRGB : TRANSFER_LINEAR;
    uint32_t primaries = plan->usage == PC_TEXTURE_COLOR ? PRIMARIES_BT709 : 0;
    add_word(out, size + 4);
    add_word(out, 0); // Khronos's basic kind.
    add_word(out, DESCRIPTOR_VERSION | size << 16);
    add_word(out, samples.model | primaries << 8 | transfer << 16);
    add_word(out, (layout->block_side - 1) * 0x101);
    add_word(out, layout->block_size);
    add_word(out, 0);
    uint32_t bits = 8 * layout->block_size / samples.count;
    for (uint32_t i = 0; i < samples.count; i++)
        add_sample(out, plan, i * bits, bits, samples.channels[i]);
}

static void add_key(Buffer *out, const char *key, const char *value) {
    add_word(out, (uint32_t)(strlen(key) + strlen(value) + 2));
    buffer_add_bytes(out, key, strlen(key) + 1);
    buffer_add_bytes(out, value, strlen(value) + 1);
    buffer_fill(out, 0, (0 - out->size) % 4);
}

size_t ktx2_begin(Buffer *out, const TexturePlan *plan, size_t offsets[PCF_TEXTURE_MAX_LEVELS]) {
    const pcf_texture_layout *layout = pcf_texture_layout_of(plan->format);
    const FormatTraits *format = &TEXTURE_FORMATS[plan->format];
    size_t start = out->size;
    pcf_ktx_header header = {.vk_format = layout->vk_formats[plan->is_srgb],
                             .type_size = format->family == FAMILY_RAW ? layout->block_size / format->channel_count : 1,
                             .width = plan->width,
                             .height = plan->height,
                             .face_count = 1,
                             .level_count = plan->level_count};
    memcpy(header.magic, PCF_KTX_MAGIC, sizeof header.magic);
    buffer_extend(out, sizeof header + plan->level_count * sizeof(pcf_ktx_level));
    header.descriptor.offset = (uint32_t)(out->size - start);
    add_descriptor(out, plan);
    header.keys.offset = (uint32_t)(out->size - start);
    header.descriptor.count = header.keys.offset - header.descriptor.offset;
    add_key(out, "KTXorientation", "rd");
    add_key(out, "KTXwriter", "Precast");
    size_t end = out->size - start;
    header.keys.count = (uint32_t)end - header.keys.offset;
    memcpy(out->data + start, &header, sizeof header);
    for (uint32_t i = plan->level_count; i-- > 0;) {
        uint32_t size = pcf_texture_level(plan->format, plan->width, plan->height, i).size;
        offsets[i] = end + (0 - end) % MAX(layout->block_size, 4);
        end = offsets[i] + size;
        memcpy(out->data + start + sizeof header + i * sizeof(pcf_ktx_level), &(pcf_ktx_level){offsets[i], size, size},
               sizeof(pcf_ktx_level));
    }
    return end;
}
