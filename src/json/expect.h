// Checks on the shape of a document that people write. Each reports what is wrong, at its place.
#pragma once

#include "json/json.h"

// Such as "a string".
const char *json_kind_text(JsonKind kind);

// Whether the value is there and of this kind. Only a wrong kind is an error.
bool json_expect(Json value, JsonKind kind, Diags *diags);

// The same of a member. It is missing unless it is of this kind.
Json json_optional(Json object, const char *key, JsonKind kind, Diags *diags);

// The member, if it is there and of this kind; otherwise an error and a missing value.
Json json_require(Json object, const char *key, JsonKind kind, Diags *diags);

// Whether the value is an object with none but these keys. The list ends with a null.
bool json_expect_keys(Json object, const char *const *keys, Diags *diags);

// The index of a string among these, or `fallback` if it is missing or wrong.
size_t json_expect_choice(Json value, const char *const *names, size_t fallback, Diags *diags);

// A list of strings, or a lone string.
StrVec json_expect_strings(Arena *arena, Json value, Diags *diags);

// The "precast" member that says which version of its format a file follows.
bool json_expect_version(Json root, bool required, Diags *diags);
