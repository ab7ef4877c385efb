// Walks a document and a schema together. A node that references share is asked only once about each value, so no
// schema takes exponential time, and all work comes out of a budget that grows with the document.
#include "json/schema_parts.h"

enum {
    BASE_STEPS = 20000000,
    STEPS_PER_BYTE = 200,
    MAX_VERDICTS = 1 << 21,
    MAX_FAULTS = 1001, // One more than is shown, so that the user hears that there are more.
    MAX_EXPLAINED = 6,
    MAX_SHOWN = 60
};

static void note_source(Checker *checker, Json source) {
    Place place = json_key_place(source);
    uint32_t line = place_line(place);
    if (line)
        diag_note(checker->diags, "schema: %.*s:%u", STR_ARG(place.file), line);
}

static void give_up(Checker *checker, Json source, Json value, const char *why) {
    if (checker->has_stopped)
        return;
    diag_report(checker->diags, DIAG_LIMIT, json_place(value), "this cannot be checked: %s", why);
    note_source(checker, source);
    checker->faults++;
    checker->has_stopped = true;
}

static Str name_of(const Checker *checker, Json value) {
    const char *role = value.node->key == value.node->value ? "the key " : "";
    if (value.node->key)
        return str_format(checker->arena, "%s\"%.*s\"", role, STR_ARG(json_key(value)));
    return value.node == checker->root.node ? STR("the document") : STR("this item");
}

static void report(Checker *checker, Json source, Json value, Place place, Str demand) {
    Str message = str_format(checker->arena, "%.*s %.*s", STR_ARG(name_of(checker, value)), STR_ARG(demand));
    if (checker->mode == CHECK_FOR_REASON) {
        checker->reason = message;
        checker->culprit = place;
        return;
    }
    diag_report(checker->diags, DIAG_SCHEMA_MISMATCH, place, "%.*s", STR_ARG(message));
    note_source(checker, source);
    checker->has_stopped = ++checker->faults >= MAX_FAULTS;
}

static bool is_silent(const Checker *checker) {
    return checker->mode == CHECK_QUIETLY || checker->has_stopped;
}

bool checker_fault(Checker *checker, const Clause *clause, Json value, const char *format, ...) {
    if (is_silent(checker))
        return false;
    va_list arguments;
    va_start(arguments, format);
    Str demand = str_vformat(checker->arena, format, arguments);
    va_end(arguments);
    report(checker, clause->json, value, json_place(value), demand);
    return false;
}

bool checker_goes_on(const Checker *checker, bool fits) {
    return !checker->has_stopped && (fits || checker->mode == CHECK_ALL);
}

Str checker_show(const Checker *checker, Json value) {
    if (is_silent(checker))
        return (Str){0};
    Str text = json_source(value);
    if (text.size <= MAX_SHOWN && str_find(text, '\n') == NOT_FOUND)
        return text;
    if (json_kind(value) == JSON_ARRAY || json_kind(value) == JSON_OBJECT)
        return json_kind(value) == JSON_ARRAY ? STR("[...]") : STR("{...}");
    size_t size = MAX_SHOWN;
    while (size && (text.data[size] & 0xc0) == 0x80)
        size--;
    return str_format(checker->arena, "%.*s...", (int)size, text.data);
}

bool checker_search(Checker *checker, const Clause *clause, size_t index, Json text) {
    Schema *schema = checker->schema;
    Str string = json_string(text);
    checker->steps -= 1 + (int64_t)string.size / 8;
    RegexResult result = schema->regex->search(schema->engine, clause->regexes.items[index], str_chars(string),
                                               string.size, &checker->steps);
    if (result == REGEX_GAVE_UP)
        give_up(checker, clause->json, text, "a pattern takes too long on it, as one with nested repeats can");
    return result == REGEX_MATCHES;
}

Digest checker_digest(Checker *checker, Json value) {
    checker->steps -= value.node->size;
    return json_digest(value);
}

static bool check_node(Checker *checker, const SchemaNode *node, Json value) {
    JsonKind kind = json_kind(value);
    bool fits = json_kind(node->json) != JSON_BOOL || json_bool(node->json);
    if (!fits && !is_silent(checker))
        report(checker, node->json, value, json_key_place(value), STR("is not allowed here"));
    int64_t weight = 1 + (int64_t)(kind < JSON_ARRAY ? json_source(value).size / 8 : 0);
    for (size_t i = 0; i < node->clauses.count && checker_goes_on(checker, fits); i++) {
        const Clause *clause = &node->clauses.items[i];
        const Keyword *keyword = clause->keyword;
        if (!keyword->check || (keyword->kind && keyword->kind != kind))
            continue;
        checker->steps -= keyword->kind >= JSON_ARRAY ? 1 + (int64_t)json_count(value) : weight;
        fits &= keyword->check(checker, clause, value);
    }
    return fits;
}

bool checker_visit(Checker *checker, SchemaNode *node, Json value) {
    if (--checker->steps < 0)
        give_up(checker, node->json, value, "the schema asks for too much work for a file of this size");
    if (checker->depth >= SCHEMA_MAX_DEPTH)
        give_up(checker, node->json, value, "its schemas nest too deeply, past the limit of 1,024");
    if (checker->has_stopped)
        return false;
    uint64_t pair = (uint64_t)node->index << 32 | value.node->value;
    uint32_t known = node->is_shared ? id_map_get(&checker->verdicts, pair) : NO_INDEX;
    if (known == true || (known == false && checker->mode == CHECK_QUIETLY))
        return known;
    if (known == false && checker->mode == CHECK_ALL && id_map_get(&checker->reported, pair) != NO_INDEX)
        return false;
    checker->depth++;
    bool fits = check_node(checker, node, value);
    checker->depth--;
    if (node->is_shared && checker->verdicts.count < MAX_VERDICTS)
        id_map_add(checker->arena, &checker->verdicts, pair, fits);
    if (node->is_shared && !fits && checker->mode == CHECK_ALL)
        id_map_add(checker->arena, &checker->reported, pair, 0);
    return fits;
}

static bool visit_in_mode(Checker *checker, CheckMode mode, SchemaNode *node, Json value) {
    CheckMode outer = checker->mode;
    checker->mode = mode;
    bool fits = checker_visit(checker, node, value);
    checker->mode = outer;
    return fits;
}

bool checker_fits(Checker *checker, SchemaNode *node, Json value) {
    return visit_in_mode(checker, CHECK_QUIETLY, node, value);
}

void checker_explain(Checker *checker, const Clause *clause, Json value) {
    for (size_t i = 0; checker->mode == CHECK_ALL && i < MIN(clause->nodes.count, MAX_EXPLAINED); i++) {
        if (visit_in_mode(checker, CHECK_FOR_REASON, clause->nodes.items[i], value) || checker->has_stopped)
            return;
        uint32_t line = diag_line(checker->diags, checker->culprit);
        diag_note(checker->diags, "choice %zu, at line %u: %.*s", i + 1, line, STR_ARG(checker->reason));
    }
}

bool schema_check(Schema *schema, Json value, Diags *diags) {
    if (!json_exists(value))
        return false;
    Arena scratch = {0};
    Checker checker = {&scratch,  schema, diags,
                       CHECK_ALL, value,  .steps = BASE_STEPS + STEPS_PER_BYTE * (int64_t)value.document->text.size};
    checker_visit(&checker, schema->nodes.items[0], value);
    arena_free(&scratch);
    return checker.faults == 0;
}
