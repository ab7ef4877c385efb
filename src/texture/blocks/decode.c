// Where the formats leave rounding to the GPU, this rounds to the nearest.
#include "texture/blocks/bc7.h"

static uint8_t between(int first, int second, int step, int last_step) {
    return (uint8_t)(((last_step - step) * first + step * second + last_step / 2) / last_step);
}

static void decode_colours(const uint8_t *bytes, bool may_have_three, BlockPixels *block) {
    static const int shifts[] = {11, 5, 0};
    static const int widths[] = {5, 6, 5};
    int ends[] = {bytes[0] | bytes[1] << 8, bytes[2] | bytes[3] << 8};
    bool has_three = may_have_three && ends[0] <= ends[1];
    uint8_t palette[4][4] = {[0][3] = UINT8_MAX, [1][3] = UINT8_MAX, [2][3] = UINT8_MAX};
    palette[3][3] = has_three ? 0 : UINT8_MAX;
    for (int c = 0; c < 3; c++) {
        for (int end = 0; end < 2; end++) {
            uint8_t top = (uint8_t)(ends[end] >> shifts[c] << (8 - widths[c]));
            palette[end][c] = (uint8_t)(top | top >> widths[c]);
        }
        palette[2][c] = between(palette[0][c], palette[1][c], 1, has_three ? 2 : 3);
        palette[3][c] = has_three ? 0 : between(palette[0][c], palette[1][c], 2, 3);
    }
    for (int i = 0; i < 16; i++)
        memcpy(block->values[i], palette[bytes[4 + i / 4] >> i % 4 * 2 & 3], 4);
}

static void decode_values(const uint8_t *bytes, int channel, BlockPixels *block) {
    uint8_t palette[8] = {bytes[0], bytes[1], [7] = UINT8_MAX};
    int last_step = bytes[0] > bytes[1] ? 7 : 5;
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    for (int step = 1; step < last_step; step++)
        palette[step + 1] = between(bytes[0], bytes[1], step, last_step);
    for (int i = 0; i < 16; i++)
        block->values[i][channel] = palette[word >> (16 + 3 * i) & 7];
}

void block_decode(BlockKind kind, const uint8_t *bytes, BlockPixels *block) {
    if (kind == BLOCK_BC7) {
        bc7_decode(bytes, block);
    } else if (kind == BLOCK_BC4 || kind == BLOCK_BC5) {
        for (int i = 0; i < 16; i++)
            memcpy(block->values[i], (const uint8_t[]){0, 0, 0, UINT8_MAX}, 4);
        for (int channel = 0; channel <= (kind == BLOCK_BC5); channel++)
            decode_values(bytes + 8 * channel, channel, block);
    } else {
        decode_colours(kind == BLOCK_BC1 ? bytes : bytes + 8, kind == BLOCK_BC1, block);
        if (kind == BLOCK_BC3)
            decode_values(bytes, 3, block);
        for (int i = 0; kind == BLOCK_BC2 && i < 16; i++)
            block->values[i][3] = (uint8_t)((bytes[i / 2] >> i % 2 * 4 & 15) * 17);
    }
}
