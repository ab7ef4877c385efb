#include "texture/block_codec.h"

enum { BLOCKS_AT_ONCE = 64, BLOCKS_IN_A_TASK = 32 * BLOCKS_AT_ONCE };

typedef struct Encoding {
    BlockEncoder *encode;
    const BlockSetup *setup;
    const Image *image;
    uint8_t *bytes;
    size_t across;
    size_t count;
} Encoding;

BlockKind block_kind_of(pc_texture_format format) {
    static const BlockKind kinds[] = {[PC_TEXTURE_BC1] = BLOCK_BC1,
                                      [PC_TEXTURE_BC3] = BLOCK_BC3,
                                      [PC_TEXTURE_BC4] = BLOCK_BC4,
                                      [PC_TEXTURE_BC5] = BLOCK_BC5,
                                      [PC_TEXTURE_BC7] = BLOCK_BC7};
    return kinds[format];
}

static void gather_block(const Image *image, size_t left, size_t top, BlockPixels *block) {
    for (size_t y = 0; y < 4; y++) {
        const uint8_t *row = image_row(image, MIN(top + y, image->height - 1));
        for (size_t x = 0; x < 4; x++)
            memcpy(block->values[4 * y + x], row + 4 * MIN(left + x, image->width - 1), 4);
    }
}

static void encode_task(void *user, size_t task) {
    const Encoding *encoding = user;
    size_t size = block_size(block_kind_of(encoding->setup->format));
    size_t end = MIN((task + 1) * BLOCKS_IN_A_TASK, encoding->count);
    BlockPixels blocks[BLOCKS_AT_ONCE];
    for (size_t first = task * BLOCKS_IN_A_TASK; first < end; first += BLOCKS_AT_ONCE) {
        size_t count = MIN(end - first, BLOCKS_AT_ONCE);
        for (size_t i = first; i < first + count; i++)
            gather_block(encoding->image, i % encoding->across * 4, i / encoding->across * 4, &blocks[i - first]);
        encoding->encode(encoding->setup, blocks, count, encoding->bytes + first * size);
    }
}

void blocks_encode_image(Crew *crew, BlockEncoder *encode, const BlockSetup *setup, const Image *image,
                         uint8_t *bytes) {
    size_t across = (image->width + 3) / 4;
    Encoding encoding = {encode, setup, image, bytes, across, across * ((image->height + 3) / 4)};
    crew_share(crew, (encoding.count + BLOCKS_IN_A_TASK - 1) / BLOCKS_IN_A_TASK, encode_task, &encoding);
}

void blocks_decode_image(BlockKind kind, const uint8_t *bytes, const Image *image) {
    BlockPixels block;
    for (size_t top = 0; top < image->height; top += 4) {
        for (size_t left = 0; left < image->width; left += 4, bytes += block_size(kind)) {
            block_decode(kind, bytes, &block);
            for (size_t y = top; y < MIN(top + 4, image->height); y++)
                memcpy((uint8_t *)image_row(image, y) + 4 * left, block.values[4 * (y - top)],
                       4 * MIN(image->width - left, 4));
        }
    }
}
