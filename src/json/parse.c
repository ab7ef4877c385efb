#include "json/json.h"

#include "base/map.h"
#include "base/text.h"
#include "json/scan.h"

enum { FEW_MEMBERS = 12, FEW_NODES = 16, BLOCK = 64 };

typedef struct Parser {
    JsonDocument *document;
    Str text;
    size_t at;
    JsonOptions options;
    Diags *diags;
    bool is_folding;
} Parser;

static size_t skip_comment(Str text, size_t at) {
    Str rest = str_skip(text, at);
    if (str_starts_with(rest, "//")) {
        while (at < text.size && text.data[at] != '\n' && text.data[at] != '\r')
            at++;
        return at;
    }
    size_t end = str_starts_with(rest, "/*") ? str_find_text(str_skip(rest, 2), STR("*/")) : NOT_FOUND;
    return end == NOT_FOUND ? at : at + end + 4;
}

size_t json_skip_blank(Str text, size_t at) {
    for (;;) {
        while (at < text.size && char_is_space(text.data[at]))
            at++;
        size_t after = at < text.size && text.data[at] == '/' ? skip_comment(text, at) : at;
        if (after == at)
            return at;
        at = after;
    }
}

static inline bool starts_token(char c) {
    return c > ' ' && c != '/';
}

// The next character that matters, or zero at the end.
static inline char peek(Parser *parser) {
    const char *next = parser->text.data + parser->at;
    bool has_two = parser->at + 1 < parser->text.size;
    if (has_two && starts_token(next[0]))
        return next[0];
    if (has_two && next[0] == ' ' && starts_token(next[1])) {
        parser->at++;
        return next[1];
    }
    parser->at = json_skip_blank(parser->text, parser->at);
    return (char)(parser->at < parser->text.size ? parser->text.data[parser->at] : 0);
}

static bool fail_as(Parser *parser, DiagCode code, const char *message) {
    const JsonDocument *document = parser->document;
    Place place = {document->file, document->has_lines ? parser->text : (Str){0}, parser->at, 1};
    if (parser->diags && document->has_lines)
        diag_report(parser->diags, code, place, "%s", message);
    else if (parser->diags)
        diag_report(parser->diags, code, place, "%s, at byte %zu of the JSON", message, parser->at);
    return false;
}

static bool fail(Parser *parser, const char *message) {
    return fail_as(parser, DIAG_JSON_SYNTAX, message);
}

// Names the usual slips before it falls back on what was expected.
static bool fail_expecting(Parser *parser, const char *expected) {
    static const char *const slips[][2] = {
        {"/*", "this comment never ends; close it with */"},
        {"'", "strings need double quotes"},
        {"\xe2\x80\x9c", "this is a curly quote; strings need straight double quotes"},
        {"\xe2\x80\x9d", "this is a curly quote; strings need straight double quotes"},
        {"\xc2\xa0", "this is a no-break space; replace it with a plain one"},
        {"#", "comments start with //"},
    };
    Str rest = str_skip(parser->text, parser->at);
    if (str_starts_with(rest, "<<<<<<<") || str_starts_with(rest, "======="))
        return fail_as(parser, DIAG_MERGE_CONFLICT,
                       "this is a git conflict marker; keep the side that you want, and delete the markers");
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if (str_starts_with(rest, slips[i][0]))
            return fail(parser, slips[i][1]);
    const char *lead = rest.size ? "expected" : "the file ends early; expected";
    if (!rest.size)
        while (parser->at > 0 && char_is_space(parser->text.data[parser->at - 1]))
            parser->at--;
    return fail(parser, str_format(parser->document->arena, "%s %s", lead, expected).data);
}

static size_t escape_size(Str text) {
    if (text.size >= 2 && str_find(STR("\"\\/bfnrt"), text.data[1]) != NOT_FOUND)
        return 2;
    if (text.size < 6 || text.data[1] != 'u')
        return 0;
    for (int i = 2; i < 6; i++)
        if (char_hex_digit(text.data[i]) < 0)
            return 0;
    return 6;
}

static bool parse_intricate_string(Parser *parser, bool *has_escapes) {
    const unsigned char *text = (const unsigned char *)parser->text.data;
    size_t start = parser->at;
    for (size_t at = start + 1;;) {
        at += json_plain_run(str_skip(parser->text, at));
        parser->at = at;
        if (at == parser->text.size || text[at] == '\n' || text[at] == '\r') {
            parser->at = start;
            return fail(parser, "this string has no closing quote on its line");
        }
        if (text[at] == '"') {
            parser->at++;
            return true;
        }
        if (text[at] < ' ')
            return fail(parser, "a string cannot hold a tab or other control character; write it as \\t or \\u00XX");
        Str rest = str_skip(parser->text, at);
        size_t size = text[at] == '\\' ? escape_size(rest) : utf8_char_size(rest);
        if (size == 0)
            return fail(parser, text[at] == '\\' ? "this is no escape; write a backslash as \\\\, or use / in a path"
                                                 : "this text is not UTF-8; save the file as UTF-8");
        *has_escapes |= text[at] == '\\';
        at += size;
    }
}

static inline bool parse_string(Parser *parser, bool *has_escapes) {
    Str rest = {parser->text.data + parser->at + 1, parser->text.size - parser->at - 1};
    size_t size = json_plain_run(rest);
    if (size == rest.size || rest.data[size] != '"')
        return parse_intricate_string(parser, has_escapes);
    parser->at += size + 2;
    return true;
}

static bool accept(Parser *parser, char c) {
    bool found = parser->at < parser->text.size && parser->text.data[parser->at] == c;
    parser->at += found;
    return found;
}

static bool accept_digits(Parser *parser) {
    size_t start = parser->at;
    size_t at = start;
    while (at < parser->text.size && char_is_digit(parser->text.data[at]))
        at++;
    parser->at = at;
    return at > start;
}

static bool parse_number(Parser *parser) {
    size_t start = parser->at;
    accept(parser, '-');
    bool sound = accept(parser, '0') ? !accept_digits(parser) : accept_digits(parser);
    if (sound && accept(parser, '.'))
        sound = accept_digits(parser);
    if (sound && (accept(parser, 'e') || accept(parser, 'E'))) {
        if (!accept(parser, '+'))
            accept(parser, '-');
        sound = accept_digits(parser);
    }
    if (sound && !(parser->at < parser->text.size && char_is_word(parser->text.data[parser->at])))
        return true;
    parser->at = start;
    return fail(parser, "this is no JSON number; write one like 12, -0.5 or 1e6");
}

// Most numbers are only digits.
static inline bool accept_integer(Parser *parser) {
    const char *text = parser->text.data;
    size_t at = parser->at + 1;
    while (text[parser->at] != '0' && at < parser->text.size && char_is_digit(text[at]))
        at++;
    if (at == parser->text.size || (text[at] != ',' && text[at] != '}' && text[at] != ']'))
        return false;
    parser->at = at;
    return true;
}

static bool accept_word(Parser *parser, const char *word) {
    bool found = str_starts_with(str_skip(parser->text, parser->at), word);
    parser->at += found ? strlen(word) : 0;
    return found;
}

static bool parse_word(Parser *parser, char first) {
    if (parser->options.allow_non_finite &&
        (accept_word(parser, "NaN") || accept_word(parser, "Infinity") || accept_word(parser, "-Infinity")))
        return true;
    if (first == '-')
        return parse_number(parser);
    return accept_word(parser, "true") || accept_word(parser, "false") || accept_word(parser, "null") ||
           fail_expecting(parser, "a value: a string in double quotes, a number, true, false, null, [ or {");
}

static inline bool parse_scalar(Parser *parser, char first) {
    bool has_escapes = false;
    if (first == '"')
        return parse_string(parser, &has_escapes);
    return char_is_digit(first) ? accept_integer(parser) || parse_number(parser) : parse_word(parser, first);
}

static inline bool parse_key(Parser *parser, JsonNode *member) {
    bool has_escapes = false;
    if (peek(parser) != '"')
        return fail_expecting(parser, "a key in double quotes, or }");
    member->key = (uint32_t)parser->at;
    if (!parse_string(parser, &has_escapes))
        return false;
    if (has_escapes)
        member->key_has_escapes = true;
    if (peek(parser) != ':')
        return fail_expecting(parser, "a colon after the key");
    parser->at++;
    return true;
}

static bool check_duplicates(Parser *parser, Json object, size_t count) {
    Arena scratch = {0};
    StrMap seen = {0};
    uint32_t index = 0;
    bool unique = true;
    JSON_EACH (member, object) {
        Str key = json_key(member);
        bool repeated = count <= FEW_MEMBERS ? json_find(object, key).node != member.node
                                             : str_map_add(&scratch, &seen, key, index) != index;
        index++;
        if (repeated && parser->diags)
            diag_report(parser->diags, DIAG_DUPLICATE_KEY, json_key_place(member),
                        "\"%.*s\" is in this object twice; remove or rename one", STR_ARG(key));
        unique &= !repeated;
    }
    arena_free(&scratch);
    return unique;
}

// It is filled where it lies, since copying one that was just written in parts stalls the processor.
static inline JsonNode *add_node(Parser *parser) {
    VEC_PUSH(parser->document->arena, &parser->document->nodes, (JsonNode){.size = 1});
    return VEC_LAST(&parser->document->nodes);
}

static bool parse_nested(Parser *parser, bool is_object, int depth);

static inline bool parse_value(Parser *parser, JsonNode *node, int depth) {
    char first = peek(parser);
    node->value = (uint32_t)parser->at;
    return first == '{' || first == '[' ? parse_nested(parser, first == '{', depth) : parse_scalar(parser, first);
}

static bool parse_container(Parser *parser, bool is_object, int depth) {
    JsonDocument *document = parser->document;
    size_t self = document->nodes.count - 1;
    size_t last = self;
    size_t count = 0;
    char closer = is_object ? '}' : ']';
    if (depth >= JSON_MAX_DEPTH)
        return fail_as(parser, DIAG_LIMIT, "values are nested deeper than the limit of 256");
    parser->at++;
    for (; peek(parser) != closer; count++) {
        last = document->nodes.count;
        JsonNode *item = add_node(parser);
        if ((is_object && !parse_key(parser, item)) || !parse_value(parser, item, depth + 1))
            return false;
        char next = peek(parser);
        if (next != ',' && next != closer)
            return fail_expecting(parser, is_object ? "a comma or }" : "a comma or ]");
        parser->at += next == ',';
    }
    parser->at++;
    document->nodes.items[last].is_last = count > 0;
    document->nodes.items[self].size = (document->nodes.count - self) & 0x3fffffff;
    return !is_object || count < 2 || parser->options.allow_duplicates ||
           check_duplicates(parser, (Json){document, &document->nodes.items[self]}, count);
}

// Most items hold no object, escape or comment, and then the first closing brace outside a string is their end.
static bool skip_flat_object(Parser *parser) {
    Str inside = str_skip(parser->text, parser->at + 1);
    size_t size = str_find(inside, '}');
    if (size == NOT_FOUND || inside.size - size < BLOCK)
        return false;
    uint8_t quotes = 0;
    uint8_t is_intricate = 0;
    // Whole blocks, so that the compiler makes vector instructions of all of it.
    for (size_t start = 0; start < size; start += BLOCK) {
        uint8_t left = (uint8_t)MIN(size - start, BLOCK);
        for (uint8_t i = 0; i < (uint8_t)BLOCK; i++) {
            char c = (char)(inside.data[start + i] & -(i < left));
            quotes ^= c == '"';
            is_intricate |= (uint8_t)((c == '{') | (c == '\\') | (c == '/'));
        }
    }
    if (quotes || is_intricate)
        return false;
    parser->at += size + 2;
    return true;
}

static bool parse_nested(Parser *parser, bool is_object, int depth) {
    Json self = {parser->document, VEC_LAST(&parser->document->nodes)};
    if (depth == 1 && parser->options.folded_lists)
        parser->is_folding = !is_object && str_choice(json_key(self), parser->options.folded_lists) != NOT_FOUND;
    return (depth == 2 && parser->is_folding && is_object && skip_flat_object(parser)) ||
           parse_container(parser, is_object, depth);
}

static bool looks_like_json(Parser *parser, Str bytes) {
    Str file = parser->document->file;
    if (parser->text.size >= 1U << 31)
        return fail_as(parser, DIAG_LIMIT, "the text is larger than the limit of 2 GiB");
    if (parser->diags && diag_lfs_pointer(parser->diags, file, bytes))
        return false;
    char first = peek(parser);
    const char *content = first == '{' || !parser->diags ? NULL : text_describe_content(str_trim(parser->text));
    if (!content || str_starts_with(parser->text, "<<<<<<<"))
        return true;
    diag_report(parser->diags, DIAG_WRONG_FORMAT, place_of_file(file), "this should be JSON, but it is %s", content);
    return false;
}

Json json_parse(Arena *arena, Str file, Str bytes, JsonOptions options, Diags *diags) {
    JsonDocument *document = ARENA_NEW(arena, JsonDocument);
    Str text = text_decode(arena, bytes);
    *document = (JsonDocument){arena, file, {str_chars(text), text.size}, !options.generated, {0}};
    Parser parser = {.document = document, .text = document->text, .options = options, .diags = diags};
    if (!looks_like_json(&parser, bytes) || !parse_value(&parser, add_node(&parser), 0))
        return (Json){0};
    peek(&parser);
    if (parser.at < parser.text.size) {
        fail_expecting(&parser, "the end of the file; check that the brackets before this pair up");
        return (Json){0};
    }
    document->nodes.items[0].is_last = true;
    return (Json){document, document->nodes.items};
}

Json json_unfold(Arena *arena, Json item, JsonOptions options, Diags *diags) {
    if (item.node->size > 1)
        return item;
    JsonDocument *document = arena_copy(arena, item.document, 1, sizeof *document);
    document->arena = arena;
    document->nodes.items = ARENA_RAW(arena, JsonNode, FEW_NODES);
    document->nodes.count = 0;
    document->nodes.capacity = FEW_NODES;
    Parser parser = {document, document->text, item.node->value, options, .diags = diags};
    if (!parse_value(&parser, add_node(&parser), 2))
        return (Json){0};
    document->nodes.items[0].is_last = true;
    return (Json){document, document->nodes.items};
}
