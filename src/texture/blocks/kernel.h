// All the encoders, for whichever lanes have been included before this.
#pragma once

#include "runtime/texture_format.h"
#include "texture/blocks/bc1_search.h"
#include "texture/blocks/bc4_search.h"
#include "texture/blocks/bc7_search.h"

static void load_batch(const BlockPixels *blocks, Batch *batch) {
    float values[4][PIXELS][LANE_COUNT];
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        const BlockPixels *block = &blocks[MIN(lane, batch->count - 1)];
        for (int i = 0; i < PIXELS; i++)
            for (int c = 0; c < 4; c++)
                values[c][i][lane] = block->values[i][c];
    }
    memcpy(batch->channels, values, sizeof values);
}

static void encode_batch(const Batch *batch, uint8_t *bytes) {
    switch (batch->setup->format) {
    case PC_TEXTURE_BC1: encode_colours(batch, bytes); break;
    case PC_TEXTURE_BC3:
        encode_values(batch, 3, bytes);
        encode_colours(batch, bytes + 8);
        break;
    case PC_TEXTURE_BC4: encode_values(batch, 0, bytes); break;
    case PC_TEXTURE_BC5:
        encode_values(batch, 0, bytes);
        encode_values(batch, 1, bytes + 8);
        break;
    default: encode_bc7(batch, bytes);
    }
}

static void encode_blocks(const BlockSetup *setup, const BlockPixels *blocks, size_t count, uint8_t *bytes) {
    Batch batch = {.setup = setup, .stride = pcf_texture_layout_of(setup->format)->block_size};
    for (int i = 0; i < PIXELS; i++)
        batch.ones[i] = all(1);
    for (size_t done = 0; done < count; done += batch.count) {
        batch.count = MIN(count - done, LANE_COUNT);
        load_batch(blocks + done, &batch);
        encode_batch(&batch, bytes + done * batch.stride);
    }
}
