// BC4's block of one channel, which BC3 and BC5 have too: eight steps, or six and the values 0 and 255.
#pragma once

#include "texture/blocks/line.h"

static const Guess VALUE_GUESSES[] = {{{0, 0}}, {{-0.4F, -0.4F}}, {{0.4F, -0.3F}}, {{-0.3F, 0.4F}},
                                      {{0, 1}}, {{1, 0}},         {{0.4F, 0.4F}},  {{1, 1}}};

static const Search VALUE_SEARCHES[][2] = {
    [EFFORT_FAST] = {{VALUE_GUESSES, 1, 2, 0}, {VALUE_GUESSES, 1, 1, 0}},
    [EFFORT_NORMAL] = {{VALUE_GUESSES, 6, 2, 0}, {VALUE_GUESSES, 2, 2, 0}},
    [EFFORT_BEST] = {{VALUE_GUESSES, 8, 4, 1}, {VALUE_GUESSES, 8, 3, 1}},
};

static const LineFormat EIGHT_VALUES = {{8}, .last_step = 7};
static const LineFormat SIX_VALUES = {{8}, .last_step = 5};

// Alpha that is wholly clear or opaque should stay so, and counts for more.
enum { STEP_FOR_0 = 6, STEP_FOR_255 = 7, EXTREME_ALPHA_WEIGHT = 16 };

static void pack_values(const StoredLine *line, size_t lane, bool has_six, uint8_t *bytes) {
    static const uint8_t codes[][8] = {
        {0, 2, 3, 4, 5, 6, 7, 1}, {1, 7, 6, 5, 4, 3, 2, 0}, {0, 2, 3, 4, 5, 1, 6, 7}, {1, 5, 4, 3, 2, 0, 6, 7}, {0}};
    uint64_t first = (uint64_t)line->ends[0][0][lane];
    uint64_t second = (uint64_t)line->ends[1][0][lane];
    bool swaps = has_six ? first > second : first < second;
    const uint8_t *code = codes[!has_six && first == second ? 4 : 2 * has_six + swaps];
    uint64_t word = swaps ? second | first << 8 : first | second << 8;
    for (int i = 0; i < PIXELS; i++)
        word |= (uint64_t)code[(int)line->steps[i][lane]] << (16 + 3 * i);
    memcpy(bytes, &word, sizeof word);
}

// Values within seven of each other all lie on such a line, however a decoder rounds.
static void try_whole_steps(const Pixels *pixels, Line *best) {
    Line line = {.ends = {{all(UINT8_MAX - 7)}}};
    for (int i = 0; i < PIXELS; i++)
        line.ends[0][0] = least(line.ends[0][0], pixels->channels[0][i]);
    line.ends[1][0] = add(line.ends[0][0], all(7));
    place_steps(pixels, 1, &EIGHT_VALUES, &line);
    keep_better_line(&line, 1, best);
}

// Returns the lanes that take it.
static Lanes try_six_values(const Pixels *pixels, const Lanes *inner_weights, const Search *search, Line *best) {
    Line line;
    fit_line(&(Pixels){{pixels->channels[0]}, 1, inner_weights}, &SIX_VALUES, search, &line);
    line.error = all(0);
    for (int i = 0; i < PIXELS; i++) {
        Lanes value = pixels->channels[0][i];
        Lanes decoded = add_product(line.ends[0][0], how_far_along(&SIX_VALUES, line.steps[i]),
                                    sub(line.ends[1][0], line.ends[0][0]));
        Lanes miss = square(sub(decoded, value));
        Lanes extreme_miss = square(least(value, sub(all(UINT8_MAX), value)));
        Lanes extreme = choose(below(value, all(128)), all(STEP_FOR_0), all(STEP_FOR_255));
        line.steps[i] = choose(below(extreme_miss, miss), extreme, line.steps[i]);
        line.error = add_product(line.error, least(miss, extreme_miss), pixels->weights[i]);
    }
    Lanes is_better = below(line.error, best->error);
    keep_better_line(&line, 1, best);
    return is_better;
}

static void encode_values(const Batch *batch, int channel, uint8_t *bytes) {
    const Search *searches = VALUE_SEARCHES[batch->setup->effort];
    Lanes weights[PIXELS];
    Lanes inner_weights[PIXELS];
    for (int i = 0; i < PIXELS; i++) {
        Lanes value = batch->channels[channel][i];
        Lanes is_inner = both(below(all(0), value), below(value, all(UINT8_MAX)));
        weights[i] = choose(is_inner, all(1), all(channel == 3 ? EXTREME_ALPHA_WEIGHT : 1));
        inner_weights[i] = choose(is_inner, all(1), all(0));
    }
    Pixels pixels = {{batch->channels[channel]}, 1, weights};
    Line line = {.error = all(HUGE_ERROR)};
    float has_six[LANE_COUNT] = {0};
    try_whole_steps(&pixels, &line);
    if (any(below(all(0), line.error))) {
        Line fitted;
        fit_line(&pixels, &EIGHT_VALUES, &searches[0], &fitted);
        keep_better_line(&fitted, 1, &line);
        store(has_six, choose(try_six_values(&pixels, inner_weights, &searches[1], &line), all(1), all(0)));
    }
    StoredLine stored;
    store_line(&line, &stored);
    for (size_t lane = 0; lane < batch->count; lane++)
        pack_values(&stored, lane, has_six[lane] != 0, bytes + lane * batch->stride);
}
