// JSON with positions, comments and trailing commas.
//
// Parsing checks the text and indexes it, at twelve bytes a value. The text stays the only copy of the data: strings
// and numbers are decoded when asked for, so integers are exact and every value knows its place.
#pragma once

#include "base/diag.h"
#include "base/number.h"

enum { JSON_MAX_DEPTH = 256 };

typedef enum JsonKind {
    JSON_MISSING,
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} JsonKind;

// In document order, so a container's first child is the next node.
typedef struct JsonNode {
    uint32_t key; // Offset of the key's opening quote; zero outside an object.
    uint32_t value;
    uint32_t size : 30; // Nodes in this subtree.
    uint32_t is_last : 1;
    uint32_t key_has_escapes : 1;
} JsonNode;

typedef struct JsonDocument {
    Arena *arena;
    Str file;
    Str text;
    bool has_lines; // False for text that is not the file's own.
    VEC(JsonNode) nodes;
} JsonDocument;

// Zero is a missing value. Every function accepts one, and a value of the wrong kind, and returns nothing.
typedef struct Json {
    const JsonDocument *document;
    const JsonNode *node;
} Json;

typedef struct JsonOptions {
    bool generated;        // Diagnostics name the file, but no line.
    bool allow_duplicates; // The first of two equal keys counts.
    bool allow_non_finite; // NaN and Infinity, as Python writes them, are read as null.
    // Lists in the root that may be vast, ending with a null. Their items are read, and checked, by json_unfold.
    const char *const *folded_lists;
} JsonOptions;

// Decodes a BOM or UTF-16 first. Reports what is wrong and returns a missing value, unless `diags` is null.
Json json_parse(Arena *arena, Str file, Str bytes, JsonOptions options, Diags *diags);

// An item of a folded list looks empty until this parses it into `arena`.
Json json_unfold(Arena *arena, Json item, JsonOptions options, Diags *diags);

static inline JsonKind json_kind(Json value) {
    if (!value.node)
        return JSON_MISSING;
    switch (value.document->text.data[value.node->value]) {
    case '{': return JSON_OBJECT;
    case '[': return JSON_ARRAY;
    case '"': return JSON_STRING;
    case 't':
    case 'f': return JSON_BOOL;
    case 'n':
    case 'N':
    case 'I': return JSON_NULL;
    case '-': return value.document->text.data[value.node->value + 1] == 'I' ? JSON_NULL : JSON_NUMBER;
    default: return JSON_NUMBER;
    }
}

static inline bool json_exists(Json value) {
    return value.node != NULL;
}

static inline Json json_first(Json container) {
    return container.node && container.node->size > 1 ? (Json){container.document, container.node + 1} : (Json){0};
}

static inline Json json_next(Json item) {
    return item.node && !item.node->is_last ? (Json){item.document, item.node + item.node->size} : (Json){0};
}

#define JSON_EACH(item, container) for (Json item = json_first(container); (item).node; (item) = json_next(item))

size_t json_count(Json container);
Json json_find(Json object, Str key);

static inline Json json_get(Json object, const char *key) {
    return json_find(object, str_from(key));
}

// Strings with escapes are decoded into the document's arena, so keep a document to one thread.
Str json_key(Json member);
Str json_string(Json value);
bool json_bool(Json value);
Number json_number(Json value);
// A quick way to read a few plain digits. NO_INDEX for anything else.
uint32_t json_small_integer(Json value);
// The value as it is written.
Str json_source(Json value);

Place json_place(Json value);
// Of a member's key; of the value itself outside an object.
Place json_key_place(Json member);
