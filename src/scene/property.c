#include "scene/property.h"

#include <math.h>

static int compare_by_name_then_place(const void *a, const void *b) {
    const Property *first = *(const Property *const *)a;
    const Property *second = *(const Property *const *)b;
    int order = str_compare(first->name, second->name);
    return order ? order : COMPARE(first, second);
}

void properties_sort(Arena *arena, Properties *properties) {
    size_t count = properties->count;
    if (count < 2)
        return;
    const Property *unsorted = arena_copy(arena, properties->items, count, sizeof(Property));
    const Property **order = ARENA_RAW(arena, const Property *, count);
    for (size_t i = 0; i < count; i++)
        order[i] = &unsorted[i];
    sort_items(order, count, sizeof(const Property *), compare_by_name_then_place);
    properties->count = 0;
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || !str_equal(order[i]->name, order[i + 1]->name))
            properties->items[properties->count++] = *order[i];
}

static bool is_all_digits(Str text) {
    for (size_t i = text.size && text.data[0] == '-'; i < text.size; i++)
        if (!char_is_digit(text.data[i]))
            return false;
    return true;
}

static Property from_number(Arena *arena, Str name, Str spelling) {
    Property property = {.name = name, .type = PROPERTY_INT};
    Number number;
    number_parse(spelling, &number);
    if (number_to_int64(number, &property.integer))
        return property;
    if (!is_all_digits(spelling) && isfinite(number.real))
        return (Property){.name = name, .type = PROPERTY_NUMBER, .numbers = {number.real}};
    property.type = is_all_digits(spelling) ? PROPERTY_INT : PROPERTY_JSON;
    property.text = str_copy(arena, spelling);
    return property;
}

// An integer that a double would round stays out of vectors.
static bool fits_vector(Json item) {
    Number number = json_number(item);
    return json_kind(item) == JSON_NUMBER && isfinite(number.real) &&
           (fabs(number.real) < 0x1p53 || !is_all_digits(json_source(item)));
}

Property property_from_json(Arena *arena, Str name, Json value) {
    switch (json_kind(value)) {
    case JSON_BOOL: return (Property){.name = name, .type = PROPERTY_BOOL, .integer = json_bool(value)};
    case JSON_NUMBER: return from_number(arena, name, json_source(value));
    case JSON_STRING:
        return (Property){.name = name, .type = PROPERTY_STRING, .text = str_copy(arena, json_string(value))};
    default: break;
    }
    Property vector = {.name = name, .type = PROPERTY_VECTOR};
    size_t count = json_kind(value) == JSON_ARRAY ? json_count(value) : 0;
    JSON_EACH (item, value)
        if (vector.count < COUNT_OF(vector.numbers) && fits_vector(item))
            vector.numbers[vector.count++] = json_number(item).real;
    if (count >= 2 && vector.count == count)
        return vector;
    return (Property){.name = name, .type = PROPERTY_JSON, .text = json_compact(arena, value)};
}

Property property_from_text(Arena *arena, Str name, Str text) {
    if (str_equal_folded(text, STR("true")) || str_equal_folded(text, STR("false")))
        return (Property){.name = name, .type = PROPERTY_BOOL, .integer = text.size == strlen("true")};
    bool is_list = str_find(text, ',') != NOT_FOUND && text.data[0] != '[' && text.data[0] != '"';
    Str as_json = is_list ? str_format(arena, "[%.*s]", STR_ARG(text)) : text;
    Json value = json_parse(arena, name, as_json, (JsonOptions){0}, NULL);
    Property property = property_from_json(arena, name, value);
    // "1,5" is more likely a decimal comma than two numbers, so it stays as it was typed.
    if (property.type == PROPERTY_JSON || (is_list && (property.count < 3 || number_with_comma(text, false).size)))
        return (Property){.name = name, .type = PROPERTY_STRING, .text = text};
    return property;
}

Str property_name_with_dots(Arena *arena, Str name) {
    Buffer dotted = {.arena = arena};
    for (size_t at; (at = str_find_text(name, STR("__"))) != NOT_FOUND; name = str_skip(name, at + strlen("__")))
        buffer_format(&dotted, "%.*s.", STR_ARG(str_prefix(name, at)));
    if (!dotted.size)
        return name;
    buffer_format(&dotted, "%.*s", STR_ARG(name));
    return buffer_text(&dotted);
}

const char *property_type_text(PropertyType type) {
    static const char *const names[] = {"bool", "int", "number", "enum", "vector", "string", "json"};
    return names[type];
}

Str property_enum_label(const Property *property) {
    Str rest = property->integer < 0 ? (Str){0} : property->text;
    for (int64_t i = 0; i < property->integer && rest.size; i++)
        str_cut(&rest, '~');
    return str_cut(&rest, '~');
}

void property_write_value(JsonWriter *writer, const Property *property) {
    switch (property->type) {
    case PROPERTY_BOOL: json_write_bool(writer, property->integer != 0); break;
    case PROPERTY_NUMBER: json_write_real(writer, property->numbers[0]); break;
    case PROPERTY_STRING: json_write_string(writer, property->text); break;
    case PROPERTY_VECTOR:
        json_begin_array(writer);
        for (uint32_t i = 0; i < property->count; i++)
            json_write_real(writer, property->numbers[i]);
        json_end_array(writer);
        break;
    default:
        if (property->type != PROPERTY_ENUM && property->text.size)
            json_write_raw(writer, property->text);
        else
            json_write_int(writer, property->integer);
    }
}

pc_value property_public_value(const Property *property) {
    static const pc_value_type types[] = {
        [PROPERTY_BOOL] = PC_VALUE_BOOL,     [PROPERTY_ENUM] = PC_VALUE_INT,      [PROPERTY_INT] = PC_VALUE_INT,
        [PROPERTY_NUMBER] = PC_VALUE_NUMBER, [PROPERTY_VECTOR] = PC_VALUE_VECTOR, [PROPERTY_STRING] = PC_VALUE_STRING,
        [PROPERTY_JSON] = PC_VALUE_JSON};
    // An integer beyond 64 signed bits keeps its digits.
    pc_value value = {.type = property->type == PROPERTY_INT && property->text.size ? PC_VALUE_JSON
                                                                                    : types[property->type]};
    value.count = property->type == PROPERTY_NUMBER ? 1 : property->count;
    value.integer = value.type == PC_VALUE_JSON ? 0 : property->integer;
    memcpy(value.numbers, property->numbers, sizeof value.numbers);
    return value;
}
