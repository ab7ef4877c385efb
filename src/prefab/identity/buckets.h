// Indices filed under hashes. Zero is empty.
#pragma once

#include "base/map.h"

typedef struct Filed {
    uint32_t index;
    uint32_t next;
} Filed;

typedef struct Bucket {
    uint64_t key;
    uint32_t first;
    uint32_t last;
    uint32_t count;
} Bucket;

typedef struct Buckets {
    IdMap by_key;
    VEC(Bucket) buckets;
    VEC(Filed) filed;
} Buckets;

void buckets_add(Arena *arena, Buckets *buckets, uint64_t key, uint32_t index);
Bucket buckets_find(const Buckets *buckets, uint64_t key);

// In the order in which they were added.
#define BUCKET_EACH(at, buckets, bucket) \
    for (const Filed *at = filed_at(buckets, (bucket).first); at; (at) = filed_at(buckets, (at)->next))

static inline const Filed *filed_at(const Buckets *buckets, uint32_t position) {
    return position == NO_INDEX ? NULL : &buckets->filed.items[position];
}

typedef struct Pair {
    uint32_t before;
    uint32_t after;
} Pair;

typedef VEC(Pair) Pairs;

typedef enum Ties { TIES_REFUSED, TIES_IN_ORDER } Ties;

// Pairs what the two have under the same key.
Pairs buckets_pair(Arena *arena, const Buckets *before, const Buckets *after, Ties ties);
