// A name-based UUID: the start of a SHA-1 (FIPS 180-4), which guards nothing here.
#include "import/o3de/guid.h"

#include "base/text.h"

enum { BLOCK = 64 };

static uint32_t rotated(uint32_t word, int bits) {
    return word << bits | word >> (32 - bits);
}

static void mix_block(uint32_t state[5], const uint8_t *block) {
    uint32_t words[80];
    uint32_t v[5];
    for (size_t i = 0; i < 80; i++)
        words[i] = i < 16 ? (uint32_t)block[4 * i] << 24 | (uint32_t)block[4 * i + 1] << 16 |
                                (uint32_t)block[4 * i + 2] << 8 | block[4 * i + 3]
                          : rotated(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1);
    memcpy(v, state, sizeof v);
    for (size_t i = 0; i < 80; i++) {
        uint32_t mixed = i < 20   ? ((v[1] & v[2]) | (~v[1] & v[3])) + 0x5A827999
                         : i < 40 ? (v[1] ^ v[2] ^ v[3]) + 0x6ED9EBA1
                         : i < 60 ? ((v[1] & v[2]) | (v[1] & v[3]) | (v[2] & v[3])) + 0x8F1BBCDC
                                  : (v[1] ^ v[2] ^ v[3]) + 0xCA62C1D6;
        uint32_t next[] = {rotated(v[0], 5) + mixed + v[4] + words[i], v[0], rotated(v[1], 30), v[2], v[3]};
        memcpy(v, next, sizeof v);
    }
    for (size_t i = 0; i < 5; i++)
        state[i] += v[i];
}

Str o3de_source_guid(Arena *arena, Str path) {
    uint32_t state[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
    size_t size = (path.size + 8) / BLOCK * BLOCK + BLOCK;
    uint8_t *padded = ARENA_ARRAY(arena, uint8_t, size);
    fold_case(path, (char *)padded);
    padded[path.size] = 0x80;
    for (size_t i = 0; i < 8; i++)
        padded[size - 1 - i] = (uint8_t)((uint64_t)path.size * 8 >> 8 * i);
    for (size_t at = 0; at < size; at += BLOCK)
        mix_block(state, padded + at);
    return str_format(arena, "{%08X-%04X-%04X-%04X-%04X%08X}", state[0], state[1] >> 16, (state[1] & 0x5FFF) | 0x5000,
                      (state[2] >> 16 & 0xBFFF) | 0x8000, state[2] & 0xFFFF, state[3]);
}
