#include "types/clang/annotations.h"

#include "base/suggest.h"

static const char *const NAMES[] = {"component", "asset", "builtin", "flags", "skip",  "lazy", "default", "min",
                                    "max",       "kind",  "key",     "map",   "space", "was",  NULL};

typedef struct CommentReader {
    Arena *arena;
    Place place;
    Diags *diags;
    Annotations *found;
    Buffer doc;
} CommentReader;

static size_t line_start(Str text, size_t at) {
    while (at > 0 && text.data[at - 1] != '\n')
        at--;
    return at;
}

static size_t count_newlines(Str text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '\n';
    return count;
}

static Str between(Str text, size_t from, size_t to) {
    return str_prefix(str_skip(text, from), to - from);
}

static size_t back_over_space(Str text, size_t at) {
    while (at > 0 && char_is_space(text.data[at - 1]))
        at--;
    return at;
}

static bool points_back(Str comment) {
    return str_find(str_prefix(comment, 4), '<') != NOT_FOUND;
}

// Where the comment that ends at `end` starts, or NOT_FOUND.
static size_t comment_ending_at(Str text, size_t end) {
    if (str_ends_with(str_prefix(text, end), "*/")) {
        size_t start = end - MIN(end, 4);
        // One that follows a word, as in "sounds/*.wav", is inside the comment.
        while (start > 0 && (!str_starts_with(str_skip(text, start), "/*") || char_is_word(text.data[start - 1])))
            start--;
        return start;
    }
    Str line = str_trim(between(text, line_start(text, end), end));
    return str_starts_with(line, "//") ? end - line.size : NOT_FOUND;
}

// Attributes, macros, "typedef" and a few directives may stand between a comment and what clang calls the declaration.
static bool leads_into_declaration(Str code) {
    if (str_starts_with(code, "#"))
        return str_starts_with(code, "#if") || str_find_text(code, STR("pack")) != NOT_FOUND;
    for (size_t i = 0; i < code.size; i++)
        if (str_find(STR(";{}/"), code.data[i]) != NOT_FOUND)
            return false;
    return code.size > 0 && !str_ends_with(code, ",") && !str_ends_with(code, ":");
}

static Str comments_above(Str text, size_t declaration) {
    size_t end = back_over_space(text, declaration);
    while (leads_into_declaration(str_trim(between(text, line_start(text, end), end))))
        end = back_over_space(text, declaration = line_start(text, end));
    if (str_ends_with(str_prefix(text, end), "typedef"))
        end = back_over_space(text, declaration = end - strlen("typedef"));
    size_t first = end;
    for (size_t at = end, below = declaration;; below = first, at = back_over_space(text, first)) {
        size_t start = comment_ending_at(text, at);
        size_t newlines = count_newlines(between(text, at, below));
        if (start == NOT_FOUND || points_back(str_skip(text, start)) || (first != end && newlines > 1) ||
            (newlines > 0 && str_trim(between(text, line_start(text, start), start)).size > 0))
            return between(text, first, end);
        first = start;
    }
}

static size_t comment_size(Str text) {
    size_t end = str_starts_with(text, "/*") ? str_find_text(text, STR("*/")) : str_find(text, '\n');
    return MIN(end, text.size) + (end != NOT_FOUND && str_starts_with(text, "/*") ? 2 : 0);
}

static bool starts_comment(Str text) {
    return str_starts_with(text, "//") || str_starts_with(text, "/*");
}

static Str comments_beside(Str text, size_t declaration_end) {
    Str rest = str_skip(text, declaration_end);
    // In "float x, y;" the comment is both fields'. In an enum, it is the last name's.
    size_t semicolon = str_find(str_prefix(rest, MIN(str_find(rest, '\n'), str_find(rest, '/'))), ';');
    if (semicolon != NOT_FOUND && str_find(str_prefix(rest, semicolon), '}') == NOT_FOUND)
        rest = str_skip(rest, semicolon + 1);
    while (rest.size && (rest.data[0] == ' ' || rest.data[0] == '\t' || rest.data[0] == ','))
        rest = str_skip(rest, 1);
    if (!starts_comment(rest))
        return (Str){0};
    size_t size = comment_size(rest);
    Str after = str_trim(str_prefix(str_skip(rest, size), str_find(str_skip(rest, size), '\n')));
    if (!points_back(rest) && after.size && char_is_word(after.data[0]))
        return (Str){0};
    for (Str next; (next = str_trim(str_skip(rest, size)), starts_comment(next) && points_back(next));)
        size = (size_t)(next.data - rest.data) + comment_size(next);
    return str_prefix(rest, size);
}

static Str take_word(Str *rest) {
    size_t size = 0;
    while (size < rest->size && char_is_word(rest->data[size]))
        size++;
    Str word = str_prefix(*rest, size);
    *rest = str_skip(*rest, size);
    return word;
}

// Arithmetic is not worked out, but it is kept whole, so that it is refused and not cut to its first number.
static bool starts_with_arithmetic(Str text) {
    size_t marks = 0;
    while (marks < text.size && str_find(STR("*/+-<>"), text.data[marks]) != NOT_FOUND)
        marks++;
    Str operand = str_trim(str_skip(text, marks));
    return marks > 0 && operand.size > 0 && char_is_digit(operand.data[0]);
}

// A string, something in brackets, or words that commas or bars join.
static Str take_value(Str *rest) {
    Str text = str_trim(*rest);
    size_t size = 0;
    int depth = 0;
    for (bool quoted = false; size < text.size; size++) {
        char c = text.data[size];
        Str after = str_trim(str_skip(text, size));
        bool joined = size > 0 && (str_ends_with(str_trim(str_prefix(text, size)), ",") ||
                                   str_ends_with(str_trim(str_prefix(text, size)), "|") ||
                                   str_starts_with(after, "|") || starts_with_arithmetic(after));
        if (!quoted && depth == 0 && (c == '@' || c == ')' || (char_is_space(c) && !joined)))
            break;
        size += quoted && c == '\\';
        quoted ^= c == '"';
        depth += quoted ? 0 : (c == '[' || c == '{' || c == '(') - (c == ']' || c == '}' || c == ')');
    }
    *rest = str_skip(text, size);
    Str value = str_trim(str_prefix(text, size));
    value.size -= str_ends_with(value, ".") || str_ends_with(value, ",");
    return value;
}

// In "@component Name" the name must stand alone, or "@component Can be damaged" would have one.
static Str take_optional_name(Str *rest) {
    Str after = str_trim(*rest);
    Str name = take_word(&after);
    if (str_trim(after).size && !str_starts_with(str_trim(after), "@"))
        return (Str){0};
    *rest = after;
    return name;
}

static void warn_if_misspelt(CommentReader *reader, Str word, Place place) {
    static const char *const doxygen[] = {"def", "file", "link", "name", "api", "see", "tag", NULL};
    Suggestions suggestions = {.wrong = word};
    suggest_offer_all(&suggestions, NAMES);
    if (reader->diags && suggest_is_close(&suggestions) && str_choice(word, doxygen) == NOT_FOUND)
        diag_report(reader->diags, DIAG_ODD_ANNOTATION, place, "@%.*s means nothing%.*s", STR_ARG(word),
                    STR_ARG(suggest_text(reader->arena, &suggestions)));
}

// `rest` starts at the @. Returns whether the word is an annotation.
static bool read_annotation(CommentReader *reader, Str *rest) {
    Place place = {reader->place.file, reader->place.text, (size_t)(rest->data - reader->place.text.data), 0};
    Str after = str_skip(*rest, 1);
    Str word = take_word(&after);
    size_t kind = str_choice(word, NAMES);
    place.size = word.size + 1;
    if (kind == NOT_FOUND) {
        warn_if_misspelt(reader, word, place);
        return false;
    }
    bool needs_value = kind >= AT_DEFAULT || kind == AT_BUILTIN;
    Str value = needs_value ? take_value(&after) : kind <= AT_FLAGS ? take_optional_name(&after) : (Str){0};
    if (reader->diags && ((needs_value && value.size == 0) || (reader->found->has[kind] && kind != AT_WAS)))
        diag_report(reader->diags, DIAG_BAD_ANNOTATION, place, "@%.*s %s", STR_ARG(word),
                    reader->found->has[kind] ? "is given twice; remove one" : "needs a value after it");
    reader->found->has[kind] = !needs_value || value.size > 0;
    reader->found->values[kind] = value;
    while (kind == AT_WAS && value.size)
        VEC_PUSH(reader->arena, &reader->found->former_names, str_trim(str_cut(&value, ',')));
    *rest = after;
    return true;
}

static void read_line(CommentReader *reader, Str line) {
    line = str_trim(line);
    line.size -= str_ends_with(line, "*/") ? 2 : 0;
    while (line.size && str_find(STR("/*!<"), line.data[0]) != NOT_FOUND)
        line = str_skip(line, 1);
    while ((line = str_trim(line)).size) {
        line = str_skip(line, str_starts_with(line, "(@"));
        if (line.data[0] == '@' && read_annotation(reader, &line))
            continue;
        Str word = str_prefix(line, MIN(str_find(line, ' '), str_find(line, '\t')));
        buffer_format(&reader->doc, "%s%.*s", reader->doc.size ? " " : "", STR_ARG(word));
        line = str_skip(line, word.size);
    }
}

Annotations annotations_read(Arena *arena, Place declaration, Diags *diags) {
    Annotations found = {0};
    CommentReader reader = {arena, declaration, diags, &found, {.arena = arena}};
    Str comments[] = {comments_above(declaration.text, declaration.offset),
                      comments_beside(declaration.text, declaration.offset + declaration.size)};
    for (size_t i = 0; i < COUNT_OF(comments); i++) {
        if (comments[i].size && !found.offset)
            found.offset = (size_t)(comments[i].data - declaration.text.data) + 1;
        while (comments[i].size)
            read_line(&reader, str_cut(&comments[i], '\n'));
    }
    found.doc = buffer_text(&reader.doc);
    return found;
}
