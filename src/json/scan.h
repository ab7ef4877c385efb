// What parsing and reading share.
#pragma once

#include "base/str.h"

// Past white space and comments. It stops at a block comment that never ends.
size_t json_skip_blank(Str text, size_t at);

// Past the string whose opening quote is there.
static inline size_t json_skip_string(Str text, size_t quote) {
    size_t at = quote + 1;
    while (at < text.size && text.data[at] != '"')
        at += text.data[at] == '\\' ? 2 : 1;
    return at + 1;
}

// Printable ASCII other than a quote or a backslash.
static inline bool json_is_plain(char c) {
    return (unsigned char)c - 0x20U < 0x5f && c != '"' && c != '\\';
}

// How many bytes at the start are plain. It looks at eight at a time.
static inline size_t json_plain_run(Str text) {
    const uint64_t ones = 0x0101010101010101ULL;
    size_t at = 0;
    for (; at + sizeof ones <= text.size; at += sizeof ones) {
        uint64_t bytes;
        memcpy(&bytes, text.data + at, sizeof bytes);
        uint64_t stops = ((bytes ^ ones * '"') - ones) | ((bytes ^ ones * '\\') - ones) | (bytes - ones * ' ') |
                         (bytes + ones) | bytes;
        if (stops & ones * 0x80)
            return at + trailing_zeros(stops & ones * 0x80) / 8;
    }
    while (at < text.size && json_is_plain(text.data[at]))
        at++;
    return at;
}
