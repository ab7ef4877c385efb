// The keywords that look at a value as a whole, and those that combine schemas.
#include "json/expect.h"
#include "json/schema_parts.h"

enum { MAX_LISTED = 8 };

static const char *const bound_words[] = {
    [BOUND_LEAST] = "at least", [BOUND_MOST] = "at most", [BOUND_ABOVE] = "more than", [BOUND_BELOW] = "less than"};

static bool is_within(Bound bound, int order) {
    if (order == 0)
        return bound == BOUND_LEAST || bound == BOUND_MOST;
    return (order > 0) == (bound == BOUND_LEAST || bound == BOUND_ABOVE);
}

bool check_type(Checker *checker, const Clause *clause, Json value) {
    JsonKind kind = json_kind(value);
    bool takes_integers = clause->count & 1;
    bool fits = clause->count >> kind & 1 || (takes_integers && kind == JSON_NUMBER && json_is_whole(value));
    if (fits || checker->mode == CHECK_QUIETLY)
        return fits;
    Buffer wanted = {.arena = checker->arena};
    for (unsigned type = 0; SCHEMA_TYPES[type]; type++)
        if (clause->count >> type & 1)
            buffer_format(&wanted, "%s%s", wanted.size ? " or " : "",
                          type ? json_kind_text((JsonKind)type) : "a whole number");
    Str found =
        kind == JSON_NUMBER || kind == JSON_BOOL ? checker_show(checker, value) : str_from(json_kind_text(kind));
    return checker_fault(checker, clause, value, "must be %.*s, not %.*s", (int)wanted.size, wanted.data,
                         STR_ARG(found));
}

static Str list_values(const Checker *checker, Json list) {
    Buffer text = {.arena = checker->arena};
    size_t count = 0;
    JSON_EACH (item, list) {
        Str shown = count < MAX_LISTED ? checker_show(checker, item) : STR("...");
        buffer_format(&text, "%s%.*s", count ? ", " : "one of ", STR_ARG(shown));
        if (count++ == MAX_LISTED)
            break;
    }
    return count ? buffer_text(&text) : STR("in an empty list");
}

static Str suggest_value(const Checker *checker, Json list, Json value) {
    Suggestions nearest = {.wrong = json_string(value)};
    if (nearest.wrong.size && diag_wants_suggestions(checker->diags))
        JSON_EACH (item, list)
            if (json_kind(item) == JSON_STRING)
                suggest_offer(&nearest, json_string(item));
    return suggest_is_close(&nearest) ? suggest_text(checker->arena, &nearest) : (Str){0};
}

bool check_values(Checker *checker, const Clause *clause, Json value) {
    Digest digest = checker_digest(checker, value);
    bool fits = str_map_get(&clause->names, (Str){(const char *)&digest, sizeof digest}) != NO_INDEX;
    if (fits || checker->mode == CHECK_QUIETLY)
        return fits;
    bool is_list = clause->keyword->form == FORM_VALUES;
    Str wanted = is_list ? list_values(checker, clause->json) : checker_show(checker, clause->json);
    Str hint = is_list ? suggest_value(checker, clause->json, value) : (Str){0};
    Str found = checker_show(checker, value);
    return checker_fault(checker, clause, value, "must be %.*s, not %.*s%.*s", STR_ARG(wanted), STR_ARG(found),
                         STR_ARG(hint));
}

// For a keyword whose value says it all.
static bool fault_in_words(Checker *checker, const Clause *clause, Json value, const char *words) {
    Str wanted = checker_show(checker, clause->json);
    Str found = checker_show(checker, value);
    return checker_fault(checker, clause, value, "must be %s %.*s, not %.*s", words, STR_ARG(wanted), STR_ARG(found));
}

bool check_bound(Checker *checker, const Clause *clause, Json value) {
    Bound bound = clause->keyword->bound;
    return is_within(bound, json_compare_numbers(value, clause->json)) ||
           fault_in_words(checker, clause, value, bound_words[bound]);
}

bool check_multiple(Checker *checker, const Clause *clause, Json value) {
    return json_is_multiple(value, clause->json) || fault_in_words(checker, clause, value, "a multiple of");
}

bool check_pattern(Checker *checker, const Clause *clause, Json value) {
    return checker_search(checker, clause, 0, value) || fault_in_words(checker, clause, value, "text that matches");
}

bool check_size(Checker *checker, const Clause *clause, Json value) {
    static const char *const units[] = {[JSON_STRING] = "character", [JSON_ARRAY] = "item", [JSON_OBJECT] = "key"};
    Str text = json_string(value);
    size_t size = json_count(value);
    for (size_t i = 0; i < text.size; i++)
        size += (text.data[i] & 0xc0) != 0x80;
    Bound bound = clause->keyword->bound;
    return is_within(bound, COMPARE(size, clause->count)) ||
           checker_fault(checker, clause, value, "must have %s %zu %s%s, not %zu", bound_words[bound], clause->count,
                         units[json_kind(value)], clause->count == 1 ? "" : "s", size);
}

bool check_all(Checker *checker, const Clause *clause, Json value) {
    bool fits = true;
    for (size_t i = 0; i < clause->nodes.count && checker_goes_on(checker, fits); i++)
        fits &= checker_visit(checker, clause->nodes.items[i], value);
    return fits;
}

bool check_choices(Checker *checker, const Clause *clause, Json value) {
    size_t chosen = NOT_FOUND;
    for (size_t i = 0; i < clause->nodes.count; i++) {
        if (!checker_fits(checker, clause->nodes.items[i], value))
            continue;
        if (clause->keyword->bound != BOUND_MOST)
            return true;
        if (chosen != NOT_FOUND)
            return checker_fault(checker, clause, value, "must fit just one choice of \"oneOf\", but fits %zu and %zu",
                                 chosen + 1, i + 1);
        chosen = i;
    }
    if (chosen != NOT_FOUND)
        return true;
    checker_fault(checker, clause, value, "fits no choice of \"%s\"", clause->keyword->name);
    checker_explain(checker, clause, value);
    return false;
}

bool check_not(Checker *checker, const Clause *clause, Json value) {
    if (!checker_fits(checker, clause->nodes.items[0], value))
        return true;
    Str shown = checker_show(checker, clause->json);
    return checker_fault(checker, clause, value, "must not fit %.*s", STR_ARG(shown));
}

bool check_condition(Checker *checker, const Clause *clause, Json value) {
    const Clause *branch =
        schema_sibling(clause, checker_fits(checker, clause->nodes.items[0], value) ? "then" : "else");
    return !branch || check_all(checker, branch, value);
}
