// Which of BC7's partitions are worth a fit: those whose subsets each lie nearest to a line.
#pragma once

#include "texture/blocks/bc7.h"
#include "texture/blocks/spread.h"

// Of the spread along a line, about so much is lost between its steps.
#define LOST_ALONG_A_LINE 0.02F

enum { MOST_RANKED = 8 };

// The best first.
typedef struct Ranking {
    int count;
    Lanes partitions[MOST_RANKED];
    Lanes scores[MOST_RANKED];
} Ranking;

// The sums for every set of pixels within each row of the block, so that any subset's are four additions away.
typedef struct RowSums {
    Sums sets[4][16];
} RowSums;

UNROLLED void add_sums(const Sums *a, const Sums *b, int channel_count, Sums *sum) {
    sum->weight = add(a->weight, b->weight);
    for (int c = 0; c < channel_count; c++) {
        sum->values[c] = add(a->values[c], b->values[c]);
        for (int k = 0; k <= c; k++)
            sum->products[c][k] = add(a->products[c][k], b->products[c][k]);
    }
}

UNROLLED void sum_rows(const Pixels *pixels, int channel_count, RowSums *rows) {
    for (int row = 0; row < 4; row++) {
        Sums *sets = rows->sets[row];
        sets[0] = (Sums){.weight = all(0)};
        for (int x = 0; x < 4; x++) {
            Sums *alone = &sets[1 << x];
            alone->weight = all(1);
            for (int c = 0; c < channel_count; c++) {
                alone->values[c] = pixels->channels[c][4 * row + x];
                for (int k = 0; k <= c; k++)
                    alone->products[c][k] = mul(alone->values[c], alone->values[k]);
            }
            for (int others = 1; others < 1 << x; others++)
                add_sums(alone, &sets[others], channel_count, &sets[1 << x | others]);
        }
    }
}

UNROLLED Lanes score_subset(const RowSums *rows, int channel_count, unsigned members) {
    Sums halves[2];
    Sums sums;
    Spread spread;
    add_sums(&rows->sets[0][members & 15], &rows->sets[1][members >> 4 & 15], channel_count, &halves[0]);
    add_sums(&rows->sets[2][members >> 8 & 15], &rows->sets[3][members >> 12], channel_count, &halves[1]);
    add_sums(&halves[0], &halves[1], channel_count, &sums);
    find_spread(&sums, channel_count, 1, &spread);
    return sub(spread.total, mul(spread.along, all(1 - LOST_ALONG_A_LINE)));
}

UNROLLED void score_channels(const Pixels *pixels, int channel_count, int subset_count, Lanes *scores) {
    RowSums rows;
    sum_rows(pixels, channel_count, &rows);
    for (int i = 0; i < BC7_PARTITIONS; i++) {
        const Bc7Partition *partition = bc7_partition(subset_count, i);
        scores[i] = all(0);
        for (int subset = 0; subset < subset_count; subset++)
            scores[i] = add(scores[i], score_subset(&rows, channel_count, partition->subsets[subset]));
    }
}

static void score_partitions(const Pixels *pixels, int subset_count, Lanes scores[BC7_PARTITIONS]) {
    if (pixels->channel_count == 3)
        score_channels(pixels, 3, subset_count, scores);
    else
        score_channels(pixels, 4, subset_count, scores);
}

// Set the ranking's count first.
static void rank_partitions(const Lanes *scores, int partition_count, Ranking *ranking) {
    for (int place = 0; place < ranking->count; place++) {
        ranking->scores[place] = all(HUGE_ERROR);
        ranking->partitions[place] = all(0);
    }
    for (int i = 0; i < partition_count; i++) {
        Lanes score = scores[i];
        Lanes partition = all((float)i);
        for (int place = 0; place < ranking->count; place++) {
            Lanes is_better = below(score, ranking->scores[place]);
            Lanes displaced = choose(is_better, ranking->partitions[place], partition);
            Lanes worse = most(score, ranking->scores[place]);
            ranking->partitions[place] = choose(is_better, partition, ranking->partitions[place]);
            ranking->scores[place] = least(score, ranking->scores[place]);
            partition = displaced;
            score = worse;
        }
    }
}
