// What lanes_plain.h describes, in SSE2.
#pragma once

#include <emmintrin.h>
#include <stdbool.h>

enum { LANE_COUNT = 4 };

typedef __m128 Lanes;

static inline Lanes all(float value) {
    return _mm_set1_ps(value);
}

static inline Lanes load(const float *values) {
    return _mm_loadu_ps(values);
}

static inline void store(float *values, Lanes a) {
    _mm_storeu_ps(values, a);
}

static inline Lanes add(Lanes a, Lanes b) {
    return _mm_add_ps(a, b);
}

static inline Lanes sub(Lanes a, Lanes b) {
    return _mm_sub_ps(a, b);
}

static inline Lanes mul(Lanes a, Lanes b) {
    return _mm_mul_ps(a, b);
}

static inline Lanes divide(Lanes a, Lanes b) {
    return _mm_div_ps(a, b);
}

static inline Lanes least(Lanes a, Lanes b) {
    return _mm_min_ps(a, b);
}

static inline Lanes most(Lanes a, Lanes b) {
    return _mm_max_ps(a, b);
}

static inline Lanes below(Lanes a, Lanes b) {
    return _mm_cmplt_ps(a, b);
}

static inline Lanes choose(Lanes mask, Lanes yes, Lanes no) {
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

static inline bool any(Lanes mask) {
    return _mm_movemask_ps(mask) != 0;
}
