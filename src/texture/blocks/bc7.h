// BC7's eight modes and their bits, as the Khronos Data Format Specification gives them under "BPTC".
#pragma once

#include "texture/blocks/blocks.h"

enum { BC7_MODE_COUNT = 8, BC7_PARTITIONS = 64 };

// All but the first are numbers of bits.
typedef struct Bc7Mode {
    int subset_count;
    int partition;
    int rotation;
    int selection;
    int colour;
    int alpha;
    int low_bits; // For each subset: one for each end, one for both, or none.
    int steps[2]; // The second is zero unless alpha has steps of its own.
} Bc7Mode;

extern const Bc7Mode BC7_MODES[BC7_MODE_COUNT];

typedef struct Bc7Partition {
    uint16_t subsets[3]; // A bit for each pixel.
    uint8_t anchors[3];  // In each subset, the pixel whose step is stored without its top bit.
} Bc7Partition;

const Bc7Partition *bc7_partition(int subset_count, int index);

typedef struct Bc7Block {
    int mode;
    int partition;
    int rotation;          // If not zero, alpha has traded places with the channel before this one.
    int selection;         // If set, colour has the second number of bits for its steps, and alpha the first.
    uint8_t ends[3][2][4]; // As they decode.
    uint8_t steps[2][16];  // Colour's, then alpha's.
} Bc7Block;

// It may turn lines round, so that the anchors' steps fit.
void bc7_pack(Bc7Block *block, uint8_t *bytes);
void bc7_decode(const uint8_t *bytes, BlockPixels *pixels);
