// Taking text apart, and printing it again.
#include "json/syntax.h"

#include "json/scan.h"
#include "json/writer.h"

static Str between(Str text, size_t from, size_t to) {
    return (Str){text.data + from, to - from};
}

Syntax *syntax_parse(Arena *arena, Str file, Str bytes, Diags *diags) {
    Json json = json_parse(arena, file, bytes, (JsonOptions){0}, diags);
    if (!json_exists(json))
        return NULL;
    Str text = json.document->text;
    Syntax *root = ARENA_NEW(arena, Syntax);
    *root = (Syntax){arena, .layout = {.before = str_prefix(text, json.node->value)}, .source = json};
    root->layout.after = str_skip(text, json.node->value + json_source(json).size);
    return root;
}

JsonKind syntax_kind(const Syntax *item) {
    return item ? json_kind(item->source) : JSON_MISSING;
}

// Where the comments that finish this line end. If anything else follows them, they are the next item's.
static size_t end_of_line_comments(Str text, size_t start) {
    size_t end = start;
    for (size_t at = start;;) {
        while (text.data[at] == ' ' || text.data[at] == '\t')
            at++;
        Str rest = str_skip(text, at);
        if (str_starts_with(rest, "//"))
            end = at += MIN(str_find(rest, '\n'), str_find(str_prefix(rest, str_find(rest, '\n')), '\r'));
        else if (str_starts_with(rest, "/*"))
            end = at += str_find_text(str_skip(rest, 2), STR("*/")) + 4;
        else
            return text.data[at] == '\n' || text.data[at] == '\r' ? end : start;
    }
}

static void index_member(Syntax *object, Syntax *member) {
    uint32_t index = str_map_add(object->arena, &object->by_key, member->key, (uint32_t)object->known.count);
    if (index == object->known.count)
        VEC_PUSH(object->arena, &object->known, member);
    object->known.items[index] = member;
}

void syntax_link(Syntax *container, Syntax *previous, Syntax *item) {
    item->parent = container;
    item->previous = previous;
    item->next = previous ? previous->next : container->first;
    *(previous ? &previous->next : &container->first) = item;
    *(item->next ? &item->next->previous : &container->last) = item;
    container->count++;
    if (container->known.count)
        index_member(container, item);
}

static void open_up(Syntax *container) {
    Str text = container->source.document->text;
    size_t at = container->source.node->value + 1;
    container->is_open = true;
    JSON_EACH (json, container->source) {
        size_t start = json.node->key ? json.node->key : json.node->value;
        Syntax *item = ARENA_NEW(container->arena, Syntax);
        *item = (Syntax){container->arena,
                         json_key(json),
                         {.before = between(text, at, start), .head = between(text, start, json.node->value)},
                         .source = json};
        at = json.node->value + json_source(json).size;
        size_t comma = json_skip_blank(text, at);
        container->ends_with_comma = text.data[comma] == ',';
        if (container->ends_with_comma) {
            item->layout.gap = between(text, at, comma);
            at = comma + 1;
        }
        item->layout.after = between(text, at, end_of_line_comments(text, at));
        at += item->layout.after.size;
        syntax_link(container, container->last, item);
    }
    container->closing = between(text, at, json_skip_blank(text, at));
}

Syntax *syntax_first(Syntax *container) {
    if (syntax_kind(container) < JSON_ARRAY)
        return NULL;
    if (!container->is_open)
        open_up(container);
    return container->first;
}

Syntax *syntax_find(Syntax *object, Str key) {
    enum { FEW = 16 };
    Syntax *member = syntax_kind(object) == JSON_OBJECT ? syntax_first(object) : NULL;
    if (!member || object->count <= FEW) {
        while (member && !str_equal(member->key, key))
            member = member->next;
        return member;
    }
    for (member = object->known.count ? NULL : member; member; member = member->next)
        index_member(object, member);
    uint32_t index = str_map_get(&object->by_key, key);
    member = index == NO_INDEX ? NULL : object->known.items[index];
    return member && member->parent == object && str_equal(member->key, key) ? member : NULL;
}

static bool holds(const Syntax *item, uint32_t offset) {
    const JsonNode *node = item->source.node;
    return node->value <= offset && offset <= node[node->size - 1].value;
}

static Syntax *next_outside(Syntax *item) {
    while (item && !item->next)
        item = item->parent;
    return item ? item->next : NULL;
}

Syntax *syntax_at(Syntax *root, Syntax *near, uint32_t value_offset) {
    Syntax *item = near && near->source.node->value <= value_offset ? near : root;
    while (item && item->source.node->value != value_offset)
        item = holds(item, value_offset) ? syntax_first(item) : next_outside(item);
    return item;
}

Str syntax_newline(const Syntax *item) {
    while (item->parent)
        item = item->parent;
    Str text = item->source.document->text;
    size_t first = str_find(text, '\n');
    return first != NOT_FOUND && first > 0 && text.data[first - 1] == '\r' ? STR("\r\n") : STR("\n");
}

static void print_value(Buffer *out, const Syntax *item);

static void print_item(Buffer *out, const Syntax *item, bool has_comma) {
    buffer_add(out, item->layout.before);
    buffer_add(out, item->layout.head);
    print_value(out, item);
    // A comment before the comma stays when the comma goes.
    if (has_comma || str_trim(item->layout.gap).size)
        buffer_add(out, item->layout.gap);
    if (has_comma)
        buffer_add_char(out, ',');
    buffer_add(out, item->layout.after);
}

static bool starts_line(Str text) {
    return str_starts_with(text, "\n") || str_starts_with(text, "\r");
}

static void print_dispute(Buffer *out, const Syntax *item, bool has_comma) {
    static const char *const markers[] = {"<<<<<<< ours", "=======", ">>>>>>> theirs"};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        const Syntax *side = i < 2 ? item->dispute->sides[i] : NULL;
        buffer_add(out, syntax_newline(item));
        buffer_add_text(out, markers[i]);
        if (!side)
            continue;
        buffer_add(out, starts_line(side->layout.before) ? (Str){0} : syntax_newline(item));
        print_item(out, side, has_comma);
    }
}

static void print_value(Buffer *out, const Syntax *container) {
    if (!container->is_open) {
        buffer_add(out, json_source(container->source));
        return;
    }
    buffer_add_char(out, syntax_kind(container) == JSON_OBJECT ? '{' : '[');
    for (const Syntax *item = container->first; item; item = item->next) {
        (item->dispute ? print_dispute : print_item)(out, item, item->next || container->ends_with_comma);
        // Nothing may follow a marker or a line comment on its line.
        bool ends_line = item->dispute || str_find_text(item->layout.after, STR("//")) != NOT_FOUND;
        if (ends_line && !(item->next && item->next->dispute) &&
            !starts_line(str_skip_spaces(item->next ? item->next->layout.before : container->closing)))
            buffer_add(out, syntax_newline(item));
    }
    buffer_add(out, container->closing);
    buffer_add_char(out, syntax_kind(container) == JSON_OBJECT ? '}' : ']');
}

Str syntax_text(const Syntax *item) {
    Buffer out = {.arena = item->arena};
    print_item(&out, item, false);
    return buffer_text(&out);
}

Str syntax_value_text(const Syntax *item) {
    Buffer out = {.arena = item->arena};
    if (!item->is_open)
        return json_source(item->source);
    print_value(&out, item);
    return buffer_text(&out);
}

static void write_compact(JsonWriter *writer, const Syntax *item) {
    bool is_object = syntax_kind(item) == JSON_OBJECT;
    if (!item->is_open) {
        json_write_copy(writer, item->source);
        return;
    }
    (is_object ? json_begin_object : json_begin_array)(writer);
    for (const Syntax *child = item->first; child; child = child->next)
        write_compact(is_object ? json_write_key(writer, child->key) : writer, child);
    (is_object ? json_end_object : json_end_array)(writer);
}

Str syntax_compact(const Syntax *item) {
    if (!item)
        return (Str){0};
    Buffer out = {.arena = item->arena};
    write_compact(&(JsonWriter){.out = &out}, item);
    return buffer_text(&out);
}

static bool is_same_number(Number a, Number b) {
    return a.is_integer && b.is_integer ? a.magnitude == b.magnitude && a.real == b.real : a.real == b.real;
}

bool syntax_means_same(Syntax *a, Syntax *b) {
    if (!a || !b || syntax_kind(a) != syntax_kind(b))
        return a == b;
    if (!a->is_open && !b->is_open && str_equal(json_source(a->source), json_source(b->source)))
        return true;
    if (syntax_kind(a) == JSON_NUMBER)
        return is_same_number(json_number(a->source), json_number(b->source));
    if (syntax_kind(a) < JSON_ARRAY)
        return syntax_kind(a) == JSON_STRING && str_equal(json_string(a->source), json_string(b->source));
    Syntax *other = syntax_first(b);
    SYNTAX_EACH (item, a) {
        if (!other || !syntax_means_same(item, syntax_kind(a) == JSON_OBJECT ? syntax_find(b, item->key) : other))
            return false;
        other = other->next;
    }
    return !other;
}
