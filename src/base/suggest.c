#include "base/suggest.h"

#include "base/path.h"

// Long names are compared by their ends, where paths differ.
enum { COMPARED_SIZE = 64 };

static Str compared_part(Str name) {
    return str_skip(name, name.size > COMPARED_SIZE ? name.size - COMPARED_SIZE : 0);
}

// Insertions, deletions, changes and swaps of neighbours, with case ignored.
static size_t edit_distance(Str a, Str b) {
    size_t rows[3][COMPARED_SIZE + 1];
    for (size_t j = 0; j <= b.size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        char here = char_lower(a.data[i - 1]);
        row[0] = i;
        for (size_t j = 1; j <= b.size; j++) {
            char there = char_lower(b.data[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + (here != there));
            if (i > 1 && j > 1 && here == char_lower(b.data[j - 2]) && there == char_lower(a.data[i - 2]))
                row[j] = MIN(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

static size_t distance_to(const Suggestions *suggestions, Str name) {
    return edit_distance(compared_part(suggestions->wrong), compared_part(name));
}

static size_t widest_slip(Str wrong) {
    return wrong.size < 3 ? 0 : wrong.size < 6 ? 1 : 2;
}

static void offer_at(Suggestions *suggestions, Str name, size_t distance) {
    size_t at = suggestions->count;
    suggestions->offered++;
    suggestions->count = MIN(at + 1, SUGGESTION_LIMIT);
    for (; at > 0 && suggestions->distances[at - 1] > distance; at--) {
        if (at < SUGGESTION_LIMIT) {
            suggestions->names[at] = suggestions->names[at - 1];
            suggestions->distances[at] = suggestions->distances[at - 1];
        }
    }
    if (at < SUGGESTION_LIMIT) {
        suggestions->names[at] = name;
        suggestions->distances[at] = distance;
    }
}

void suggest_offer(Suggestions *suggestions, Str name) {
    offer_at(suggestions, name, distance_to(suggestions, name));
}

// A "#" starts a part only after the extension.
static Str asset_file_name(Str name) {
    size_t dot = MIN(str_find(name, '.'), name.size);
    size_t part = str_find(str_skip(name, dot), '#');
    return path_file_name(part == NOT_FOUND ? name : str_prefix(name, dot + part));
}

static Str extension_of(Str file) {
    return str_skip(file, MIN(str_find_last(file, '.'), file.size));
}

void suggest_offer_asset(Suggestions *suggestions, Str name) {
    Str wrong = asset_file_name(suggestions->wrong);
    Str file = asset_file_name(name);
    if (str_equal_folded(str_prefix(wrong, str_find(wrong, '.')), str_prefix(file, str_find(file, '.'))))
        offer_at(suggestions, name, MIN(distance_to(suggestions, name), widest_slip(suggestions->wrong)));
    else if (!extension_of(wrong).size || str_equal_folded(extension_of(wrong), extension_of(file)))
        suggest_offer(suggestions, name);
}

void suggest_offer_all(Suggestions *suggestions, const char *const *names) {
    for (; *names; names++)
        suggest_offer(suggestions, str_from(*names));
}

bool suggest_is_close(const Suggestions *suggestions) {
    return suggestions->count > 0 && suggestions->distances[0] <= widest_slip(suggestions->wrong);
}

Str suggest_text(Arena *arena, const Suggestions *suggestions) {
    if (suggest_is_close(suggestions) || suggestions->count == 1)
        return str_format(arena, "; did you mean \"%.*s\"?", STR_ARG(suggestions->names[0]));
    Buffer text = {.arena = arena};
    const char *lead = suggestions->offered > suggestions->count ? "; the nearest are " : "; use one of ";
    for (size_t i = 0; i < suggestions->count; i++)
        buffer_format(&text, "%s\"%.*s\"", i ? ", " : lead, STR_ARG(suggestions->names[i]));
    return buffer_text(&text);
}
