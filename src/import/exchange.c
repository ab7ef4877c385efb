#include "import/exchange.h"

#include "base/map.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>

enum { HEAD_SIZE = 1 << 16, DEEPEST_LIST = 64 };

typedef struct Parser {
    Exchange exchange;
    Arena *arena;
    char *at; // The text ends with a zero.
    const char *end;
    VEC(Term) open; // The items of the lists that are not closed yet.
    VEC(Term *) references;
    IdMap numbers;
} Parser;

bool exchange_recognises(Str bytes) {
    Arena scratch = {0};
    Str head = folded_copy(&scratch, text_decode(&scratch, str_prefix(bytes, HEAD_SIZE)));
    bool is_one = str_find_text(head, STR("iso-10303-21")) < str_find(head, 0);
    arena_free(&scratch);
    return is_one;
}

Place exchange_place(const Exchange *exchange, const Term *term) {
    Str file = exchange->import->request->file;
    return term->text.data
               ? (Place){file, exchange->text, (size_t)(term->text.data - exchange->text.data), term->text.size}
               : place_of_file(file);
}

const Term *exchange_item(const Exchange *exchange, const Term *list, const Term *index) {
    double number = term_number(index, 0);
    if (number < 1 || number > list->count)
        import_fail(exchange->import, DIAG_SCENE_DAMAGED, exchange_place(exchange, index),
                    "this index should be from 1 to %u", list->count);
    return &list->items[(size_t)number - 1];
}

const Term *term_unset(void) {
    static const Term unset;
    return &unset;
}

const Term *term_at(const Term *term, size_t index) {
    return index < term->count ? &term->items[index] : term_unset();
}

static _Noreturn void refuse(const Parser *parser, const char *wanted) {
    Place place = exchange_place(&parser->exchange, &(Term){.text = {parser->at, parser->at < parser->end}});
    import_fail(parser->exchange.import, DIAG_SCENE_DAMAGED, place,
                parser->at < parser->end ? "%s should be here" : "the file is cut off: %s should follow", wanted);
}

static Str rest_of(const Parser *parser) {
    return (Str){parser->at, (size_t)(parser->end - parser->at)};
}

static void pass(Parser *parser, Str mark, const char *description) {
    size_t found = str_find_text(rest_of(parser), mark);
    parser->at += found == NOT_FOUND ? rest_of(parser).size : found + mark.size;
    if (found == NOT_FOUND)
        refuse(parser, description);
}

// Past spaces and comments.
static char peek(Parser *parser) {
    while (char_is_space(*parser->at) || (parser->at[0] == '/' && parser->at[1] == '*')) {
        if (*parser->at++ != '/')
            continue;
        parser->at++;
        pass(parser, STR("*/"), "the end of a comment");
    }
    return *parser->at;
}

static bool take(Parser *parser, char mark) {
    bool is_there = peek(parser) == mark;
    parser->at += is_there;
    return is_there;
}

static void expect(Parser *parser, char mark, const char *description) {
    if (!take(parser, mark))
        refuse(parser, description);
}

static Str take_word(Parser *parser) {
    peek(parser);
    const char *start = parser->at;
    for (; char_is_word(*parser->at) || *parser->at == '-' || *parser->at == '!'; parser->at++)
        *parser->at = (char)(char_is_letter(*parser->at) ? *parser->at & ~0x20 : *parser->at);
    return (Str){start, (size_t)(parser->at - start)};
}

static Term take_number(Parser *parser, const char *description) {
    Number number;
    Term term = {{parser->at, number_scan(rest_of(parser), &number)}, .kind = TERM_NUMBER};
    if (term.text.size == 0 || !isfinite(number.real))
        refuse(parser, description);
    parser->at += term.text.size;
    term.number = number.real;
    return term;
}

static Term take_string(Parser *parser) {
    const char *start = parser->at;
    for (;; parser->at++) {
        pass(parser, STR("'"), "the end of a string");
        // An apostrophe after \S\ is a letter, though some exporters double it there too.
        bool is_letter = parser->at - start >= 4 && memcmp(parser->at - 4, "\\S\\", 3) == 0 && parser->at[-5] != '\\' &&
                         *parser->at != '\'';
        if (!is_letter && *parser->at != '\'')
            return (Term){{start, (size_t)(parser->at - 1 - start)}, .kind = TERM_STRING};
        parser->at -= is_letter;
    }
}

// Until it is resolved, a reference is an unset term that starts at its number.
static Term take_reference(Parser *parser) {
    Term term = take_number(parser, "an entity's number");
    if (term.number < 0 || term.number > 0x1p53)
        refuse(parser, "a smaller number");
    term.kind = TERM_UNSET;
    return term;
}

static Term take_term(Parser *parser, size_t depth);

// The records of a complex entity have no commas between them.
static Term take_items(Parser *parser, Term list, size_t depth) {
    size_t first = parser->open.count;
    if (depth > DEEPEST_LIST)
        refuse(parser, "the end of these nested lists");
    while (!take(parser, ')')) {
        if (parser->open.count > first && (depth > 0 || list.kind == TERM_RECORD))
            expect(parser, ',', "a comma or \")\"");
        Term item = take_term(parser, depth + 1);
        VEC_PUSH(parser->arena, &parser->open, item);
    }
    list.count = (uint32_t)(parser->open.count - first);
    Term *items = list.count ? arena_copy(parser->arena, parser->open.items + first, list.count, sizeof(Term)) : NULL;
    for (size_t i = 0; i < list.count; i++)
        if (items[i].kind == TERM_UNSET && items[i].text.size)
            VEC_PUSH(parser->arena, &parser->references, &items[i]);
    parser->open.count = first;
    list.items = items;
    return list;
}

static Term take_term(Parser *parser, size_t depth) {
    char first = peek(parser);
    const char *start = parser->at;
    if (char_is_letter(first) || first == '!') {
        Str type = take_word(parser);
        expect(parser, '(', "\"(\"");
        return take_items(parser, (Term){type, .kind = TERM_RECORD}, depth);
    }
    if (!first || !strchr("$*#'\"(.", first) || (first == '.' && char_is_digit(start[1])))
        return take_number(parser, "a value");
    parser->at++;
    switch (first) {
    case '#': return take_reference(parser);
    case '\'': return take_string(parser);
    case '(': return take_items(parser, (Term){{start, 1}, .kind = TERM_LIST}, depth);
    case '"':
        pass(parser, STR("\""), "the end of a binary value");
        return (Term){{start + 1, (size_t)(parser->at - start) - 2}, .kind = TERM_STRING};
    case '.': {
        Str enumerator = take_word(parser);
        expect(parser, '.', "a full stop");
        return (Term){enumerator, .kind = TERM_ENUM};
    }
    default: return (Term){0};
    }
}

static void take_entity(Parser *parser) {
    Term number = take_reference(parser);
    uint32_t index = (uint32_t)parser->exchange.entities.count;
    if (id_map_add(parser->arena, &parser->numbers, (uint64_t)number.number + 1, index) != index)
        import_fail(parser->exchange.import, DIAG_SCENE_DAMAGED, exchange_place(&parser->exchange, &number),
                    "an earlier entity has the number %.*s too", STR_ARG(number.text));
    expect(parser, '=', "\"=\"");
    if (peek(parser) != '(' && peek(parser) != '!' && !char_is_letter(peek(parser)))
        refuse(parser, "an entity's type");
    Term entity = take_term(parser, 0);
    VEC_PUSH(parser->arena, &parser->exchange.entities, entity);
}

// Returns the keyword that the statement starts with.
static Str take_statement(Parser *parser) {
    Term record = {.kind = TERM_RECORD};
    if (take(parser, '#'))
        take_entity(parser);
    else if ((record.text = take_word(parser)).size == 0)
        refuse(parser, "an entity or END-ISO-10303-21");
    else if (take(parser, '('))
        record = take_items(parser, record, 0);
    if (term_is(&record, "FILE_SCHEMA"))
        parser->exchange.schema = term_at(term_at(&record, 0), 0);
    if (!term_is(&record, "END-ISO-10303-21"))
        expect(parser, ';', "a semicolon");
    return record.text;
}

static void resolve_references(Parser *parser) {
    const Term *first_lost = NULL;
    size_t lost = 0;
    for (size_t i = 0; i < parser->references.count; i++) {
        Term *reference = parser->references.items[i];
        uint32_t index = id_map_get(&parser->numbers, (uint64_t)reference->number + 1);
        if (index != NO_INDEX)
            *reference = parser->exchange.entities.items[index];
        else if (lost++ == 0)
            first_lost = reference;
    }
    if (lost)
        import_warn(parser->exchange.import, exchange_place(&parser->exchange, first_lost),
                    "the file has no entity #%.*s; what needs it is left out (references like this: %zu)",
                    STR_ARG(first_lost->text), lost);
}

static Parser parse_until(Import *import, const char *keyword) {
    Arena *arena = &import->working;
    Str text = str_copy(import->arena, text_decode(arena, import->request->bytes));
    Parser parser = {{import, text, .schema = term_unset()}, arena, (char *)text.data, .end = text.data + text.size};
    while (!str_is(take_statement(&parser), keyword)) {
    }
    return parser;
}

Exchange exchange_read_header(Import *import) {
    return parse_until(import, "ENDSEC").exchange;
}

Exchange exchange_read(Import *import) {
    Parser parser = parse_until(import, "END-ISO-10303-21");
    resolve_references(&parser);
    return parser.exchange;
}
