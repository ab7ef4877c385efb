// How a block's pixels are spread in colour space, and the axis along which they spread most.
#pragma once

#include "texture/blocks/blocks.h"

// The loops over channels must unroll for the sums to stay in registers, so each count gets a copy of its own.
#if defined(__GNUC__)
#define UNROLLED static inline __attribute__((always_inline))
#else
#define UNROLLED static inline
#endif

#define HUGE_ERROR 1e30F

enum { PIXELS = 16 };

// Values run from 0 to 255.
typedef struct Pixels {
    const Lanes *channels[4];
    int channel_count;
    const Lanes *weights; // How much each pixel's error counts. Zero leaves it out.
} Pixels;

static inline Lanes add_product(Lanes sum, Lanes a, Lanes b) {
    return add(sum, mul(a, b));
}

static inline Lanes square(Lanes a) {
    return mul(a, a);
}

static inline Lanes clamp(Lanes a, float largest) {
    return least(most(a, all(0)), all(largest));
}

// A float this large has no bits left for a fraction.
static inline Lanes nearest_whole(Lanes a) {
    return sub(add(a, all(0x1.8p23F)), all(0x1.8p23F));
}

static inline Lanes both(Lanes mask, Lanes other_mask) {
    return choose(mask, other_mask, all(0));
}

static inline void choose_each(Lanes mask, const Lanes *better, Lanes *kept, int count) {
    for (int i = 0; i < count; i++)
        kept[i] = choose(mask, better[i], kept[i]);
}

// Of the values, and of their products. Only products[a][b] with b <= a are kept.
typedef struct Sums {
    Lanes weight;
    Lanes values[4];
    Lanes products[4][4];
} Sums;

UNROLLED void sum_pixels(const Pixels *pixels, int channel_count, Sums *sums) {
    sums->weight = all(0);
    for (int i = 0; i < PIXELS; i++)
        sums->weight = add(sums->weight, pixels->weights[i]);
    for (int a = 0; a < channel_count; a++) {
        Lanes total = all(0);
        Lanes products[4] = {total, total, total, total};
        for (int i = 0; i < PIXELS; i++) {
            Lanes value = mul(pixels->weights[i], pixels->channels[a][i]);
            total = add(total, value);
            for (int b = 0; b <= a; b++)
                products[b] = add_product(products[b], value, pixels->channels[b][i]);
        }
        sums->values[a] = total;
        for (int b = 0; b <= a; b++)
            sums->products[a][b] = products[b];
    }
}

typedef struct Spread {
    Lanes axis[4]; // Of no particular length.
    Lanes total;   // The squared distances from the mean.
    Lanes along;   // The part of those that lies along the axis.
} Spread;

// By power iteration, from the covariances of the channel that varies most.
UNROLLED void find_spread(const Sums *sums, int channel_count, int iterations, Spread *spread) {
    Lanes share = divide(all(1), most(sums->weight, all(1)));
    Lanes covariances[4][4];
    Lanes total = all(0);
    for (int a = 0; a < channel_count; a++) {
        Lanes mean = mul(sums->values[a], share);
        for (int b = 0; b <= a; b++)
            covariances[a][b] = covariances[b][a] = sub(sums->products[a][b], mul(mean, sums->values[b]));
        total = add(total, covariances[a][a]);
    }
    Lanes axis[4];
    Lanes widest = covariances[0][0];
    for (int b = 0; b < channel_count; b++)
        axis[b] = covariances[0][b];
    for (int a = 1; a < channel_count; a++) {
        choose_each(below(widest, covariances[a][a]), covariances[a], axis, channel_count);
        widest = most(widest, covariances[a][a]);
    }
    Lanes shrink = divide(all(1), most(total, all(0.01F)));
    for (int round = 0; round < iterations; round++) {
        Lanes before[4];
        Lanes length = all(0);
        Lanes overlap = all(1e-20F);
        for (int a = 0; a < channel_count; a++)
            before[a] = mul(axis[a], shrink);
        for (int a = 0; a < channel_count; a++) {
            axis[a] = mul(covariances[a][0], before[0]);
            for (int b = 1; b < channel_count; b++)
                axis[a] = add_product(axis[a], covariances[a][b], before[b]);
            length = add_product(length, axis[a], axis[a]);
            overlap = add_product(overlap, axis[a], before[a]);
        }
        spread->along = divide(length, most(overlap, all(1e-20F)));
    }
    for (int a = 0; a < channel_count; a++)
        spread->axis[a] = axis[a];
    spread->total = total;
}
