// BC1's colour block, which BC3 has too: four steps, or three and transparency.
#pragma once

#include "texture/blocks/line.h"

// Colours that lie close together are hit more exactly by the inner steps of a longer line.
static const Guess FOUR_COLOUR_GUESSES[] = {{{0, 0}},         {{1, 2}},        {{0, 1}},        {{1, 0}},      {{1, 1}},
                                            {{-0.4F, -0.4F}}, {{0.3F, -0.3F}}, {{-0.3F, 0.3F}}, {{0.3F, 0.3F}}};
static const Guess THREE_COLOUR_GUESSES[] = {{{0, 0}}, {{1, 1}}, {{0, 1}}, {{1, 0}}, {{-0.4F, -0.4F}}};

static const Search COLOUR_SEARCHES[][2] = {
    [EFFORT_FAST] = {{FOUR_COLOUR_GUESSES, 2, 2, 1}, {THREE_COLOUR_GUESSES, 1, 1, 1}},
    [EFFORT_NORMAL] = {{FOUR_COLOUR_GUESSES, 6, 2, 1}, {THREE_COLOUR_GUESSES, 2, 2, 1}},
    [EFFORT_BEST] = {{FOUR_COLOUR_GUESSES, 9, 4, 2}, {THREE_COLOUR_GUESSES, 5, 3, 2}},
};

enum { TRANSPARENT_STEP = 3 };

static uint32_t colour_565(const StoredLine *line, int end, size_t lane) {
    return (uint32_t)line->ends[end][0][lane] >> 3 << 11 | (uint32_t)line->ends[end][1][lane] >> 2 << 5 |
           (uint32_t)line->ends[end][2][lane] >> 3;
}

// The order of the two colours tells a decoder how many steps there are.
static void pack_colours(const StoredLine *line, size_t lane, bool has_three, uint8_t *bytes) {
    static const uint8_t codes[][4] = {{0, 2, 3, 1}, {1, 3, 2, 0}, {0, 2, 1, 3}, {1, 2, 0, 3}, {0, 0, 0, 0}};
    uint32_t first = colour_565(line, 0, lane);
    uint32_t second = colour_565(line, 1, lane);
    bool swaps = has_three ? first > second : first < second;
    const uint8_t *code = codes[!has_three && first == second ? 4 : 2 * has_three + swaps];
    uint32_t words[2] = {swaps ? second | first << 16 : first | second << 16, 0};
    for (int i = 0; i < PIXELS; i++)
        words[1] |= (uint32_t)code[(int)line->steps[i][lane]] << 2 * i;
    memcpy(bytes, words, sizeof words);
}

// Returns the lanes that take it.
static Lanes try_three_colours(const Batch *batch, Pixels pixels, Line *best) {
    Lanes weights[PIXELS];
    for (int i = 0; i < PIXELS; i++) {
        Lanes is_clear = below(batch->channels[3][i], all(batch->setup->least_opaque));
        weights[i] = choose(is_clear, all(0), all(1));
        best->error = choose(is_clear, all(HUGE_ERROR), best->error);
    }
    Line line;
    pixels.weights = weights;
    fit_line(&pixels, &(LineFormat){{5, 6, 5}, .last_step = 2}, &COLOUR_SEARCHES[batch->setup->effort][1], &line);
    for (int i = 0; i < PIXELS; i++)
        line.steps[i] = choose(below(all(0), weights[i]), line.steps[i], all(TRANSPARENT_STEP));
    Lanes is_better = below(line.error, best->error);
    keep_better_line(&line, 3, best);
    return is_better;
}

static void encode_colours(const Batch *batch, uint8_t *bytes) {
    Pixels pixels = {{batch->channels[0], batch->channels[1], batch->channels[2]}, 3, batch->ones};
    Line line;
    StoredLine stored;
    float has_three[LANE_COUNT] = {0};
    fit_line(&pixels, &(LineFormat){{5, 6, 5}, .last_step = 3}, &COLOUR_SEARCHES[batch->setup->effort][0], &line);
    if (batch->setup->format == PC_TEXTURE_BC1)
        store(has_three, choose(try_three_colours(batch, pixels, &line), all(1), all(0)));
    store_line(&line, &stored);
    for (size_t lane = 0; lane < batch->count; lane++)
        pack_colours(&stored, lane, has_three[lane] != 0, bytes + lane * batch->stride);
}
