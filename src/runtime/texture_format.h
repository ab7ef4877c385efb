// A cooked texture: a KTX 2.0 file, and the little that KTX does not say.
#ifndef PRECAST_RUNTIME_TEXTURE_FORMAT_H
#define PRECAST_RUNTIME_TEXTURE_FORMAT_H

#include <precast/texture.h>

#include "runtime/format.h"

#define PCF_KTX_MAGIC "\xABKTX 20\xBB\r\n\x1A\n"
#define PCF_TEXTURE_FORMAT_COUNT (PC_TEXTURE_ASTC_8X8 + 1)
#define PCF_TEXTURE_MAX_SIDE 16384
#define PCF_TEXTURE_MAX_LEVELS 15

typedef struct pcf_texture {
    uint32_t usage;
    uint32_t has_alpha;
    pcf_span ktx2; // Bytes.
} pcf_texture;

typedef struct pcf_ktx_header {
    char magic[12];
    uint32_t vk_format;
    uint32_t type_size;
    uint32_t width;
    uint32_t height;
    uint32_t depth;
    uint32_t layer_count;
    uint32_t face_count;
    uint32_t level_count;
    uint32_t supercompression;
    pcf_span descriptor; // Bytes, from the start of the KTX file like all its offsets.
    pcf_span keys;
    uint64_t global_data[2];
} pcf_ktx_header;

// They follow the header, the largest first. Their bytes lie in the opposite order.
typedef struct pcf_ktx_level {
    uint64_t offset;
    uint64_t size;
    uint64_t uncompressed_size;
} pcf_ktx_level;

typedef struct pcf_texture_layout {
    uint32_t vk_formats[2]; // Linear, then sRGB. Zero if there is none.
    uint32_t block_side;
    uint32_t block_size;
} pcf_texture_layout;

const pcf_texture_layout *pcf_texture_layout_of(pc_texture_format format);

// All but its bytes.
pc_texture_level pcf_texture_level(pc_texture_format format, uint32_t width, uint32_t height, uint32_t index);

#endif
