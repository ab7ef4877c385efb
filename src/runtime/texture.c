// Checks a cooked texture, and gives its view.
#include "runtime/opening.h"
#include "runtime/texture_format.h"

#include <string.h>

const pcf_texture_layout *pcf_texture_layout_of(pc_texture_format format) {
    static const pcf_texture_layout layouts[PCF_TEXTURE_FORMAT_COUNT] = {
        [PC_TEXTURE_RGBA8] = {{37, 43}, 1, 4},       [PC_TEXTURE_R8] = {{9, 0}, 1, 1},
        [PC_TEXTURE_RG8] = {{16, 0}, 1, 2},          [PC_TEXTURE_R16] = {{70, 0}, 1, 2},
        [PC_TEXTURE_RGBA16F] = {{97, 0}, 1, 8},      [PC_TEXTURE_BC1] = {{133, 134}, 4, 8},
        [PC_TEXTURE_BC3] = {{137, 138}, 4, 16},      [PC_TEXTURE_BC4] = {{139, 0}, 4, 8},
        [PC_TEXTURE_BC5] = {{141, 0}, 4, 16},        [PC_TEXTURE_BC7] = {{145, 146}, 4, 16},
        [PC_TEXTURE_ASTC_4X4] = {{157, 158}, 4, 16}, [PC_TEXTURE_ASTC_6X6] = {{165, 166}, 6, 16},
        [PC_TEXTURE_ASTC_8X8] = {{171, 172}, 8, 16},
    };
    return &layouts[format];
}

pc_texture_level pcf_texture_level(pc_texture_format format, uint32_t width, uint32_t height, uint32_t index) {
    const pcf_texture_layout *layout = pcf_texture_layout_of(format);
    pc_texture_level level = {width >> index ? width >> index : 1, .height = height >> index ? height >> index : 1};
    level.row_size = (level.width + layout->block_side - 1) / layout->block_side * layout->block_size;
    level.size = (level.height + layout->block_side - 1) / layout->block_side * level.row_size;
    return level;
}

static bool find_format(pc_texture_view *texture) {
    for (uint32_t i = 0; i < PCF_TEXTURE_FORMAT_COUNT && texture->vk_format; i++) {
        const pcf_texture_layout *layout = pcf_texture_layout_of((pc_texture_format)i);
        texture->format = (pc_texture_format)i;
        texture->is_srgb = texture->vk_format == layout->vk_formats[1];
        texture->block_width = texture->block_height = layout->block_side;
        if (texture->is_srgb || texture->vk_format == layout->vk_formats[0])
            return true;
    }
    return false;
}

static bool fits_in_file(pcf_span span, size_t size) {
    return (uint64_t)span.offset + span.count <= size;
}

static bool header_is_sound(const pcf_ktx_header *header, size_t size) {
    uint32_t longest = header->width > header->height ? header->width : header->height;
    return memcmp(header->magic, PCF_KTX_MAGIC, sizeof header->magic) == 0 && header->width && header->height &&
           longest <= PCF_TEXTURE_MAX_SIDE && !header->depth && !header->layer_count && header->face_count == 1 &&
           !header->supercompression && header->level_count && header->level_count <= PCF_TEXTURE_MAX_LEVELS &&
           longest >> (header->level_count - 1) && fits_in_file(header->descriptor, size) &&
           fits_in_file(header->keys, size) && !header->global_data[0] && !header->global_data[1] &&
           sizeof *header + header->level_count * sizeof(pcf_ktx_level) <= size;
}

static bool open_levels(const pc_texture_view *texture, const pcf_ktx_level *stored, pc_texture_level *levels) {
    uint32_t block_size = pcf_texture_layout_of(texture->format)->block_size;
    for (uint32_t i = 0; i < texture->level_count; i++) {
        levels[i] = pcf_texture_level(texture->format, texture->width, texture->height, i);
        if (stored[i].size != levels[i].size || stored[i].uncompressed_size != levels[i].size ||
            stored[i].offset > texture->ktx2_size || stored[i].size > texture->ktx2_size - stored[i].offset ||
            stored[i].offset % block_size || stored[i].offset % 4)
            return false;
        levels[i].bytes = (const char *)texture->ktx2 + stored[i].offset;
    }
    return true;
}

pc_status pci_open_texture(pci_opening *opening) {
    const pcf_texture *body = PCI_CLAIM_BODY(opening, pcf_texture);
    const pcf_ktx_header *header =
        body ? (const pcf_ktx_header *)pci_claim(opening, body->ktx2.offset, body->ktx2.count, 1, PCF_FILE_ALIGN)
             : NULL;
    if (!header || body->usage > PC_TEXTURE_NORMAL || body->ktx2.count < sizeof *header ||
        !header_is_sound(header, body->ktx2.count))
        return pci_damaged(opening, "its KTX header");
    pc_status status =
        pci_allocate_tables(opening, sizeof(pc_texture_view) + header->level_count * sizeof(pc_texture_level));
    if (status != PC_OK)
        return status;
    pc_texture_view *texture = (pc_texture_view *)opening->load->tables;
    pc_texture_level *levels = (pc_texture_level *)(void *)(texture + 1);
    *texture = (pc_texture_view){.usage = (pc_texture_usage)body->usage,
                                 .has_alpha = body->has_alpha != 0,
                                 .vk_format = header->vk_format,
                                 .width = header->width,
                                 .height = header->height,
                                 .level_count = header->level_count,
                                 .levels = levels,
                                 .ktx2 = header,
                                 .ktx2_size = body->ktx2.count};
    bool sound =
        find_format(texture) && open_levels(texture, (const pcf_ktx_level *)(const void *)(header + 1), levels);
    return sound ? PC_OK : pci_damaged(opening, "its format or levels");
}

const pc_texture_view *pc_get_texture(const pc_context *context, pc_asset id) {
    return (const pc_texture_view *)pci_find_view(context, id, PCF_TEXTURE);
}
