// Changes that follow the layout of the text around them.
#include "json/scan.h"
#include "json/syntax.h"
#include "json/writer.h"

bool syntax_set_value(Syntax *item, Str json) {
    Json value = json_parse(item->arena, (Str){0}, json, (JsonOptions){0}, NULL);
    if (json_exists(value))
        *item = (Syntax){
            item->arena,       item->key, item->layout, value, .parent = item->parent, .previous = item->previous,
            .next = item->next};
    return json_exists(value);
}

void syntax_set_string(Syntax *item, Str text) {
    syntax_set_value(item, json_quoted(item->arena, text));
}

void syntax_rename(Syntax *member, Str key) {
    Syntax *object = member->parent;
    Str after_key = str_skip(member->layout.head, json_skip_string(member->layout.head, 0));
    member->layout.head = str_format(member->arena, "%s%.*s", json_quoted(member->arena, key).data, STR_ARG(after_key));
    syntax_unlink(member);
    member->key = key;
    syntax_link(object, member->previous, member);
}

Syntax *syntax_insert(Syntax *container, Syntax *previous, Str key, Layout layout, Str json) {
    Syntax *item = ARENA_NEW(container->arena, Syntax);
    *item = (Syntax){container->arena, key, .layout = layout};
    syntax_first(container);
    if (!syntax_set_value(item, json))
        return NULL;
    syntax_link(container, previous, item);
    return item;
}

void syntax_unlink(Syntax *item) {
    Syntax *container = item->parent;
    *(item->previous ? &item->previous->next : &container->first) = item->next;
    *(item->next ? &item->next->previous : &container->last) = item->previous;
    container->count--;
    item->parent = NULL;
}

static bool starts_own_line(const Syntax *item) {
    return str_find(item->layout.before, '\n') != NOT_FOUND;
}

// Of the line that it is on.
static Str indent_of(const Syntax *item) {
    while (item && !starts_own_line(item))
        item = item->previous ? item->previous : item->parent;
    Str line = item ? str_skip(item->layout.before, str_find_last(item->layout.before, '\n') + 1) : (Str){0};
    return str_prefix(line, line.size - str_skip_spaces(line).size);
}

static Str indent_step(const Syntax *item) {
    while (item->parent)
        item = item->parent;
    return item->first && indent_of(item->first).size ? indent_of(item->first) : STR("  ");
}

static Str new_line(const Syntax *item, Str more) {
    return str_format(item->arena, "%.*s%.*s%.*s", STR_ARG(syntax_newline(item)), STR_ARG(indent_of(item)),
                      STR_ARG(more));
}

Syntax *syntax_add(Syntax *container, Str key, Str json, bool spread) {
    bool is_object = syntax_kind(container) == JSON_OBJECT;
    Layout layout = {.head = is_object ? str_format(container->arena, "%s: ", json_quoted(container->arena, key).data)
                                       : (Str){0}};
    if (syntax_first(container)) {
        layout.before = starts_own_line(container->last) ? new_line(container->last, (Str){0}) : STR(" ");
    } else if (spread || str_find(container->closing, '\n') != NOT_FOUND) {
        layout.before = new_line(container, indent_step(container));
        container->closing = str_trim(container->closing).size ? container->closing : new_line(container, (Str){0});
    } else if (is_object) {
        layout.before = STR(" ");
        container->closing = container->closing.size ? container->closing : STR(" ");
    }
    return syntax_insert(container, container->last, key, layout, json);
}

Syntax *syntax_ensure(Syntax *object, Str key, bool spread) {
    Syntax *member = syntax_find(object, key);
    if (member && syntax_kind(member) != JSON_OBJECT)
        syntax_set_value(member, STR("{}"));
    return member ? member : syntax_add(object, key, STR("{}"), spread);
}

void syntax_remove(Syntax *item) {
    Syntax *container = item->parent;
    Syntax *next = item->next;
    // The next item on its line takes its place there.
    if (next && (!item->previous || starts_own_line(item)) && !starts_own_line(next) &&
        str_trim(next->layout.before).size == 0)
        next->layout.before = str_trim(item->layout.before).size == 0 ? item->layout.before
                              : starts_own_line(item)                 ? new_line(item, (Str){0})
                                                                      : STR(" ");
    syntax_unlink(item);
    if (!container->first) {
        container->ends_with_comma = false;
        container->closing = str_trim(container->closing).size ? container->closing : (Str){0};
    }
}
