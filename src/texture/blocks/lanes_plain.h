// A float for each of several blocks. The encoders work on whole blocks side by side, and nothing crosses between
// lanes. So however many lanes a processor has, each block meets the same IEEE operations, and gets the same bytes.
#pragma once

#include <stdbool.h>
#include <string.h>

enum { LANE_COUNT = 4 };

// A mask is one too. It is made by `below`, or is all(0) for no lane, and is only for `choose` and `any`.
typedef struct Lanes {
    float each[LANE_COUNT];
} Lanes;

#define RETURN_EACH(expression)          \
    Lanes result;                        \
    for (int i = 0; i < LANE_COUNT; i++) \
        result.each[i] = (expression);   \
    return result

static inline Lanes all(float value) {
    RETURN_EACH(value);
}

static inline Lanes load(const float *values) {
    RETURN_EACH(values[i]);
}

static inline void store(float *values, Lanes a) {
    memcpy(values, a.each, sizeof a.each);
}

static inline Lanes add(Lanes a, Lanes b) {
    RETURN_EACH(a.each[i] + b.each[i]);
}

static inline Lanes sub(Lanes a, Lanes b) {
    RETURN_EACH(a.each[i] - b.each[i]);
}

static inline Lanes mul(Lanes a, Lanes b) {
    RETURN_EACH(a.each[i] * b.each[i]);
}

static inline Lanes divide(Lanes a, Lanes b) {
    RETURN_EACH(a.each[i] / b.each[i]);
}

static inline Lanes least(Lanes a, Lanes b) {
    RETURN_EACH(a.each[i] < b.each[i] ? a.each[i] : b.each[i]);
}

static inline Lanes most(Lanes a, Lanes b) {
    RETURN_EACH(a.each[i] > b.each[i] ? a.each[i] : b.each[i]);
}

static inline Lanes below(Lanes a, Lanes b) {
    RETURN_EACH(a.each[i] < b.each[i] ? 1.0F : 0.0F);
}

static inline Lanes choose(Lanes mask, Lanes yes, Lanes no) {
    RETURN_EACH(mask.each[i] != 0 ? yes.each[i] : no.each[i]);
}

static inline bool any(Lanes mask) {
    bool found = false;
    for (int i = 0; i < LANE_COUNT; i++)
        found |= mask.each[i] != 0;
    return found;
}
