// The block encoders give the same bytes on every path, whatever lies beside a block, and keep what must be exact.
#include "unit.h"

#include "texture/block_codec.h"

enum { COUNT = 203, KINDS = 7 };

static const pc_texture_format formats[] = {PC_TEXTURE_BC1, PC_TEXTURE_BC3, PC_TEXTURE_BC4, PC_TEXTURE_BC5,
                                            PC_TEXTURE_BC7};

static uint32_t next(uint32_t *state) {
    *state = *state * 1664525 + 1013904223;
    return *state >> 24;
}

// Noise, flat colours, ramps, faint noise, extremes and patches; half of them opaque.
static void fill_block(uint32_t *state, BlockPixels *block) {
    uint32_t kind = next(state) % KINDS;
    bool is_opaque = next(state) % 2;
    for (uint32_t c = 0; c < 4; c++) {
        uint32_t base = next(state);
        uint32_t other = next(state);
        for (uint32_t i = 0; i < 16; i++) {
            uint32_t noise = next(state);
            uint32_t values[KINDS] = {noise,
                                      base,
                                      (base * i + other * (15 - i)) / 15,
                                      base / 2 + noise % 4,
                                      noise % 2 * 255,
                                      (i % 4 < 2 ? base : other) / 2 + noise % 16,
                                      noise % 3 ? base / 2 + i : noise % 2 * 255};
            block->values[i][c] = (uint8_t)(c == 3 && is_opaque ? 255 : values[kind]);
        }
    }
}

static void fill_blocks(BlockPixels *blocks) {
    uint32_t state = 1;
    for (size_t i = 0; i < COUNT; i++)
        fill_block(&state, &blocks[i]);
}

static void every_path_gives_the_same_bytes(void **state) {
    (void)state;
    BlockPixels blocks[COUNT];
    uint8_t expected[16 * COUNT];
    uint8_t bytes[16 * COUNT];
    fill_blocks(blocks);
    for (size_t i = 0; i < COUNT_OF(formats) * (EFFORT_BEST + 1); i++) {
        BlockSetup setup = {formats[i % COUNT_OF(formats)], (Effort)(i / COUNT_OF(formats)), 128};
        size_t size = block_size(block_kind_of(setup.format));
        for (size_t k = 0; k < COUNT; k++)
            block_fastest_encoder()(&setup, &blocks[k], 1, expected + k * size);
        for (BlockPath path = 0; path < BLOCK_PATH_COUNT && block_encoder(path); path++) {
            block_encoder(path)(&setup, blocks, COUNT, bytes);
            assert_memory_equal(bytes, expected, size * COUNT);
        }
    }
}

static BlockPixels round_trip(pc_texture_format format, Effort effort, const BlockPixels *block) {
    uint8_t bytes[16];
    BlockPixels decoded;
    block_fastest_encoder()(&(BlockSetup){format, effort, 100}, block, 1, bytes);
    block_decode(block_kind_of(format), bytes, &decoded);
    return decoded;
}

static void opaque_blocks_stay_opaque_and_cut_outs_keep_their_shape(void **state) {
    (void)state;
    BlockPixels blocks[COUNT];
    fill_blocks(blocks);
    for (size_t i = 0; i < COUNT; i++) {
        Effort effort = (Effort)(i % (EFFORT_BEST + 1));
        BlockPixels bc1 = round_trip(PC_TEXTURE_BC1, effort, &blocks[i]);
        BlockPixels bc3 = round_trip(PC_TEXTURE_BC3, effort, &blocks[i]);
        BlockPixels bc7 = round_trip(PC_TEXTURE_BC7, effort, &blocks[i]);
        bool is_opaque = image_channel_is(&(Image){4, 4, IMAGE_8, &blocks[i]}, 3, true);
        for (size_t k = 0; k < 16; k++) {
            assert_int_equal(bc1.values[k][3], blocks[i].values[k][3] < 100 ? 0 : 255);
            assert_true(!is_opaque || (bc3.values[k][3] == 255 && bc7.values[k][3] == 255));
        }
    }
}

static void flat_colours_are_exact_or_nearly(void **state) {
    (void)state;
    for (int value = 0; value < 256 * (EFFORT_BEST + 1); value++) {
        Effort effort = (Effort)(value / 256);
        BlockPixels block;
        for (size_t i = 0; i < 16; i++)
            memcpy(block.values[i], (uint8_t[]){(uint8_t)value, (uint8_t)(value * 7), (uint8_t)~value, 255}, 4);
        assert_memory_equal(round_trip(PC_TEXTURE_BC7, effort, &block).values, block.values, sizeof block);
        assert_memory_equal(round_trip(PC_TEXTURE_BC5, effort, &block).values[5], block.values[5], 2);
        BlockPixels bc1 = round_trip(PC_TEXTURE_BC1, effort, &block);
        for (size_t c = 0; c < 3; c++)
            assert_in_range(bc1.values[5][c] - block.values[5][c] + 1, 0, 2);
    }
}

static void every_half_comes_back_from_its_float(void **state) {
    (void)state;
    for (uint16_t half = 1; half < 0x7c00; half++) {
        assert_int_equal(half_from_float(half_to_float(half)), half);
        assert_int_equal(half_from_float(-half_to_float(half) * 1.0002F), half | 0x8000);
    }
    assert_int_equal(half_from_float(1), 0x3c00);
    assert_int_equal(half_from_float(1e30F), 0x7bff);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_same_bytes),
        cmocka_unit_test(opaque_blocks_stay_opaque_and_cut_outs_keep_their_shape),
        cmocka_unit_test(flat_colours_are_exact_or_nearly),
        cmocka_unit_test(every_half_comes_back_from_its_float),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
