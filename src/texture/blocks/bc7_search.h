// Tries BC7's modes on a block, and keeps the one with the least squared error.
#pragma once

#include "texture/blocks/bc7_ranking.h"
#include "texture/blocks/line.h"

typedef struct Bc7Effort {
    int partitions[BC7_MODE_COUNT]; // How many of the best ranked are fitted, in the modes that have any.
    bool tries_rotations;
    Search search;
    float enough; // With no more error than this, a block tries no further mode.
    float hard;   // Only with more than this does an opaque one try modes 0, 2 and 4, which seldom win.
} Bc7Effort;

static const Guess BC7_GUESSES[] = {{{0, 0}}, {{-0.4F, -0.4F}}, {{0, 1}}, {{1, 0}}};

static const Bc7Effort BC7_EFFORTS[] = {
    [EFFORT_FAST] = {{[1] = 1, [7] = 1}, false, {BC7_GUESSES, 1, 1, 0}, 16, HUGE_ERROR},
    [EFFORT_NORMAL] = {{[0] = 1, [1] = 2, [2] = 1, [3] = 1, [7] = 2}, true, {BC7_GUESSES, 1, 1, 0}, 4, 1000},
    [EFFORT_BEST] = {{[0] = 2, [1] = 4, [2] = 2, [3] = 4, [7] = 4}, true, {BC7_GUESSES, 4, 2, 1}, 0, 0},
};

// In mode 5, the second step of some line hits any colour exactly.
static const Search FLAT_COLOUR_SEARCH = {(const Guess[]){{{1, 2}}}, 1, 1, 1};

enum { FIELD_MODE, FIELD_PARTITION, FIELD_ROTATION, FIELD_SELECTION, FIELD_ENDS };
enum { FIELD_STEPS = FIELD_ENDS + 3 * 2 * 4, FIELD_COUNT = FIELD_STEPS + 2 * PIXELS };

// The fields of a Bc7Block, in one row.
typedef struct Candidate {
    Lanes fields[FIELD_COUNT];
    Lanes error;
} Candidate;

typedef struct Contest {
    Candidate best;
    Lanes takes_part; // Opaque blocks and the others are tried apart, so that no block depends on its neighbours.
    const Batch *batch;
    const Bc7Effort *effort;
    int channel_count; // Three for the opaque ones.
    float enough;
} Contest;

static inline Lanes still_open(const Contest *contest) {
    return both(contest->takes_part, below(all(contest->enough), contest->best.error));
}

static void enter(Contest *contest, Lanes entrants, const Candidate *candidate) {
    Lanes wins = both(entrants, below(candidate->error, contest->best.error));
    if (!any(wins))
        return;
    choose_each(wins, candidate->fields, contest->best.fields, FIELD_COUNT);
    contest->best.error = choose(wins, candidate->error, contest->best.error);
}

static inline Lanes *candidate_end(Candidate *candidate, int subset, int end) {
    return &candidate->fields[FIELD_ENDS + 4 * (2 * subset + end)];
}

static inline Pixels contest_pixels(const Contest *contest) {
    const Batch *batch = contest->batch;
    return (Pixels){{batch->channels[0], batch->channels[1], batch->channels[2], batch->channels[3]},
                    contest->channel_count,
                    batch->ones};
}

static void weigh_subset(int subset_count, Lanes partitions, int subset, Lanes *weights) {
    float indices[LANE_COUNT];
    float members[LANE_COUNT];
    store(indices, partitions);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        members[lane] = bc7_partition(subset_count, (int)indices[lane])->subsets[subset];
    Lanes rest = load(members);
    for (int i = PIXELS - 1; i >= 0; i--) {
        weights[i] = choose(below(rest, all((float)(1 << i))), all(0), all(1));
        rest = sub(rest, mul(weights[i], all((float)(1 << i))));
    }
}

// For the modes in which all channels share their steps. Alpha reaches 255 only with its low bit set.
static void try_subsets(Contest *contest, Lanes entrants, int mode_index, Lanes partitions) {
    static const LowBit low_bits[] = {LOW_BIT_NONE, LOW_BIT_BOTH_ENDS, LOW_BIT_EACH_END};
    const Bc7Mode *mode = &BC7_MODES[mode_index];
    bool is_opaque = contest->channel_count == 3;
    LineFormat format = {{mode->colour, mode->colour, mode->colour, mode->alpha},
                         is_opaque && mode->alpha ? LOW_BIT_SET : low_bits[mode->low_bits],
                         (1 << mode->steps[0]) - 1,
                         true};
    Candidate candidate = {{all((float)mode_index), partitions}, all(0)};
    Lanes weights[PIXELS];
    Pixels pixels = contest_pixels(contest);
    pixels.weights = weights;
    for (int subset = 0; subset < mode->subset_count; subset++) {
        if (!any(both(entrants, below(candidate.error, contest->best.error))))
            return;
        Line line;
        weigh_subset(mode->subset_count, partitions, subset, weights);
        fit_line(&pixels, &format, &contest->effort->search, &line);
        for (int end = 0; end < 2; end++)
            for (int c = 0; c < 4; c++)
                candidate_end(&candidate, subset, end)[c] =
                    c < pixels.channel_count ? line.ends[end][c] : all(UINT8_MAX);
        for (int i = 0; i < PIXELS; i++)
            candidate.fields[FIELD_STEPS + i] =
                add_product(candidate.fields[FIELD_STEPS + i], line.steps[i], weights[i]);
        candidate.error = add(candidate.error, line.error);
    }
    enter(contest, entrants, &candidate);
}

// A partition's error is seldom under half its score, so one that scores too badly needs no fit.
static void try_partitions(Contest *contest, int subset_count) {
    Lanes scores[BC7_PARTITIONS];
    Pixels pixels = contest_pixels(contest);
    bool is_scored = false;
    for (int index = 0; index < BC7_MODE_COUNT; index++) {
        const Bc7Mode *mode = &BC7_MODES[index];
        Ranking ranking = {.count = contest->effort->partitions[index]};
        if (mode->subset_count != subset_count || !ranking.count || (mode->alpha > 0) != (pixels.channel_count == 4) ||
            !any(still_open(contest)))
            continue;
        if (!is_scored)
            score_partitions(&pixels, subset_count, scores);
        is_scored = true;
        rank_partitions(scores, 1 << mode->partition, &ranking);
        for (int place = 0; place < ranking.count; place++)
            try_subsets(contest,
                        both(still_open(contest), below(mul(ranking.scores[place], all(0.5F)), contest->best.error)),
                        index, ranking.partitions[place]);
    }
}

// For modes 4 and 5, in which one channel has a line of its own.
static void try_apart(Contest *contest, Lanes entrants, int mode_index, int rotation, int selection,
                      const Search *search) {
    const Bc7Mode *mode = &BC7_MODES[mode_index];
    const Batch *batch = contest->batch;
    Pixels parts[] = {{{batch->channels[0], batch->channels[1], batch->channels[2]}, 3, batch->ones},
                      {{batch->channels[rotation ? rotation - 1 : 3]}, 1, batch->ones}};
    if (rotation)
        parts[0].channels[rotation - 1] = batch->channels[3];
    Candidate candidate = {{all((float)mode_index), all(0), all((float)rotation), all((float)selection)}, all(0)};
    for (int part = 1; part >= 0; part--) {
        if (!any(both(entrants, below(candidate.error, contest->best.error))))
            return;
        int bits = part ? mode->alpha : mode->colour;
        Line line;
        fit_line(&parts[part],
                 &(LineFormat){{bits, bits, bits}, LOW_BIT_NONE, (1 << mode->steps[part ^ selection]) - 1, true},
                 search, &line);
        for (int end = 0; end < 2; end++)
            for (int c = 0; c < parts[part].channel_count; c++)
                candidate_end(&candidate, 0, end)[3 * part + c] = line.ends[end][c];
        memcpy(&candidate.fields[FIELD_STEPS + part * PIXELS], line.steps, sizeof line.steps);
        candidate.error = add(candidate.error, line.error);
    }
    enter(contest, entrants, &candidate);
}

// An opaque block gains nothing unless a colour takes alpha's place.
static void try_rotations(Contest *contest, int mode_index) {
    const Bc7Effort *effort = contest->effort;
    for (int rotation = contest->channel_count == 3; rotation < (effort->tries_rotations ? 4 : 1); rotation++)
        for (int selection = 0; selection <= BC7_MODES[mode_index].selection; selection++)
            try_apart(contest, still_open(contest), mode_index, rotation, selection, &effort->search);
}

static Lanes range_of(const Lanes *values) {
    Lanes low = values[0];
    Lanes high = values[0];
    for (int i = 1; i < PIXELS; i++) {
        low = least(low, values[i]);
        high = most(high, values[i]);
    }
    return sub(high, low);
}

static void try_modes(Contest *contest) {
    const Bc7Effort *effort = contest->effort;
    const Batch *batch = contest->batch;
    Lanes ranges = all(0);
    contest->enough = effort->enough;
    for (int c = 0; c < 4; c++)
        ranges = add(ranges, range_of(batch->channels[c]));
    try_apart(contest, both(contest->takes_part, below(ranges, all(1))), 5, 0, 0, &FLAT_COLOUR_SEARCH);
    try_subsets(contest, still_open(contest), 6, all(0));
    try_partitions(contest, 2);
    try_rotations(contest, 5);
    contest->enough = contest->channel_count == 3 ? effort->hard : effort->enough;
    try_rotations(contest, 4);
    try_partitions(contest, 3);
}

static void pack_best(const Contest *contest, uint8_t *bytes) {
    float fields[FIELD_COUNT][LANE_COUNT];
    memcpy(fields, contest->best.fields, sizeof fields);
    for (size_t lane = 0; lane < contest->batch->count; lane++) {
        uint8_t row[FIELD_COUNT];
        for (int i = 0; i < FIELD_COUNT; i++)
            row[i] = (uint8_t)fields[i][lane];
        Bc7Block block = {row[FIELD_MODE], row[FIELD_PARTITION], row[FIELD_ROTATION],
                          .selection = row[FIELD_SELECTION]};
        memcpy(block.ends, &row[FIELD_ENDS], sizeof block.ends);
        memcpy(block.steps, &row[FIELD_STEPS], sizeof block.steps);
        bc7_pack(&block, bytes + lane * contest->batch->stride);
    }
}

static void encode_bc7(const Batch *batch, uint8_t *bytes) {
    Contest contest = {.batch = batch, .effort = &BC7_EFFORTS[batch->setup->effort], .best.error = all(HUGE_ERROR)};
    Lanes least_alpha = all(UINT8_MAX);
    for (int i = 0; i < PIXELS; i++)
        least_alpha = least(least_alpha, batch->channels[3][i]);
    for (contest.channel_count = 3; contest.channel_count <= 4; contest.channel_count++) {
        Lanes opaque = all(UINT8_MAX - 0.5F);
        contest.takes_part = contest.channel_count == 3 ? below(opaque, least_alpha) : below(least_alpha, opaque);
        if (any(contest.takes_part))
            try_modes(&contest);
    }
    pack_best(&contest, bytes);
}
