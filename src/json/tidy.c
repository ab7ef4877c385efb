#include "json/tidy.h"

#include "json/writer.h"

enum { LINE_WIDTH = 120 };

typedef struct Tidier {
    Buffer out;
    size_t line_start;
} Tidier;

static void new_line(Tidier *tidier, size_t depth) {
    buffer_add_char(&tidier->out, '\n');
    tidier->line_start = tidier->out.size;
    buffer_fill(&tidier->out, ' ', 2 * depth);
}

// With a depth of zero, all stays on this line.
static void write_items(Tidier *tidier, Json container, size_t depth);

// Siblings that are entities read best one below the other, however short they are.
static bool prefers_lines(Json value) {
    bool has_list = false;
    JSON_EACH (member, value)
        has_list |= str_is(json_key(member), "overrides");
    return has_list || str_is(json_key(value), "entities") || str_is(json_key(value), "overrides");
}

static void write_value(Tidier *tidier, Json value, size_t depth) {
    size_t start = tidier->out.size;
    if (json_kind(value) < JSON_ARRAY) {
        buffer_add(&tidier->out, json_source(value));
        return;
    }
    // Each value takes a character at least, so a large one need not be tried.
    bool may_fit = !depth || (value.node->size < LINE_WIDTH && !prefers_lines(value));
    if (may_fit)
        write_items(tidier, value, 0);
    if (!depth || (may_fit && tidier->out.size - tidier->line_start < LINE_WIDTH))
        return;
    tidier->out.size = start;
    write_items(tidier, value, depth + 1);
}

static void write_items(Tidier *tidier, Json container, size_t depth) {
    Buffer *out = &tidier->out;
    bool is_object = json_kind(container) == JSON_OBJECT;
    bool is_first = true;
    buffer_add_char(out, is_object ? '{' : '[');
    JSON_EACH (item, container) {
        buffer_add_text(out, is_first ? "" : ",");
        if (depth)
            new_line(tidier, depth);
        else if (is_object || !is_first)
            buffer_add_char(out, ' ');
        if (is_object)
            json_write_key(&(JsonWriter){.out = out}, json_key(item));
        write_value(tidier, item, depth);
        is_first = false;
    }
    if (depth && !is_first)
        new_line(tidier, depth - 1);
    else if (is_object && !is_first)
        buffer_add_char(out, ' ');
    buffer_add_char(out, is_object ? '}' : ']');
}

Str json_tidy(Arena *arena, Str json) {
    Tidier tidier = {.out = {.arena = arena}};
    write_items(&tidier, json_parse(arena, (Str){0}, json, (JsonOptions){.allow_duplicates = true}, NULL), 1);
    buffer_add_char(&tidier.out, '\n');
    return buffer_text(&tidier.out);
}
