#include "import/unity/yaml.h"

#include "base/number.h"
#include "base/text.h"

enum { NO_INDENT = -1 };

typedef struct Parser {
    Arena *arena;
    Arena scratch;
    YamlFile *file;
    Diags *diags;
    const char *at;
    const char *line_end; // Before the line's break.
    const char *next;     // Where the next line starts.
    const char *end;
    ptrdiff_t indent;   // Of `at`. NO_INDENT at a document's header and at the end.
    size_t blank_lines; // Before this one.
    size_t depth;
    VEC(Yaml) open; // The items so far of every container that is being read.
    bool has_failed;
} Parser;

static Str rest_of_line(const Parser *parser) {
    return (Str){parser->at, (size_t)(parser->line_end - parser->at)};
}

static void fail(Parser *parser, const char *cause) {
    Str text = parser->file->text;
    Str line = rest_of_line(parser);
    bool is_conflict =
        str_starts_with(line, "<<<<<<<") || str_starts_with(line, "=======") || str_starts_with(line, ">>>>>>>");
    if (!parser->has_failed) {
        diag_report(parser->diags, DIAG_SCENE_DAMAGED,
                    (Place){parser->file->file, text, (size_t)(parser->at - text.data), line.size}, "%s",
                    is_conflict ? "this is a merge conflict's marker" : cause);
        diag_note(parser->diags, is_conflict ? "fix: finish the merge"
                                             : "fix: save the file in Unity again, or restore it from version control");
    }
    parser->has_failed = true;
    parser->at = parser->line_end = parser->next = parser->end;
    parser->indent = NO_INDENT;
}

static void find_line_end(Parser *parser) {
    const char *stop = parser->at < parser->end ? memchr(parser->at, '\n', (size_t)(parser->end - parser->at)) : NULL;
    parser->next = stop ? stop + 1 : parser->end;
    parser->line_end = stop ? stop : parser->end;
    while (parser->line_end > parser->at && char_is_space(parser->line_end[-1]))
        parser->line_end--;
}

static void next_line(Parser *parser) {
    for (parser->blank_lines = 0; parser->next < parser->end; parser->blank_lines++) {
        const char *start = parser->at = parser->next;
        while (parser->at < parser->end && *parser->at == ' ')
            parser->at++;
        find_line_end(parser);
        parser->indent = parser->at - start;
        if (parser->indent == 0 && str_starts_with(rest_of_line(parser), "--- "))
            parser->indent = NO_INDENT;
        if (parser->at < parser->line_end)
            return;
    }
    parser->at = parser->line_end = parser->end;
    parser->indent = NO_INDENT;
}

static void skip_spaces(Parser *parser) {
    while (parser->at < parser->line_end && *parser->at == ' ')
        parser->at++;
}

static void set_text(Yaml *value, Str text) {
    value->kind = YAML_SCALAR;
    value->text = text.data;
    value->size = (uint32_t)text.size;
}

// ---- Scalars

// One line break is a space, and each blank line is a line break.
static void fold(Buffer *text, size_t blank_lines) {
    buffer_fill(text, blank_lines ? '\n' : ' ', MAX(blank_lines, 1));
}

static void read_plain(Parser *parser, ptrdiff_t outer_indent, Yaml *value) {
    set_text(value, rest_of_line(parser));
    next_line(parser);
    if (parser->indent <= outer_indent)
        return;
    Buffer text = {.arena = parser->arena};
    buffer_add(&text, yaml_text(value));
    for (; parser->indent > outer_indent; next_line(parser)) {
        fold(&text, parser->blank_lines);
        buffer_add(&text, rest_of_line(parser));
    }
    set_text(value, buffer_text(&text));
}

static uint32_t read_hex(Parser *parser, size_t digits) {
    uint32_t code = 0;
    for (; digits > 0 && parser->at < parser->line_end && char_hex_digit(*parser->at) >= 0; digits--)
        code = code << 4 | (uint32_t)char_hex_digit(*parser->at++);
    if (digits > 0)
        fail(parser, "this escape lacks digits");
    return code;
}

static void read_escape(Parser *parser, Buffer *text) {
    static const char letters[] = "0abtnvfre";
    static const char meanings[] = "\0\a\b\t\n\v\f\r\x1b";
    char letter = *parser->at++;
    size_t simple = str_find(STR(letters), letter);
    size_t wide = str_find(STR("N_LP"), letter);
    if (letter != 'x' && letter != 'u' && letter != 'U') {
        buffer_add_utf8(text, wide != NOT_FOUND ? (const uint32_t[]){0x85, 0xa0, 0x2028, 0x2029}[wide]
                                                : (uint8_t)(simple != NOT_FOUND ? meanings[simple] : letter));
        return;
    }
    uint32_t code = read_hex(parser, letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
    if (code >> 10 == 0x36 && str_starts_with(rest_of_line(parser), "\\u")) {
        parser->at += 2;
        code = 0x10000 + ((code & 0x3ff) << 10) + (read_hex(parser, 4) & 0x3ff);
    }
    buffer_add_utf8(text, code > 0x10ffff || code >> 11 == 0x1b ? 0xfffd : code);
}

static void read_quoted(Parser *parser, Yaml *value) {
    const char *start = parser->at;
    char quote = *parser->at++;
    Buffer text = {.arena = parser->arena};
    bool is_joined = false;
    while (parser->at < parser->end) {
        if (parser->at >= parser->line_end) {
            next_line(parser);
            if (!is_joined || parser->blank_lines)
                fold(&text, parser->blank_lines);
            is_joined = false;
            continue;
        }
        char c = *parser->at++;
        bool is_doubled = c == '\'' && parser->at < parser->line_end && *parser->at == c;
        if (c == quote && !is_doubled) {
            set_text(value, buffer_text(&text));
            return;
        }
        parser->at += c == quote;
        if (c != '\\' || quote != '"')
            buffer_add_char(&text, c);
        else if (parser->at < parser->line_end)
            read_escape(parser, &text);
        else
            is_joined = true;
    }
    parser->at = start;
    find_line_end(parser);
    fail(parser, "this quote is never closed");
}

// ---- Containers

static size_t open_container(Parser *parser) {
    if (++parser->depth > YAML_MAX_DEPTH)
        fail(parser, "values are nested deeper than the limit of 200");
    return parser->open.count;
}

static void close_container(Parser *parser, size_t first, YamlKind kind, Yaml *value) {
    value->kind = (uint8_t)kind;
    value->size = (uint32_t)(parser->open.count - first);
    value->items =
        value->size ? arena_copy(parser->arena, parser->open.items + first, value->size, sizeof(Yaml)) : NULL;
    parser->open.count = first;
    parser->depth--;
}

// The colon that ends a key on this line, or null.
static const char *find_colon(const Parser *parser) {
    const char *at = parser->at;
    if (*at == '\'' || *at == '"')
        at = memchr(at + 1, *at, (size_t)(parser->line_end - at - 1));
    bool is_quoted = at != parser->at;
    for (at = at && is_quoted ? at + 1 : at; at && at < parser->line_end; at++) {
        if (*at == ':' && (at + 1 == parser->line_end || at[1] == ' '))
            return at - parser->at <= UINT16_MAX ? at : NULL;
        if (is_quoted)
            break;
    }
    return NULL;
}

static Yaml take_key(Parser *parser, const char *colon) {
    size_t quotes = *parser->at == '\'' || *parser->at == '"';
    Yaml member = {parser->at + quotes, .key_size = (uint16_t)((size_t)(colon - parser->at) - 2 * quotes)};
    parser->at = colon + 1;
    skip_spaces(parser);
    return member;
}

// Returns the next character, or zero after a fault.
static char skip_flow_space(Parser *parser) {
    skip_spaces(parser);
    if (parser->at < parser->line_end)
        return *parser->at;
    const char *former = parser->at;
    next_line(parser);
    if (parser->indent != NO_INDENT)
        return *parser->at;
    parser->at = parser->line_end = former;
    fail(parser, "a bracket is never closed");
    return 0;
}

static void read_flow(Parser *parser, Yaml *value);

static void read_flow_item(Parser *parser, Yaml *item) {
    char first = skip_flow_space(parser);
    const char *start = parser->at;
    if (first == '{' || first == '[') {
        read_flow(parser, item);
    } else if (first == '\'' || first == '"') {
        read_quoted(parser, item);
    } else {
        const char *stop = start;
        while (stop < parser->line_end && *stop != ',' && (*stop | 0x20) != '}')
            stop++;
        for (parser->at = stop; stop > start && stop[-1] == ' ';)
            stop--;
        set_text(item, (Str){start, (size_t)(stop - start)});
    }
}

static void read_flow(Parser *parser, Yaml *value) {
    bool is_map = *parser->at++ == '{';
    char closing = is_map ? '}' : ']';
    size_t first = open_container(parser);
    while (skip_flow_space(parser) != closing && !parser->has_failed) {
        const char *colon = is_map ? find_colon(parser) : NULL;
        Yaml item = colon ? take_key(parser, colon) : (Yaml){.key = parser->at};
        if (is_map && !colon)
            fail(parser, "a key and a colon should be here");
        read_flow_item(parser, &item);
        VEC_PUSH(&parser->scratch, &parser->open, item);
        char after = skip_flow_space(parser);
        if (after == ',')
            parser->at++;
        else if (after != closing)
            fail(parser, "a comma or a closing bracket should be here");
    }
    parser->at += !parser->has_failed;
    close_container(parser, first, is_map ? YAML_MAP : YAML_LIST, value);
}

static bool is_at_dash(const Parser *parser) {
    return *parser->at == '-' && (parser->at + 1 == parser->line_end || parser->at[1] == ' ');
}

static void read_block(Parser *parser, Yaml *value);

// What follows a key or a dash. A key's list may have the key's own indent.
static void read_value(Parser *parser, ptrdiff_t indent, bool has_key, Yaml *value) {
    if (parser->at == parser->line_end) {
        next_line(parser);
        if (parser->indent > indent || (has_key && parser->indent == indent && is_at_dash(parser)))
            read_block(parser, value);
        return;
    }
    char first = *parser->at;
    if (first == '{' || first == '[') {
        read_flow(parser, value);
    } else if (first == '\'' || first == '"') {
        read_quoted(parser, value);
    } else {
        read_plain(parser, indent, value);
        return;
    }
    if (parser->at < parser->line_end)
        fail(parser, "the line should end here");
    next_line(parser);
}

static Yaml read_list_item(Parser *parser, ptrdiff_t indent) {
    Yaml item = {.key = parser->at++};
    skip_spaces(parser);
    if (parser->at < parser->line_end && *parser->at != '{' && *parser->at != '[' &&
        (is_at_dash(parser) || find_colon(parser))) {
        parser->indent = indent + (parser->at - item.key);
        read_block(parser, &item);
    } else {
        read_value(parser, indent, false, &item);
    }
    return item;
}

static void read_block(Parser *parser, Yaml *value) {
    ptrdiff_t indent = parser->indent;
    bool is_list = is_at_dash(parser);
    size_t first = open_container(parser);
    while (parser->indent == indent && is_at_dash(parser) == is_list) {
        const char *colon = is_list || *parser->at == '\t' ? NULL : find_colon(parser);
        if (!is_list && !colon) {
            fail(parser, *parser->at == '\t' ? "this line is indented with a tab" : "a key and a colon should be here");
            break;
        }
        Yaml item = is_list ? read_list_item(parser, indent) : take_key(parser, colon);
        if (!is_list)
            read_value(parser, indent, true, &item);
        VEC_PUSH(&parser->scratch, &parser->open, item);
    }
    if (parser->indent > indent)
        fail(parser, "this line's indent fits nothing above it");
    close_container(parser, first, is_list ? YAML_LIST : YAML_MAP, value);
}

// ---- Documents

static Yaml read_top(Parser *parser) {
    Yaml top = {parser->at, .kind = YAML_MAP};
    if (parser->indent != NO_INDENT)
        read_block(parser, &top);
    if (parser->indent != NO_INDENT)
        fail(parser, "this line's indent fits nothing above it");
    return top;
}

static void read_document(Parser *parser) {
    Str header = str_skip(rest_of_line(parser), strlen("--- "));
    Str tag = str_cut(&header, ' ');
    Str anchor = str_cut(&header, ' ');
    Number class_id;
    Number id;
    YamlDocument document = {{.key = parser->at}, .is_stripped = str_is(header, "stripped")};
    if (!str_starts_with(tag, "!u!") || !number_parse(str_skip(tag, strlen("!u!")), &class_id) ||
        !str_starts_with(anchor, "&") || !number_parse(str_skip(anchor, 1), &id) ||
        !number_to_int64(id, &document.id)) {
        fail(parser, "an object should start like \"--- !u!1 &1234\"");
        return;
    }
    next_line(parser);
    Yaml top = read_top(parser);
    if (top.size > 1) {
        parser->at = top.items[1].key;
        find_line_end(parser);
        fail(parser, "this should be indented, or start an object of its own");
    }
    document.class_id = (uint32_t)class_id.magnitude;
    document.body = top.size ? top.items[0] : document.body;
    VEC_PUSH(parser->arena, &parser->file->documents, document);
}

bool yaml_parse(Arena *arena, Str file, Str bytes, Diags *diags, YamlFile *parsed) {
    Str text = text_decode(arena, bytes);
    if (str_find(text, '\n') == NOT_FOUND)
        text = str_replace(arena, text, '\r', '\n');
    *parsed = (YamlFile){file, .text = {str_chars(text), text.size}};
    Parser parser = {arena, {0}, parsed, diags, .next = parsed->text.data, .end = parsed->text.data + text.size};
    if (text.size > INT32_MAX) {
        diag_report(diags, DIAG_LIMIT, place_of_file(file), "this is larger than the limit of 2 GiB; split it");
        return false;
    }
    do
        next_line(&parser);
    while (parser.indent == 0 && *parser.at == '%');
    parsed->top = read_top(&parser);
    while (parser.at < parser.end)
        read_document(&parser);
    arena_free(&parser.scratch);
    return !parser.has_failed;
}
