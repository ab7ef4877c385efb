// Text and bytes as a pointer and a length, and a buffer to build them in.
#pragma once

#include "base/compiler.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

// Zero is empty.
typedef struct Str {
    const char *data;
    size_t size;
} Str;

typedef VEC(Str) StrVec;

#define STR(literal) ((Str){literal, sizeof(literal) - 1})
// The two arguments of "%.*s".
#define STR_ARG(text) (int)(text).size, str_chars(text)
#define NOT_FOUND SIZE_MAX

static inline const char *str_chars(Str text) {
    return text.data ? text.data : "";
}

static inline Str str_from(const char *text) {
    return (Str){text, text ? strlen(text) : 0};
}

static inline bool str_equal(Str a, Str b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool str_is(Str text, const char *other) {
    return str_equal(text, str_from(other));
}

// Both stop at the end of the text.
static inline Str str_prefix(Str text, size_t size) {
    return (Str){text.data, MIN(size, text.size)};
}

static inline Str str_skip(Str text, size_t size) {
    return size < text.size ? (Str){text.data + size, text.size - size} : (Str){0};
}

static inline bool str_starts_with(Str text, const char *prefix) {
    return str_is(str_prefix(text, strlen(prefix)), prefix);
}

static inline bool char_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool char_is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool char_is_word(char c) {
    return char_is_letter(c) || char_is_digit(c) || c == '_';
}

static inline bool char_is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline char char_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

// Its value, or -1.
int char_hex_digit(char c);

bool str_ends_with(Str text, const char *suffix);
// These two ignore the case of ASCII letters.
bool str_equal_folded(Str a, Str b);
bool str_ends_with_folded(Str text, const char *suffix);
int str_compare(Str a, Str b);
// For sorting arrays of Str, and of structs that start with one.
int str_compare_items(const void *a, const void *b);
size_t str_find(Str text, char c);
size_t str_find_last(Str text, char c);
size_t str_find_text(Str text, Str part);
Str str_trim(Str text);
// Past the spaces and tabs at its start.
Str str_skip_spaces(Str text);
// Returns what precedes the separator, and leaves what follows it in `rest`.
Str str_cut(Str *rest, char separator);
// These two take from the start of their argument. A line is trimmed, and empty only at the end of the text.
Str str_next_word(Str *line);
Str str_next_line(Str *rest);
size_t str_index(const StrVec *list, Str text);
// The index among names that end with a null, or NOT_FOUND.
size_t str_choice(Str text, const char *const *names);

// Strings that are made in an arena end with a zero that `size` leaves out.
Str str_copy(Arena *arena, Str text);
Str str_replace(Arena *arena, Str text, char from, char to);
Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
Str str_vformat(Arena *arena, const char *format, va_list arguments);

// Set `arena`, and leave the rest zero.
typedef struct Buffer {
    Arena *arena;
    char *data;
    size_t size;
    size_t capacity;
} Buffer;

void buffer_reserve(Buffer *buffer, size_t extra);

// Returns the new bytes, not cleared.
static inline char *buffer_extend(Buffer *buffer, size_t size) {
    if (buffer->capacity - buffer->size <= size)
        buffer_reserve(buffer, size);
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline void buffer_add_bytes(Buffer *buffer, const void *bytes, size_t size) {
    if (size > 0)
        memcpy(buffer_extend(buffer, size), bytes, size);
}

static inline void buffer_add(Buffer *buffer, Str text) {
    buffer_add_bytes(buffer, text.data, text.size);
}

static inline void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, str_from(text));
}

static inline void buffer_add_char(Buffer *buffer, char c) {
    *buffer_extend(buffer, 1) = c;
}

void buffer_fill(Buffer *buffer, char c, size_t count);
void buffer_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
// Valid until the buffer grows.
Str buffer_text(Buffer *buffer);
