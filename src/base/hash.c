#include "base/hash.h"

#include "runtime/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

Digest digest_of(Str bytes) {
    XXH128_hash_t hash = XXH3_128bits(str_chars(bytes), bytes.size);
    return (Digest){hash.low64, hash.high64};
}

Digest digest_of_pieces(Str (*next)(void *user), void *user) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (Str piece; (piece = next(user)).size;)
        XXH3_128bits_update(&state, piece.data, piece.size);
    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return (Digest){hash.low64, hash.high64};
}

Digest digest_join(Digest first, Digest second) {
    Digest pair[2] = {first, second};
    return digest_of((Str){(const char *)pair, sizeof pair});
}

Str digest_hex(Arena *arena, Digest digest) {
    return str_format(arena, "%016llx%016llx", (unsigned long long)digest.high, (unsigned long long)digest.low);
}

uint64_t hash_quick(Str bytes) {
    return XXH3_64bits(str_chars(bytes), bytes.size);
}

uint64_t hash_xxh64(Str bytes) {
    return XXH64(str_chars(bytes), bytes.size, 0);
}

uint64_t hash_fnv(Str text) {
    return pcf_fnv(PCF_FNV_START, text.data, text.size);
}
