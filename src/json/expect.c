#include "json/expect.h"

#include "base/suggest.h"

enum { DOCUMENT_VERSION = 1 };

const char *json_kind_text(JsonKind kind) {
    static const char *const names[] = {"nothing",  "null",   "true or false", "a number",
                                        "a string", "a list", "an object"};
    return names[kind];
}

bool json_expect(Json value, JsonKind kind, Diags *diags) {
    JsonKind found = json_kind(value);
    if (found == kind || found == JSON_MISSING)
        return found == kind;
    Str key = json_key(value);
    Str subject = key.size ? str_format(diags->arena, "\"%.*s\"", STR_ARG(key)) : STR("this");
    diag_report(diags, DIAG_WRONG_TYPE, json_place(value), "%.*s must be %s, not %s", STR_ARG(subject),
                json_kind_text(kind), json_kind_text(found));
    return false;
}

Json json_optional(Json object, const char *key, JsonKind kind, Diags *diags) {
    Json value = json_get(object, key);
    return json_expect(value, kind, diags) ? value : (Json){0};
}

Json json_require(Json object, const char *key, JsonKind kind, Diags *diags) {
    Json member = json_get(object, key);
    if (!json_exists(member))
        diag_report(diags, DIAG_MISSING_KEY, json_place(object), "this object needs \"%s\", %s", key,
                    json_kind_text(kind));
    return json_expect(member, kind, diags) ? member : (Json){0};
}

static Str suggest_among(Diags *diags, Str wrong, const char *const *names) {
    Suggestions suggestions = {.wrong = wrong};
    suggest_offer_all(&suggestions, names);
    return suggest_text(diags->arena, &suggestions);
}

bool json_expect_keys(Json object, const char *const *keys, Diags *diags) {
    if (!json_expect(object, JSON_OBJECT, diags))
        return false;
    bool known = true;
    JSON_EACH (member, object) {
        Str key = json_key(member);
        if (str_choice(key, keys) != NOT_FOUND)
            continue;
        Str hint = suggest_among(diags, key, keys);
        diag_report(diags, DIAG_UNKNOWN_KEY, json_key_place(member), "\"%.*s\" has no meaning here%.*s", STR_ARG(key),
                    STR_ARG(hint));
        known = false;
    }
    return known;
}

size_t json_expect_choice(Json value, const char *const *names, size_t fallback, Diags *diags) {
    if (!json_expect(value, JSON_STRING, diags))
        return fallback;
    Str text = json_string(value);
    size_t index = str_choice(text, names);
    if (index != NOT_FOUND)
        return index;
    Str hint = suggest_among(diags, text, names);
    diag_report(diags, DIAG_UNKNOWN_NAME, json_place(value), "\"%.*s\" is no choice here%.*s", STR_ARG(text),
                STR_ARG(hint));
    return fallback;
}

StrVec json_expect_strings(Arena *arena, Json value, Diags *diags) {
    StrVec strings = {0};
    if (json_kind(value) == JSON_STRING)
        VEC_PUSH(arena, &strings, json_string(value));
    else if (json_expect(value, JSON_ARRAY, diags))
        JSON_EACH (item, value)
            if (json_expect(item, JSON_STRING, diags))
                VEC_PUSH(arena, &strings, json_string(item));
    return strings;
}

bool json_expect_version(Json root, bool required, Diags *diags) {
    if (!json_expect(root, JSON_OBJECT, diags))
        return false;
    Json version = json_get(root, "precast");
    if (!json_exists(version)) {
        if (required)
            diag_report(diags, DIAG_MISSING_KEY, json_place(root), "the file must say its version: add \"precast\": %d",
                        DOCUMENT_VERSION);
        return !required;
    }
    if (!json_expect(version, JSON_NUMBER, diags))
        return false;
    if (json_number(version).real == DOCUMENT_VERSION)
        return true;
    Str written = json_source(version);
    diag_report(diags, DIAG_VERSION, json_place(version), "this Precast reads version %d of the format, not %.*s",
                DOCUMENT_VERSION, STR_ARG(written));
    diag_note(diags, "fix: if a newer Precast wrote the file, upgrade");
    return false;
}
