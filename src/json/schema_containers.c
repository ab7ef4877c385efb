// The keywords that look into lists and objects.
#include "json/schema_parts.h"

bool check_items(Checker *checker, const Clause *clause, Json value) {
    const Clause *rest = json_kind(clause->json) == JSON_ARRAY ? schema_sibling(clause, "additionalItems") : clause;
    bool fits = true;
    size_t index = 0;
    for (Json item = json_first(value); item.node && checker_goes_on(checker, fits); item = json_next(item), index++) {
        if (index < clause->nodes.count)
            fits &= checker_visit(checker, clause->nodes.items[index], item);
        else if (rest)
            fits &= checker_visit(checker, rest->nodes.items[0], item);
    }
    return fits;
}

bool check_contains(Checker *checker, const Clause *clause, Json value) {
    JSON_EACH (item, value)
        if (checker_fits(checker, clause->nodes.items[0], item))
            return true;
    Str shown = checker_show(checker, clause->json);
    return checker_fault(checker, clause, value, "must have an item that fits %.*s", STR_ARG(shown));
}

bool check_unique(Checker *checker, const Clause *clause, Json value) {
    if (!json_bool(clause->json) || value.node->size <= 2)
        return true;
    Arena scratch = {0};
    Digest *digests = ARENA_RAW(&scratch, Digest, json_count(value));
    StrMap seen = {0};
    bool fits = true;
    uint32_t index = 0;
    for (Json item = json_first(value); item.node && checker_goes_on(checker, fits); item = json_next(item), index++) {
        digests[index] = checker_digest(checker, item);
        uint32_t first = str_map_add(&scratch, &seen, (Str){(const char *)&digests[index], sizeof(Digest)}, index);
        if (first != index)
            fits = checker_fault(checker, clause, item, "repeats item %u, and the items must all differ", first + 1);
    }
    arena_free(&scratch);
    return fits;
}

static void report_missing_keys(Checker *checker, const Clause *clause, Json value) {
    bool is_dependency = clause->owner->json.node == clause->json.node;
    Str cause = is_dependency ? str_format(checker->arena, ", since it has \"%.*s\"", STR_ARG(json_key(clause->json)))
                              : (Str){0};
    StrMap present = {0};
    JSON_EACH (member, value)
        str_map_add(checker->arena, &present, json_key(member), 0);
    bool fits = true;
    for (Json name = json_first(clause->json); name.node && checker_goes_on(checker, fits); name = json_next(name)) {
        Str key = json_string(name);
        if (str_map_add(checker->arena, &present, key, 1) == 1)
            fits = checker_fault(checker, clause, value, "must have \"%.*s\"%.*s", STR_ARG(key), STR_ARG(cause));
    }
}

bool check_required(Checker *checker, const Clause *clause, Json value) {
    size_t present = 0;
    JSON_EACH (member, value)
        present += str_map_get(&clause->names, json_key(member)) != NO_INDEX;
    if (present < clause->names.count && checker->mode != CHECK_QUIETLY)
        report_missing_keys(checker, clause, value);
    return present >= clause->names.count;
}

// For each member that the clause names, its schema applies to the member, or to the whole object.
bool check_members(Checker *checker, const Clause *clause, Json value) {
    bool fits = true;
    for (Json member = json_first(value); member.node && checker_goes_on(checker, fits); member = json_next(member)) {
        uint32_t index = str_map_get(&clause->names, json_key(member));
        if (index != NO_INDEX)
            fits &= checker_visit(checker, clause->nodes.items[index], clause->keyword->stays ? value : member);
    }
    return fits;
}

// A member's key as a string of its own, at its place in the text.
static Json key_as_value(Json member, JsonNode *room) {
    *room = (JsonNode){member.node->key, member.node->key, .size = 1, .is_last = true};
    return (Json){member.document, room};
}

bool check_pattern_properties(Checker *checker, const Clause *clause, Json value) {
    bool fits = true;
    JsonNode room;
    JSON_EACH (member, value)
        for (size_t i = 0; i < clause->nodes.count && checker_goes_on(checker, fits); i++)
            if (checker_search(checker, clause, i, key_as_value(member, &room)))
                fits &= checker_visit(checker, clause->nodes.items[i], member);
    return fits;
}

static bool matches_any(Checker *checker, const Clause *patterns, Json key) {
    for (size_t i = 0; patterns && i < patterns->regexes.count; i++)
        if (checker_search(checker, patterns, i, key))
            return true;
    return false;
}

static bool refuse_key(Checker *checker, const Clause *clause, const Clause *named, Json key) {
    if (checker->mode == CHECK_QUIETLY)
        return false;
    Suggestions nearest = {.wrong = json_string(key)};
    if (named && diag_wants_suggestions(checker->diags))
        JSON_EACH (known, named->json)
            suggest_offer(&nearest, json_key(known));
    Str hint = suggest_text(checker->arena, &nearest);
    return checker_fault(checker, clause, key, "is not allowed here%.*s", STR_ARG(hint));
}

bool check_other_properties(Checker *checker, const Clause *clause, Json value) {
    const Clause *named = schema_sibling(clause, "properties");
    const Clause *patterns = schema_sibling(clause, "patternProperties");
    bool allows_none = json_kind(clause->json) == JSON_BOOL && !json_bool(clause->json);
    bool fits = true;
    for (Json member = json_first(value); member.node && checker_goes_on(checker, fits); member = json_next(member)) {
        JsonNode room;
        Json key = key_as_value(member, &room);
        if ((named && str_map_get(&named->names, json_string(key)) != NO_INDEX) || matches_any(checker, patterns, key))
            continue;
        fits &= allows_none ? refuse_key(checker, clause, named, key)
                            : checker_visit(checker, clause->nodes.items[0], member);
    }
    return fits;
}

bool check_names(Checker *checker, const Clause *clause, Json value) {
    bool fits = true;
    JsonNode room;
    for (Json member = json_first(value); member.node && checker_goes_on(checker, fits); member = json_next(member))
        fits &= checker_visit(checker, clause->nodes.items[0], key_as_value(member, &room));
    return fits;
}
