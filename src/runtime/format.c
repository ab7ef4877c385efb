#include "runtime/format.h"

#include <string.h>

uint64_t pcf_fnv(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *byte = (const unsigned char *)bytes;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ byte[i]) * 0x100000001b3ULL;
    return hash;
}

// Each step can be undone, so a change within one word always changes the result.
static uint64_t checksum_step(uint64_t lane, uint64_t word) {
    lane = (lane ^ word) * 0x9e3779b97f4a7c15ULL;
    return lane ^ (lane >> 29);
}

uint64_t pcf_checksum(const void *file, size_t size) {
    const unsigned char *at = (const unsigned char *)file + offsetof(pcf_header, size);
    size_t left = size - offsetof(pcf_header, size);
    uint64_t lanes[4] = {1, 2, 3, 4};
    for (; left >= sizeof lanes; at += sizeof lanes, left -= sizeof lanes) {
        uint64_t words[4];
        memcpy(words, at, sizeof words);
        for (int i = 0; i < 4; i++)
            lanes[i] = checksum_step(lanes[i], words[i]);
    }
    uint64_t sum = pcf_fnv(PCF_FNV_START, at, left);
    for (int i = 0; i < 4; i++)
        sum = checksum_step(sum, lanes[i]);
    return sum;
}
