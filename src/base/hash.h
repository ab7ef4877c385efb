// Content digests (XXH3, 128 bits), and the FNV-1a hash that names assets and entities.
#pragma once

#include "base/str.h"

// Zero stands for something that does not exist.
typedef struct Digest {
    uint64_t low;
    uint64_t high;
} Digest;

Digest digest_of(Str bytes);
// The same for bytes that come a piece at a time, until `next` gives an empty one.
Digest digest_of_pieces(Str (*next)(void *user), void *user);
Digest digest_join(Digest first, Digest second);
Str digest_hex(Arena *arena, Digest digest);

static inline bool digest_equal(Digest a, Digest b) {
    return a.low == b.low && a.high == b.high;
}

// For hash tables only.
uint64_t hash_quick(Str bytes);

uint64_t hash_xxh64(Str bytes);
uint64_t hash_fnv(Str text);
