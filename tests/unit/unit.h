// What every unit test includes.
#pragma once

#include "base/str.h"

#include <setjmp.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// SplitMix64, so that a seed gives the same cases everywhere.
static inline uint64_t next_random(uint64_t *seed) {
    uint64_t bits = *seed += 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
}

static inline double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * (double)(next_random(seed) >> 11) / (double)(1ULL << 53);
}
