// What lanes_plain.h describes, in AVX2.
#pragma once

#include <immintrin.h>
#include <stdbool.h>

enum { LANE_COUNT = 8 };

typedef __m256 Lanes;

static inline Lanes all(float value) {
    return _mm256_set1_ps(value);
}

static inline Lanes load(const float *values) {
    return _mm256_loadu_ps(values);
}

static inline void store(float *values, Lanes a) {
    _mm256_storeu_ps(values, a);
}

static inline Lanes add(Lanes a, Lanes b) {
    return _mm256_add_ps(a, b);
}

static inline Lanes sub(Lanes a, Lanes b) {
    return _mm256_sub_ps(a, b);
}

static inline Lanes mul(Lanes a, Lanes b) {
    return _mm256_mul_ps(a, b);
}

static inline Lanes divide(Lanes a, Lanes b) {
    return _mm256_div_ps(a, b);
}

static inline Lanes least(Lanes a, Lanes b) {
    return _mm256_min_ps(a, b);
}

static inline Lanes most(Lanes a, Lanes b) {
    return _mm256_max_ps(a, b);
}

static inline Lanes below(Lanes a, Lanes b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

static inline Lanes choose(Lanes mask, Lanes yes, Lanes no) {
    return _mm256_blendv_ps(no, yes, mask);
}

static inline bool any(Lanes mask) {
    return _mm256_movemask_ps(mask) != 0;
}
