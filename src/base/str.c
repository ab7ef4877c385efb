#include "base/str.h"

#include <stdio.h>

int char_hex_digit(char c) {
    char lower = char_lower(c);
    if (char_is_digit(c))
        return c - '0';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool str_ends_with(Str text, const char *suffix) {
    size_t size = strlen(suffix);
    return size <= text.size && str_is(str_skip(text, text.size - size), suffix);
}

bool str_equal_folded(Str a, Str b) {
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (char_lower(a.data[i]) != char_lower(b.data[i]))
            return false;
    return true;
}

bool str_ends_with_folded(Str text, const char *suffix) {
    size_t size = strlen(suffix);
    return size <= text.size && str_equal_folded(str_skip(text, text.size - size), str_from(suffix));
}

int str_compare(Str a, Str b) {
    int order = a.size && b.size ? memcmp(a.data, b.data, MIN(a.size, b.size)) : 0;
    return order ? order : COMPARE(a.size, b.size);
}

int str_compare_items(const void *a, const void *b) {
    return str_compare(*(const Str *)a, *(const Str *)b);
}

size_t str_find(Str text, char c) {
    const char *found = text.size ? memchr(text.data, c, text.size) : NULL;
    return found ? (size_t)(found - text.data) : NOT_FOUND;
}

size_t str_find_last(Str text, char c) {
    for (size_t i = text.size; i-- > 0;)
        if (text.data[i] == c)
            return i;
    return NOT_FOUND;
}

size_t str_find_text(Str text, Str part) {
    for (size_t i = 0; i + part.size <= text.size; i++)
        if ((part.size == 0 || text.data[i] == part.data[0]) &&
            str_equal(str_prefix(str_skip(text, i), part.size), part))
            return i;
    return NOT_FOUND;
}

Str str_trim(Str text) {
    while (text.size && char_is_space(text.data[0]))
        text = str_skip(text, 1);
    while (text.size && char_is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

Str str_cut(Str *rest, char separator) {
    Str head = str_prefix(*rest, str_find(*rest, separator));
    *rest = str_skip(*rest, head.size + 1);
    return head;
}

Str str_next_word(Str *line) {
    size_t size = 0;
    *line = str_skip_spaces(*line);
    while (size < line->size && !char_is_space(line->data[size]))
        size++;
    Str word = str_prefix(*line, size);
    *line = str_skip(*line, size);
    return word;
}

Str str_next_line(Str *rest) {
    size_t size = 0;
    while (rest->size && char_is_space(rest->data[0]))
        *rest = str_skip(*rest, 1);
    while (size < rest->size && rest->data[size] != '\n' && rest->data[size] != '\r')
        size++;
    Str line = str_prefix(*rest, size);
    *rest = str_skip(*rest, size);
    return str_trim(line);
}

size_t str_index(const StrVec *list, Str text) {
    for (size_t i = 0; i < list->count; i++)
        if (str_equal(list->items[i], text))
            return i;
    return NOT_FOUND;
}

size_t str_choice(Str text, const char *const *names) {
    for (size_t i = 0; names[i]; i++)
        if ((text.size == 0 || text.data[0] == names[i][0]) && str_is(text, names[i]))
            return i;
    return NOT_FOUND;
}

Str str_copy(Arena *arena, Str text) {
    char *copy = ARENA_RAW(arena, char, text.size + 1);
    memcpy(copy, str_chars(text), text.size);
    copy[text.size] = 0;
    return (Str){copy, text.size};
}

Str str_replace(Arena *arena, Str text, char from, char to) {
    char *copy = (char *)str_copy(arena, text).data;
    for (size_t i = 0; i < text.size; i++)
        if (copy[i] == from)
            copy[i] = to;
    return (Str){copy, text.size};
}

static void buffer_vformat(Buffer *buffer, const char *format, va_list arguments) {
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int result = vsnprintf(small, sizeof small, format, arguments);
    size_t size = result > 0 ? (size_t)result : 0;
    if (size < sizeof small)
        buffer_add_bytes(buffer, small, size);
    else
        vsnprintf(buffer_extend(buffer, size), size + 1, format, again);
    va_end(again);
}

Str str_vformat(Arena *arena, const char *format, va_list arguments) {
    Buffer buffer = {.arena = arena};
    buffer_vformat(&buffer, format, arguments);
    return buffer_text(&buffer);
}

Str str_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str text = str_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

// One spare byte always remains for buffer_text's zero.
void buffer_reserve(Buffer *buffer, size_t extra) {
    if (buffer->capacity - buffer->size > extra)
        return;
    size_t capacity = MAX(buffer->capacity * 2, buffer->size + extra + 1);
    buffer->data = arena_resize(buffer->arena, buffer->data, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void buffer_fill(Buffer *buffer, char c, size_t count) {
    memset(buffer_extend(buffer, count), c, count);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(buffer, format, arguments);
    va_end(arguments);
}

Str buffer_text(Buffer *buffer) {
    *buffer_extend(buffer, 0) = 0;
    return (Str){buffer->data, buffer->size};
}

Str str_skip_spaces(Str text) {
    while (text.size && (text.data[0] == ' ' || text.data[0] == '\t'))
        text = str_skip(text, 1);
    return text;
}
