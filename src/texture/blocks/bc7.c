// One walk over a block's fields both writes and reads them.
#include "texture/blocks/bc7.h"

const Bc7Mode BC7_MODES[BC7_MODE_COUNT] = {
    {3, 4, 0, 0, 4, 0, 2, {3, 0}}, {2, 6, 0, 0, 6, 0, 1, {3, 0}}, {3, 6, 0, 0, 5, 0, 0, {2, 0}},
    {2, 6, 0, 0, 7, 0, 2, {2, 0}}, {1, 0, 2, 1, 5, 6, 0, {2, 3}}, {1, 0, 2, 0, 7, 8, 0, {2, 2}},
    {1, 0, 0, 0, 7, 7, 2, {4, 0}}, {2, 6, 0, 0, 5, 5, 2, {2, 0}},
};

typedef struct Bits {
    uint64_t words[2];
    int at;
    bool is_reading;
} Bits;

// Returns the value that is there afterwards.
static inline int transfer(Bits *bits, int value, int count) {
    int shift = bits->at % 64;
    uint64_t *word = &bits->words[bits->at / 64 % 2];
    bool straddles = shift + count > 64;
    bits->at += count;
    if (bits->is_reading)
        return (int)((*word >> shift | (straddles ? bits->words[1] << (64 - shift) : 0)) & ((1U << count) - 1));
    *word |= (uint64_t)value << shift;
    bits->words[1] |= straddles ? (uint64_t)value >> (64 - shift) : 0;
    return value;
}

// Fills the top bits of each end, and leaves the rest as they are.
static inline void transfer_ends(Bits *bits, const Bc7Mode *mode, Bc7Block *block) {
    int channel_count = mode->alpha ? 4 : 3;
    for (int c = 0; c < channel_count; c++) {
        int count = c < 3 ? mode->colour : mode->alpha;
        for (int i = 0; i < 2 * mode->subset_count; i++) {
            uint8_t *end = &block->ends[i / 2][i % 2][c];
            *end |= (uint8_t)(transfer(bits, *end >> (8 - count), count) << (8 - count));
        }
    }
    int place = 7 - mode->colour;
    int low_bit = 0;
    for (int i = 0; mode->low_bits && i < 2 * mode->subset_count; i++) {
        uint8_t *end = block->ends[i / 2][i % 2];
        if (i % 2 < mode->low_bits)
            low_bit = transfer(bits, end[0] >> place & 1, 1);
        for (int c = 0; c < channel_count; c++)
            end[c] |= (uint8_t)(low_bit << place);
    }
}

static inline void transfer_block(Bits *bits, Bc7Block *block) {
    const Bc7Mode *mode = &BC7_MODES[block->mode];
    transfer(bits, 1 << block->mode, block->mode + 1);
    block->partition = transfer(bits, block->partition, mode->partition);
    block->rotation = transfer(bits, block->rotation, mode->rotation);
    block->selection = transfer(bits, block->selection, mode->selection);
    transfer_ends(bits, mode, block);
    const uint8_t *anchors = bc7_partition(mode->subset_count, block->partition)->anchors;
    unsigned anchored = 1U | 1U << anchors[1] | 1U << anchors[2];
    for (int set = 0; set < 2 && mode->steps[set]; set++) {
        uint8_t *steps = block->steps[set ^ block->selection];
        for (int i = 0; i < 16; i++)
            steps[i] = (uint8_t)transfer(bits, steps[i], mode->steps[set] - (int)(anchored >> i & 1));
    }
}

static void turn_round(Bc7Block *block, int set, int subset) {
    const Bc7Mode *mode = &BC7_MODES[block->mode];
    const Bc7Partition *partition = bc7_partition(mode->subset_count, block->partition);
    int last = (1 << mode->steps[set ^ block->selection]) - 1;
    if (block->steps[set][partition->anchors[subset]] <= last / 2)
        return;
    for (int i = 0; i < 16; i++)
        block->steps[set][i] ^= (uint8_t)(partition->subsets[subset] >> i & 1 ? last : 0);
    for (int c = set ? 3 : 0; c < (set || !mode->steps[1] ? 4 : 3); c++) {
        uint8_t first = block->ends[subset][0][c];
        block->ends[subset][0][c] = block->ends[subset][1][c];
        block->ends[subset][1][c] = first;
    }
}

void bc7_pack(Bc7Block *block, uint8_t *bytes) {
    const Bc7Mode *mode = &BC7_MODES[block->mode];
    Bits bits = {0};
    for (int subset = 0; subset < mode->subset_count; subset++)
        turn_round(block, 0, subset);
    if (mode->steps[1])
        turn_round(block, 1, 0);
    transfer_block(&bits, block);
    memcpy(bytes, bits.words, sizeof bits.words);
}

static uint8_t decode_channel(const Bc7Block *block, int subset, int pixel, int channel) {
    const Bc7Mode *mode = &BC7_MODES[block->mode];
    if (channel == 3 && !mode->alpha)
        return UINT8_MAX;
    int width = (channel < 3 ? mode->colour : mode->alpha) + (mode->low_bits > 0);
    int set = channel == 3 && mode->steps[1];
    int last = (1 << mode->steps[set ^ block->selection]) - 1;
    int weight = (block->steps[set][pixel] * 64 + last / 2) / last;
    int first = block->ends[subset][0][channel];
    int second = block->ends[subset][1][channel];
    return (uint8_t)(((64 - weight) * (first | first >> width) + weight * (second | second >> width) + 32) >> 6);
}

void bc7_decode(const uint8_t *bytes, BlockPixels *pixels) {
    Bits bits = {.is_reading = true};
    Bc7Block block = {0};
    *pixels = (BlockPixels){0};
    if (!bytes[0]) // A mode that is reserved.
        return;
    while (!(bytes[0] >> block.mode & 1))
        block.mode++;
    memcpy(bits.words, bytes, sizeof bits.words);
    transfer_block(&bits, &block);
    const uint16_t *subsets = bc7_partition(BC7_MODES[block.mode].subset_count, block.partition)->subsets;
    for (int i = 0; i < 16; i++) {
        int subset = (subsets[1] >> i & 1) + 2 * (subsets[2] >> i & 1);
        for (int c = 0; c < 4; c++) {
            int place = block.rotation && c == 3 ? block.rotation - 1 : c == block.rotation - 1 ? 3 : c;
            pixels->values[i][place] = decode_channel(&block, subset, i, c);
        }
    }
}
