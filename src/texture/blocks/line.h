// Every BC format draws pixels from a line: two rounded ends, and for each pixel one of a few steps between them.
//
// From a first guess at the steps, this finds the ends that suit them best, then the steps that suit those ends, and
// so on. It does so from several guesses, since the rounds can only reach the nearest minimum.
#pragma once

#include "texture/blocks/spread.h"

// BC7 can give an end one more low bit, which all its channels share.
typedef enum LowBit { LOW_BIT_NONE, LOW_BIT_EACH_END, LOW_BIT_BOTH_ENDS, LOW_BIT_SET } LowBit;

typedef struct LineFormat {
    int bits[4]; // Of each channel of an end, without the low bit.
    LowBit low_bit;
    int last_step;
    bool is_bc7; // Its steps are 64ths, and its results are rounded. The others leave both to the GPU.
} LineFormat;

// The first and last pixels along the axis start this many steps in from the line's ends.
typedef struct Guess {
    float insets[2];
} Guess;

typedef struct Search {
    const Guess *guesses;
    int guess_count;
    int rounds; // For each guess.
    int reach;  // How many codes to either side of the nearest are tried for an end.
} Search;

typedef struct Line {
    Lanes ends[2][4]; // As they decode, in eight bits.
    Lanes steps[PIXELS];
    Lanes error;
} Line;

// With the steps fixed, a channel's error is a quadratic in its two ends. These are its terms.
typedef struct Quadratic {
    Lanes first;  // The sum of (1 - t)^2, where t is how far along a pixel's step is.
    Lanes cross;  // Of t (1 - t).
    Lanes second; // Of t^2.
    Lanes pulls[2][4];
} Quadratic;

static inline Lanes how_far_along(const LineFormat *format, Lanes step) {
    Lanes part = mul(step, all(1 / (float)format->last_step));
    return format->is_bc7 ? mul(nearest_whole(mul(part, all(64))), all(1.0F / 64)) : part;
}

UNROLLED void sum_steps(const Pixels *pixels, int channel_count, const LineFormat *format, const Sums *sums,
                        const Lanes *steps, Quadratic *terms) {
    Lanes parts = all(0);
    Lanes squares = all(0);
    Lanes pulls[4] = {parts, parts, parts, parts};
    for (int i = 0; i < PIXELS; i++) {
        Lanes part = how_far_along(format, steps[i]);
        Lanes weighted = mul(part, pixels->weights[i]);
        parts = add(parts, weighted);
        squares = add_product(squares, weighted, part);
        for (int c = 0; c < channel_count; c++)
            pulls[c] = add_product(pulls[c], weighted, pixels->channels[c][i]);
    }
    // A slight pull towards the mean settles the ends when all pixels have the same step.
    Lanes slight = all(0x1p-10F);
    Lanes share = divide(slight, most(sums->weight, all(1)));
    terms->cross = sub(parts, squares);
    terms->first = add(sub(sub(sums->weight, parts), terms->cross), slight);
    terms->second = add(squares, slight);
    for (int c = 0; c < channel_count; c++) {
        terms->pulls[0][c] = add_product(sub(sums->values[c], pulls[c]), sums->values[c], share);
        terms->pulls[1][c] = add_product(pulls[c], sums->values[c], share);
    }
}

// The values that one channel of one end can have.
typedef struct Grid {
    Lanes codes_in_one;
    Lanes offset;
    Lanes stride;
    Lanes start;
    float last_code;
} Grid;

// A decoder fills the byte by repeating the top bits, which is a product rounded down.
static inline Grid grid_of(int bits, bool has_low_bit, int low_bit) {
    int width = bits + has_low_bit;
    float unit = (float)((1 << width) + 1) * 256 / (float)(1 << 2 * width);
    float stride = has_low_bit ? 2 : 1;
    return (Grid){all((float)((1 << width) - 1) / 255 / stride), all((float)low_bit / 2), all(unit * stride),
                  all(unit * (float)low_bit - 0.5F + 0x1p-9F), (float)((1 << bits) - 1)};
}

static inline Lanes snap(const Grid *grid, Lanes value, int codes_beside) {
    Lanes code = add(sub(mul(value, grid->codes_in_one), grid->offset), all((float)codes_beside));
    return nearest_whole(add_product(grid->start, nearest_whole(clamp(code, grid->last_code)), grid->stride));
}

// Each try for the first end gets the second that makes up for it best. Returns the error that rounding adds.
static inline Lanes round_ends(const Quadratic *terms, const Lanes ideal[2], const Grid grids[2], int reach,
                               Lanes ends[2]) {
    Lanes lever = divide(terms->cross, terms->second);
    Lanes best = all(HUGE_ERROR);
    ends[0] = ends[1] = all(0);
    for (int beside = -reach; beside <= reach; beside++) {
        Lanes tried[2] = {snap(&grids[0], ideal[0], beside)};
        Lanes first_miss = sub(tried[0], ideal[0]);
        tried[1] = snap(&grids[1], sub(ideal[1], mul(first_miss, lever)), 0);
        Lanes second_miss = sub(tried[1], ideal[1]);
        Lanes error =
            mul(first_miss, add_product(mul(terms->first, first_miss), terms->cross, add(second_miss, second_miss)));
        error = add_product(error, terms->second, square(second_miss));
        choose_each(below(error, best), tried, ends, 2);
        best = least(error, best);
    }
    return best;
}

UNROLLED void place_ends(const Quadratic *terms, int channel_count, const LineFormat *format, int reach, Line *line) {
    static const int low_bits[4][2] = {{1, 1}, {0, 0}, {0, 1}, {1, 0}};
    bool has_low_bit = format->low_bit != LOW_BIT_NONE;
    int choices = format->low_bit == LOW_BIT_EACH_END ? 4 : format->low_bit == LOW_BIT_BOTH_ENDS ? 2 : 1;
    Lanes inverse = divide(all(1), most(sub(mul(terms->first, terms->second), square(terms->cross)), all(1e-7F)));
    Lanes ideal[4][2];
    for (int c = 0; c < channel_count; c++) {
        ideal[c][0] = mul(sub(mul(terms->second, terms->pulls[0][c]), mul(terms->cross, terms->pulls[1][c])), inverse);
        ideal[c][1] = mul(sub(mul(terms->first, terms->pulls[1][c]), mul(terms->cross, terms->pulls[0][c])), inverse);
        line->ends[0][c] = line->ends[1][c] = all(0);
    }
    Lanes best = all(HUGE_ERROR);
    for (int choice = 0; choice < choices; choice++) {
        Lanes ends[4][2];
        Lanes error = all(0);
        for (int c = 0; c < channel_count; c++) {
            Grid grids[] = {grid_of(format->bits[c], has_low_bit, has_low_bit && low_bits[choice][0]),
                            grid_of(format->bits[c], has_low_bit, has_low_bit && low_bits[choice][1])};
            error = add(error, round_ends(terms, ideal[c], grids, reach, ends[c]));
        }
        Lanes is_better = below(error, best);
        best = least(error, best);
        for (int c = 0; c < channel_count; c++)
            for (int end = 0; end < 2; end++)
                line->ends[end][c] = choose(is_better, ends[c][end], line->ends[end][c]);
    }
}

// Gives each pixel its nearest step, whatever its weight, and the line its error.
UNROLLED void place_steps(const Pixels *pixels, int channel_count, const LineFormat *format, Line *line) {
    Lanes starts[4];
    Lanes spans[4];
    Lanes length = all(0);
    for (int c = 0; c < channel_count; c++) {
        starts[c] = line->ends[0][c];
        spans[c] = sub(line->ends[1][c], starts[c]);
        length = add_product(length, spans[c], spans[c]);
    }
    Lanes scale = divide(all((float)format->last_step), most(length, all(1)));
    Lanes error = all(0);
    for (int i = 0; i < PIXELS; i++) {
        Lanes offsets[4];
        Lanes along = all(0);
        for (int c = 0; c < channel_count; c++) {
            offsets[c] = sub(pixels->channels[c][i], starts[c]);
            along = add_product(along, offsets[c], spans[c]);
        }
        line->steps[i] = nearest_whole(clamp(mul(along, scale), (float)format->last_step));
        Lanes part = how_far_along(format, line->steps[i]);
        Lanes miss = all(0);
        for (int c = 0; c < channel_count; c++) {
            Lanes decoded = mul(part, spans[c]);
            decoded = format->is_bc7 ? nearest_whole(add(decoded, all(0x1p-7F))) : decoded;
            miss = add(miss, square(sub(decoded, offsets[c])));
        }
        error = add_product(error, miss, pixels->weights[i]);
    }
    line->error = error;
}

static inline void keep_better_line(const Line *line, int channel_count, Line *best) {
    Lanes is_better = below(line->error, best->error);
    choose_each(is_better, line->ends[0], best->ends[0], channel_count);
    choose_each(is_better, line->ends[1], best->ends[1], channel_count);
    choose_each(is_better, line->steps, best->steps, PIXELS);
    best->error = least(line->error, best->error);
}

// From 0 to 1, for the pixels that count.
UNROLLED void rank_along_axis(const Pixels *pixels, int channel_count, const Sums *sums, Lanes *ranks) {
    Spread spread = {.axis = {all(1)}};
    if (channel_count > 1)
        find_spread(sums, channel_count, 2, &spread);
    Lanes low = all(HUGE_ERROR);
    Lanes high = all(-HUGE_ERROR);
    for (int i = 0; i < PIXELS; i++) {
        ranks[i] = all(0);
        for (int c = 0; c < channel_count; c++)
            ranks[i] = add_product(ranks[i], spread.axis[c], pixels->channels[c][i]);
        Lanes counts = below(all(0), pixels->weights[i]);
        low = choose(counts, least(low, ranks[i]), low);
        high = choose(counts, most(high, ranks[i]), high);
    }
    Lanes scale = divide(all(1), most(sub(high, low), all(1e-6F)));
    for (int i = 0; i < PIXELS; i++)
        ranks[i] = clamp(mul(sub(ranks[i], low), scale), 1);
}

UNROLLED void fit_channels(const Pixels *pixels, int channel_count, LineFormat format, const Search *search,
                           Line *best) {
    Sums sums;
    Lanes ranks[PIXELS];
    sum_pixels(pixels, channel_count, &sums);
    rank_along_axis(pixels, channel_count, &sums, ranks);
    *best = (Line){.error = all(HUGE_ERROR)};
    for (const Guess *guess = search->guesses; guess < search->guesses + search->guess_count; guess++) {
        Line line;
        float last = (float)format.last_step;
        Lanes span = all(last - guess->insets[0] - guess->insets[1]);
        for (int i = 0; i < PIXELS; i++)
            line.steps[i] = nearest_whole(clamp(add_product(all(guess->insets[0]), ranks[i], span), last));
        for (int round = 0; round < search->rounds; round++) {
            Quadratic terms;
            sum_steps(pixels, channel_count, &format, &sums, line.steps, &terms);
            place_ends(&terms, channel_count, &format, search->reach, &line);
            place_steps(pixels, channel_count, &format, &line);
            keep_better_line(&line, channel_count, best);
        }
    }
}

static void fit_line(const Pixels *pixels, const LineFormat *format, const Search *search, Line *line) {
    if (pixels->channel_count == 1)
        fit_channels(pixels, 1, *format, search, line);
    else if (pixels->channel_count == 3)
        fit_channels(pixels, 3, *format, search, line);
    else
        fit_channels(pixels, 4, *format, search, line);
}

// Several blocks, side by side.
typedef struct Batch {
    Lanes channels[4][PIXELS];
    Lanes ones[PIXELS];
    const BlockSetup *setup;
    size_t count;  // Further lanes repeat the last block.
    size_t stride; // The bytes in a block.
} Batch;

// A line's numbers, where the lanes can be read one by one.
typedef struct StoredLine {
    float ends[2][4][LANE_COUNT];
    float steps[PIXELS][LANE_COUNT];
} StoredLine;

static inline void store_line(const Line *line, StoredLine *stored) {
    memcpy(stored->ends, line->ends, sizeof stored->ends);
    memcpy(stored->steps, line->steps, sizeof stored->steps);
}
