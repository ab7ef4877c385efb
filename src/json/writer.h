// Writes JSON, and takes care of commas, quoting and layout.
#pragma once

#include "json/json.h"

// Set `out`, and leave the rest zero.
typedef struct JsonWriter {
    Buffer *out;
    int spread_depth; // Containers down to this depth put each item on a line of its own.
    int depth;
    bool needs_comma;
    bool after_key;
} JsonWriter;

void json_begin_object(JsonWriter *writer);
void json_end_object(JsonWriter *writer);
void json_begin_array(JsonWriter *writer);
void json_end_array(JsonWriter *writer);

// Both return the writer, to chain with the value: json_write_bool(json_member(writer, "active"), true).
JsonWriter *json_write_key(JsonWriter *writer, Str key);
JsonWriter *json_member(JsonWriter *writer, const char *key);

void json_write_null(JsonWriter *writer);
void json_write_bool(JsonWriter *writer, bool value);
void json_write_int(JsonWriter *writer, int64_t value);
void json_write_uint(JsonWriter *writer, uint64_t value);
// What is not finite becomes null.
void json_write_double(JsonWriter *writer, double value);
void json_write_float(JsonWriter *writer, float value);
// With a point even if it is whole, where only the spelling tells a number from an integer.
void json_write_real(JsonWriter *writer, double value);
void json_write_string(JsonWriter *writer, Str text);
void json_write_text(JsonWriter *writer, const char *text);
void json_write_strings(JsonWriter *writer, const StrVec *strings);
// As floats.
void json_write_vector(JsonWriter *writer, const double *values, size_t count);
// Text that is JSON already.
void json_write_raw(JsonWriter *writer, Str json);
// A parsed value, without its comments.
void json_write_copy(JsonWriter *writer, Json value);
// The same, as one line of text.
Str json_compact(Arena *arena, Json value);
// A string as JSON.
Str json_quoted(Arena *arena, Str text);
