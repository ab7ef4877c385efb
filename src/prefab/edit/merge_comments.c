// A comment that either side has written is kept, or else its item is a conflict.
#include "prefab/edit/merge.h"

#include "json/scan.h"

// Without their indentation. The text starts outside any string or comment.
static StrVec comment_lines(Arena *arena, Str text) {
    StrVec lines = {0};
    for (size_t at = 0; at < text.size;) {
        size_t end = json_skip_blank(text, at);
        for (Str blank = {text.data + at, end - at}; blank.size;) {
            Str line = str_trim(str_cut(&blank, '\n'));
            if (line.size)
                VEC_PUSH(arena, &lines, line);
        }
        at = end < text.size && text.data[end] == '"' ? json_skip_string(text, end) : end + 1;
    }
    return lines;
}

// A line that `side` has more often than `base`, and more often than `kept`.
static Str lost_line(Arena *arena, Str base, Str side, Str kept) {
    StrVec lines = str_equal(side, base) ? (StrVec){0} : comment_lines(arena, side);
    if (!lines.count)
        return (Str){0};
    enum { SIDE, BASE, KEPT };
    StrVec versions[] = {lines, comment_lines(arena, base), comment_lines(arena, kept)};
    size_t *counts[COUNT_OF(versions)];
    StrMap firsts = {0};
    for (uint32_t i = 0; i < lines.count; i++)
        str_map_add(arena, &firsts, lines.items[i], i);
    for (size_t version = 0; version < COUNT_OF(versions); version++) {
        counts[version] = ARENA_ARRAY(arena, size_t, lines.count);
        VEC_EACH (const Str, line, &versions[version])
            if (str_map_get(&firsts, *line) != NO_INDEX)
                counts[version][str_map_get(&firsts, *line)]++;
    }
    for (size_t i = 0; i < lines.count; i++)
        if (counts[SIDE][i] > MAX(counts[BASE][i], counts[KEPT][i]))
            return lines.items[i];
    return (Str){0};
}

static Str text_inside(const Syntax *item) {
    return item ? syntax_value_text(item) : (Str){0};
}

Str merge_comment_lost_inside(const Syntax *base, const Syntax *side, const Syntax *kept) {
    return side ? lost_line(side->arena, text_inside(base), text_inside(side), text_inside(kept)) : (Str){0};
}

static Str text_around(Syntax *item) {
    const Layout *layout = &item->layout;
    syntax_first(item);
    return str_format(item->arena, "%.*s%.*s\n%.*s\n%.*s\n%.*s", STR_ARG(layout->before), STR_ARG(layout->head),
                      STR_ARG(layout->gap), STR_ARG(layout->after), STR_ARG(item->closing));
}

Str merge_comment_lost_around(Syntax *base, Syntax *side) {
    return lost_line(side->arena, text_around(base), text_around(side), (Str){0});
}

static void merge_comment(Arena *arena, Str base, Str *ours, Str theirs) {
    if (str_equal(str_trim(theirs), str_trim(base)) || str_equal(str_trim(theirs), str_trim(*ours)))
        return;
    bool ends_open = str_find_text(str_skip(theirs, str_find_last(theirs, '\n') + 1), STR("//")) != NOT_FOUND;
    if (str_equal(str_trim(*ours), str_trim(base)))
        *ours = theirs;
    else if (str_trim(theirs).size)
        *ours = ends_open ? str_format(arena, "%.*s%.*s", STR_ARG(*ours), STR_ARG(theirs))
                          : str_format(arena, "%.*s%.*s", STR_ARG(theirs), STR_ARG(*ours));
}

Str merge_comments_around(Three items) {
    Arena *arena = items.ours->arena;
    Layout base = items.base ? items.base->layout : (Layout){0};
    Layout *ours = &items.ours->layout;
    const Layout *theirs = &items.theirs->layout;
    merge_comment(arena, base.before, &ours->before, theirs->before);
    merge_comment(arena, base.gap, &ours->gap, theirs->gap);
    merge_comment(arena, base.after, &ours->after, theirs->after);
    // A head holds the key too, so two cannot be joined.
    Str lost = lost_line(arena, base.head, theirs->head, ours->head);
    if (!lost.size || !str_equal(items.ours->key, items.theirs->key) ||
        lost_line(arena, base.head, ours->head, theirs->head).size)
        return lost;
    ours->head = theirs->head;
    return (Str){0};
}

void merge_closing_comments(Three objects) {
    Syntax *ours = objects.ours;
    if (objects.theirs)
        merge_comment(ours->arena, objects.base ? objects.base->closing : (Str){0}, &ours->closing,
                      objects.theirs->closing);
}
