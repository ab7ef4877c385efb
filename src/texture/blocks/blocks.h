// The BC formats, a block of 4 x 4 pixels at a time.
#pragma once

#include "texture/recipe.h"

// RGBA, in rows from the top.
typedef struct BlockPixels {
    uint8_t values[16][4];
} BlockPixels;

typedef struct BlockSetup {
    pc_texture_format format;
    Effort effort;
    uint8_t least_opaque; // In BC1, a pixel with less alpha than this is transparent.
} BlockSetup;

// It appends each block's bytes to those of the one before.
typedef void BlockEncoder(const BlockSetup *setup, const BlockPixels *blocks, size_t count, uint8_t *bytes);

// The same encoders for each kind of processor, from the slowest. All give the same bytes.
typedef enum BlockPath { BLOCKS_PLAIN, BLOCKS_SSE2, BLOCKS_AVX2, BLOCK_PATH_COUNT } BlockPath;

// Null if this processor cannot take that path.
BlockEncoder *block_encoder(BlockPath path);
BlockEncoder *block_fastest_encoder(void);

// BC2 is only ever read, from DDS files.
typedef enum BlockKind { BLOCK_BC1, BLOCK_BC2, BLOCK_BC3, BLOCK_BC4, BLOCK_BC5, BLOCK_BC7 } BlockKind;

// Any bytes are valid. Missing channels are 0, and missing alpha 255.
void block_decode(BlockKind kind, const uint8_t *bytes, BlockPixels *block);

static inline size_t block_size(BlockKind kind) {
    return kind == BLOCK_BC1 || kind == BLOCK_BC4 ? 8 : 16;
}
