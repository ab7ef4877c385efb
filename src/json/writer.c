#include "json/writer.h"

#include "base/text.h"
#include "json/scan.h"

#include <float.h>
#include <math.h>

enum { SHORT_TEXT = 24 };

static void new_line(JsonWriter *writer) {
    buffer_add_char(writer->out, '\n');
    buffer_fill(writer->out, ' ', 2 * (size_t)writer->depth);
}

static inline Buffer *begin_value(JsonWriter *writer) {
    bool is_spread = writer->depth > 0 && writer->depth <= writer->spread_depth;
    if (!writer->after_key && is_spread) {
        buffer_add(writer->out, writer->needs_comma ? STR(",") : (Str){0});
        new_line(writer);
    } else if (!writer->after_key && writer->needs_comma) {
        buffer_add(writer->out, STR(", "));
    }
    writer->after_key = false;
    writer->needs_comma = true;
    return writer->out;
}

static void begin_container(JsonWriter *writer, char opener) {
    buffer_add_char(begin_value(writer), opener);
    writer->depth++;
    writer->needs_comma = false;
}

static void end_container(JsonWriter *writer, char closer) {
    if (writer->depth-- <= writer->spread_depth && writer->needs_comma)
        new_line(writer);
    buffer_add_char(writer->out, closer);
    writer->needs_comma = true;
}

void json_begin_object(JsonWriter *writer) {
    begin_container(writer, '{');
}

void json_end_object(JsonWriter *writer) {
    end_container(writer, '}');
}

void json_begin_array(JsonWriter *writer) {
    begin_container(writer, '[');
}

void json_end_array(JsonWriter *writer) {
    end_container(writer, ']');
}

JsonWriter *json_write_key(JsonWriter *writer, Str key) {
    json_write_string(writer, key);
    buffer_add_bytes(writer->out, ": ", 2);
    writer->after_key = true;
    return writer;
}

JsonWriter *json_member(JsonWriter *writer, const char *key) {
    return json_write_key(writer, str_from(key));
}

void json_write_raw(JsonWriter *writer, Str json) {
    buffer_add(begin_value(writer), json);
}

void json_write_null(JsonWriter *writer) {
    json_write_raw(writer, STR("null"));
}

void json_write_bool(JsonWriter *writer, bool value) {
    json_write_raw(writer, value ? STR("true") : STR("false"));
}

void json_write_int(JsonWriter *writer, int64_t value) {
    buffer_add_int(begin_value(writer), value);
}

void json_write_uint(JsonWriter *writer, uint64_t value) {
    buffer_add_uint(begin_value(writer), value);
}

void json_write_double(JsonWriter *writer, double value) {
    if (isfinite(value))
        buffer_add_double(begin_value(writer), value);
    else
        json_write_null(writer);
}

void json_write_float(JsonWriter *writer, float value) {
    if (isfinite(value))
        buffer_add_float(begin_value(writer), value);
    else
        json_write_null(writer);
}

void json_write_real(JsonWriter *writer, double value) {
    json_write_double(writer, value);
    if (fabs(value) < 1e17 && value == floor(value))
        buffer_add_text(writer->out, ".0");
}

static void add_special_character(Buffer *out, Str *text) {
    unsigned char first = (unsigned char)text->data[0];
    size_t size = utf8_char_size(*text);
    if (first == '"' || first == '\\')
        buffer_format(out, "\\%c", first);
    else if (first == '\n')
        buffer_add_text(out, "\\n");
    else if (first < 0x80)
        buffer_format(out, "\\u%04x", first);
    else
        buffer_add(out, size ? str_prefix(*text, size) : STR("\\ufffd"));
    *text = str_skip(*text, MAX(size, 1));
}

void json_write_string(JsonWriter *writer, Str text) {
    Buffer *out = begin_value(writer);
    char *room = buffer_extend(out, text.size + 2);
    size_t size = 0;
    room[0] = room[text.size + 1] = '"';
    // Most texts are short and plain, and are copied as they are checked.
    for (; size < MIN(text.size, SHORT_TEXT) && json_is_plain(text.data[size]); size++)
        room[size + 1] = text.data[size];
    if (size == text.size)
        return;
    out->size -= text.size + 1;
    while (text.size) {
        size_t plain = json_plain_run(text);
        buffer_add(out, str_prefix(text, plain));
        text = str_skip(text, plain);
        if (text.size)
            add_special_character(out, &text);
    }
    buffer_add_char(out, '"');
}

void json_write_text(JsonWriter *writer, const char *text) {
    json_write_string(writer, str_from(text));
}

void json_write_strings(JsonWriter *writer, const StrVec *strings) {
    json_begin_array(writer);
    for (size_t i = 0; i < strings->count; i++)
        json_write_string(writer, strings->items[i]);
    json_end_array(writer);
}

void json_write_vector(JsonWriter *writer, const double *values, size_t count) {
    json_begin_array(writer);
    for (size_t i = 0; i < count; i++) {
        if (fabs(values[i]) <= FLT_MAX)
            json_write_float(writer, (float)values[i]);
        else
            json_write_double(writer, values[i]);
    }
    json_end_array(writer);
}

void json_write_copy(JsonWriter *writer, Json value) {
    JsonKind kind = json_kind(value);
    if (kind != JSON_ARRAY && kind != JSON_OBJECT) {
        json_write_raw(writer, kind == JSON_NULL || kind == JSON_MISSING ? STR("null") : json_source(value));
        return;
    }
    begin_container(writer, kind == JSON_ARRAY ? '[' : '{');
    JSON_EACH (item, value)
        json_write_copy(kind == JSON_OBJECT ? json_write_key(writer, json_key(item)) : writer, item);
    end_container(writer, kind == JSON_ARRAY ? ']' : '}');
}

Str json_compact(Arena *arena, Json value) {
    Buffer text = {.arena = arena};
    json_write_copy(&(JsonWriter){.out = &text}, value);
    return buffer_text(&text);
}

Str json_quoted(Arena *arena, Str text) {
    Buffer out = {.arena = arena};
    json_write_string(&(JsonWriter){.out = &out}, text);
    return buffer_text(&out);
}
