// Reading structs, arrays and lists. A dotted key and a nested object take the same way down.
#include "base/maths.h"
#include "base/number.h"
#include "types/leaves.h"

#include <math.h>

static void report_twice(ValueReader *reader, ValueTarget target, Json json, const Value *earlier) {
    uint32_t line = reader->place ? 0 : place_line(json_key_place((Json){json.document, earlier->source}));
    Str where = line ? str_format(reader->arena, ", here and on line %u", line) : (Str){0};
    value_report(reader, DIAG_SET_TWICE, json_key_place(json), "%.*s is set twice%.*s; remove one",
                 STR_ARG(target.label), STR_ARG(where));
}

// Labels are only read after an error, but they are short, and making them here keeps every caller simple.
static Str label_below(ValueReader *reader, Str label, Str step) {
    char *text = ARENA_RAW(reader->arena, char, label.size + 1 + step.size);
    memcpy(text, str_chars(label), label.size);
    text[label.size] = '.';
    memcpy(text + label.size + 1, str_chars(step), step.size);
    return (Str){text, label.size + 1 + step.size};
}

static void open_parts(ValueReader *reader, Json json, size_t count, Value *value) {
    if (value->state == VALUE_UNSET)
        *value = (Value){VALUE_SET, (uint32_t)count, json.node, .items = ARENA_ARRAY(reader->arena, Value, count)};
}

static void report_unknown_field(ValueReader *reader, ValueTarget target, Json json, Str name) {
    Suggestions suggestions = {.wrong = name};
    for (size_t i = 0; i < target.type->fields.count; i++)
        suggest_offer(&suggestions, target.type->fields.items[i].name);
    for (size_t i = 0; type_is_vector(target.type) && i < target.type->count; i++)
        suggest_offer(&suggestions, (Str){&"xyzw"[i], 1});
    value_report(reader, DIAG_UNKNOWN_FIELD, json_key_place(json), "%.*s has no field \"%.*s\"%.*s",
                 STR_ARG(target.label), STR_ARG(name), STR_ARG(suggest_text(reader->arena, &suggestions)));
    if (target.type->kind == TYPE_STRUCT && target.type->origin == ORIGIN_GAME)
        diag_note(reader->diags, "if the field was renamed, write \"@was %.*s\" beside it in the header",
                  STR_ARG(name));
}

// The path's first step names a field or an index.
static void read_part(ValueReader *reader, ValueTarget target, Json json, Value *value) {
    const Type *type = target.type;
    Str step = str_cut(&target.path, '.');
    const Field *field = type_find_field(type, step);
    size_t index = field                      ? (size_t)(field - type->fields.items)
                   : type->kind == TYPE_ARRAY ? value_index_of(type, step)
                                              : NOT_FOUND;
    if (index == NOT_FOUND) {
        report_unknown_field(reader, target, json, step);
        return;
    }
    value_note_name(reader, json, true, step, field ? field->name : step);
    ValueTarget part = {field ? field->type : type->item, field ? field : target.field,
                        label_below(reader, target.label, field ? field->name : step), target.path};
    value_read(reader, part, json, &value->items[index]);
}

static void read_parts(ValueReader *reader, ValueTarget target, Json json, Value *value) {
    open_parts(reader, json, target.type->kind == TYPE_ARRAY ? target.type->count : target.type->fields.count, value);
    if (target.path.size) {
        read_part(reader, target, json, value);
        return;
    }
    JSON_EACH (member, json) {
        target.path = json_key(member);
        read_part(reader, target, member, value);
    }
}

// An item of a list that is given whole takes its defaults, not what lies below.
static void read_whole_item(ValueReader *reader, ValueTarget target, const Value *initial, Json json, Value *item) {
    value_read(reader, target, json, item);
    if (target.type->kind >= TYPE_ARRAY || item->state == VALUE_UNSET)
        *item = value_merge(reader->arena, target.type, initial, item, NULL);
}

// A struct of x, y, z and w can be written like any other vector.
static bool is_struct_of_axes(const Type *type) {
    for (size_t i = 0; i < type->fields.count; i++) {
        const Field *field = &type->fields.items[i];
        if (i >= 4 || field->name.size != 1 || !type_is_number(field->type) ||
            (char_lower(field->name.data[0]) != "xyzw"[i] && char_lower(field->name.data[0]) != "rgba"[i]))
            return false;
    }
    return type->fields.count > 1;
}

// "1, 2, 3", "1 2 3" and "(1, 2, 3)".
static Json list_from_text(ValueReader *reader, Json json) {
    Str text = json_kind(json) == JSON_NUMBER ? json_source(json) : json_string(json);
    Buffer list = {.arena = reader->arena};
    JsonWriter writer = {.out = &list};
    json_begin_array(&writer);
    for (const char *mark = ",;()[]{}"; *mark; mark++)
        text = str_replace(reader->arena, text, *mark, ' ');
    for (text = str_trim(text); text.size; text = str_trim(text))
        json_write_string(&writer, str_cut(&text, ' '));
    json_end_array(&writer);
    return json_parse(reader->arena, json.document->file, buffer_text(&list), (JsonOptions){.generated = true}, NULL);
}

// In a vector, one number cannot be meant by a lone "1,5", and is unlikely in "255,128,128, 1".
static bool refuses_comma(ValueReader *reader, ValueTarget target, Json json, const Type *item) {
    Str text = reader->lenient && type_is_number(item) ? json_string(json) : (Str){0};
    bool are_whole = item->kind == TYPE_INTEGER;
    Str word = number_with_comma(text, are_whole);
    if (!word.size)
        return false;
    size_t count_in_word = 0;
    for (Str rest = word; rest.size; str_cut(&rest, ','))
        count_in_word++;
    if (target.type->kind != TYPE_LIST && (count_in_word > 2 || json_count(list_from_text(reader, json)) == 2))
        return false;
    value_report(reader, DIAG_WRONG_TYPE, json_place(json),
                 "\"%.*s\" in %.*s may be one number or two; write one %s, or two with a space after the comma",
                 STR_ARG(word), STR_ARG(target.label),
                 are_whole ? "without a comma" : "with a decimal point and no comma");
    return true;
}

static void read_sequence(ValueReader *reader, ValueTarget target, Json json, Value *value) {
    const Type *type = target.type;
    size_t count = type->kind == TYPE_ARRAY ? type->count : type->fields.count;
    if (refuses_comma(reader, target, json, type->kind == TYPE_ARRAY ? type->item : type->fields.items[0].type))
        return;
    Json list = reader->lenient && json_kind(json) == JSON_STRING ? list_from_text(reader, json) : json;
    if (json_kind(list) != JSON_ARRAY || json_count(list) != count) {
        bool numbers = type->kind == TYPE_STRUCT || type_is_vector(type);
        value_report_wrong_type(
            reader, target, json,
            str_format(reader->arena, "a list of %zu %s", count, numbers ? "numbers" : "items").data);
        return;
    }
    open_parts(reader, json, count, value);
    size_t index = 0;
    JSON_EACH (item, list) {
        const Field *field = type->kind == TYPE_ARRAY ? target.field : &type->fields.items[index];
        ValueTarget part = {type->kind == TYPE_ARRAY ? type->item : field->type, field, target.label, {0}};
        read_whole_item(reader, part, &part.type->initial, item, &value->items[index++]);
    }
}

static void read_rotation(ValueReader *reader, ValueTarget target, Json json, Value *value) {
    Json euler = str_is(target.path, "euler")                 ? json
                 : json_count(json) == 1 && !target.path.size ? json_get(json, "euler")
                                                              : (Json){0};
    bool by_name = json_kind(json) == JSON_OBJECT && json_count(json) == 4;
    if (!json_exists(euler) && (target.path.size || (json_kind(json) == JSON_OBJECT && !by_name))) {
        value_report(reader, DIAG_WRONG_TYPE, json_key_place(json),
                     "%.*s is set whole: write [x, y, z, w] or {\"euler\": [x, y, z]} in degrees",
                     STR_ARG(target.label));
        return;
    }
    Type numbers = {.kind = TYPE_ARRAY, .item = target.type->item, .count = json_exists(euler) ? 3 : 4};
    Value read = {0};
    size_t errors = reader->diags->error_count;
    value_read(reader, (ValueTarget){&numbers, NULL, target.label, {0}}, json_exists(euler) ? euler : json, &read);
    Quat rotation = {0};
    for (size_t i = 0; i < read.count; i++)
        rotation.v[i] = read.items[i].real;
    if (json_exists(euler))
        rotation = quat_from_euler(VEC3(rotation.v[0], rotation.v[1], rotation.v[2]), "xyz");
    double squared = quat_dot(rotation, rotation);
    if (reader->diags->error_count == errors && !(squared > 1e-12 && isfinite(squared)))
        value_report(reader, DIAG_OUT_OF_RANGE, json_place(json), "%.*s is no rotation; for none, write [0, 0, 0, 1]",
                     STR_ARG(target.label));
    rotation = fabs(squared - 1) > 1e-6 ? quat_normalize(rotation) : rotation;
    open_parts(reader, json, 4, value);
    for (size_t i = 0; i < 4; i++)
        value->items[i] = (Value){VALUE_SET, .source = json.node, .real = rotation.v[i] == 0 ? 0 : rotation.v[i]};
}

static void read_whole_list(ValueReader *reader, ValueTarget target, Json json, Value *value) {
    const Type *list = target.type;
    IdMap keys = {0};
    uint32_t index = 0;
    open_parts(reader, json, json_count(json), value);
    JSON_EACH (item, json) {
        size_t errors = reader->diags->error_count;
        Value *read = &value->items[index];
        read_whole_item(reader, (ValueTarget){list->item, target.field, target.label, {0}}, &list->item->initial, item,
                        read);
        if (list->key && reader->diags->error_count == errors &&
            id_map_add(reader->arena, &keys, value_key_hash(list, read), index) != index)
            value_report(reader, DIAG_DUPLICATE_KEY, json_place(item), "two items of %.*s have the same %.*s",
                         STR_ARG(target.label), STR_ARG(list->key->name));
        index++;
    }
}

// Only dotted keys can name an item twice. Past the first few, items are found through the reader's table.
static Value *item_for_key(ValueReader *reader, const Type *list, Value item, bool may_repeat, Value *value) {
    enum { FEW = 16 };
    uint64_t key = value_key_hash(list, &item);
    for (size_t i = 0; may_repeat && i < MIN(value->count, FEW); i++)
        if (value_key_hash(list, &value->items[i]) == key)
            return &value->items[i];
    Digest place = digest_join((Digest){key, (uintptr_t)value->source}, (Digest){0});
    uint32_t index =
        value->count < FEW ? value->count : id_map_add(reader->arena, &reader->keyed_items, place.low, value->count);
    if (index < value->count)
        return &value->items[index];
    // The room doubles whenever the count is a power of two.
    if ((value->count & (value->count - 1)) == 0)
        value->items = arena_resize(reader->arena, value->items, value->count * sizeof(Value),
                                    MAX((size_t)value->count * 2, 1) * sizeof(Value));
    value->items[value->count] = item;
    return &value->items[value->count++];
}

static void read_keyed_item(ValueReader *reader, ValueTarget target, Str key, Json json, bool may_repeat,
                            Value *value) {
    const Type *list = target.type;
    const Type *type = list->item;
    Value fresh = {0};
    open_parts(reader, json, type->fields.count, &fresh);
    size_t key_index = (size_t)(list->key - type->fields.items);
    if (!value_read_key(reader, (ValueTarget){list->key->type, list->key, target.label, {0}}, json, key,
                        &fresh.items[key_index]))
        return;
    Value *item = item_for_key(reader, list, fresh, may_repeat, value);
    bool removes = json_kind(json) == JSON_NULL && target.path.size == 0;
    const Field *field = list->is_map ? type_map_value(list) : NULL;
    ValueTarget part = {field ? field->type : type, field, label_below(reader, target.label, key), target.path};
    if (item->state == VALUE_REMOVED || (removes && item->source != json.node))
        report_twice(reader, part, json, item);
    else if (removes)
        item->state = VALUE_REMOVED;
    else
        value_read(reader, part, json, field ? &item->items[field - type->fields.items] : item);
}

static void read_by_key(ValueReader *reader, ValueTarget target, Json json, Value *value) {
    // Names such as "Material.001" have dots of their own, so a map of plain values has no dotted keys.
    bool keys_are_whole = target.type->is_map && type_map_value(target.type)->type->kind < TYPE_ARRAY;
    bool may_repeat = value->state != VALUE_UNSET;
    if (value->state == VALUE_UNSET)
        *value = (Value){VALUE_BY_KEY, .source = json.node};
    if (target.path.size) {
        Str key = str_cut(&target.path, keys_are_whole ? 0 : '.');
        read_keyed_item(reader, target, key, json, true, value);
        return;
    }
    JSON_EACH (member, json) {
        target.path = json_key(member);
        bool dotted = !target.type->is_map && json_kind(member) != JSON_OBJECT && json_kind(member) != JSON_NULL;
        Str key = dotted ? str_cut(&target.path, '.') : json_key(member);
        target.path = dotted ? target.path : (Str){0};
        may_repeat |= target.path.size > 0;
        read_keyed_item(reader, target, key, member, may_repeat, value);
    }
}

static void read_number_list(ValueReader *reader, ValueTarget target, Json json, Value *value) {
    if (!refuses_comma(reader, target, json, target.type->item))
        read_whole_list(reader, target, list_from_text(reader, json), value);
}

static void read_list(ValueReader *reader, ValueTarget target, Json json, bool in_parts, Value *value) {
    if (in_parts && target.type->key && value->state == VALUE_SET)
        report_twice(reader, target, json, value);
    else if (in_parts && target.type->key)
        read_by_key(reader, target, json, value);
    else if (json_kind(json) == JSON_ARRAY && !in_parts)
        read_whole_list(reader, target, json, value);
    else if (reader->lenient && !in_parts && type_is_number(target.type->item) &&
             (json_kind(json) == JSON_STRING || json_kind(json) == JSON_NUMBER))
        read_number_list(reader, target, json, value);
    else
        value_report_wrong_type(reader, target, json,
                                target.type->key ? "a list, or an object of changes by key" : "a whole list");
}

void value_read(ValueReader *reader, ValueTarget target, Json json, Value *value) {
    const Type *type = target.type;
    bool in_parts =
        type->kind >= TYPE_ARRAY && !type->is_rotation && (target.path.size || json_kind(json) == JSON_OBJECT);
    if (value->state == VALUE_REMOVED || (value->state != VALUE_UNSET && !in_parts))
        report_twice(reader, target, json, value);
    else if (type->is_rotation)
        read_rotation(reader, target, json, value);
    else if (type->kind == TYPE_LIST)
        read_list(reader, target, json, in_parts, value);
    else if (in_parts)
        read_parts(reader, target, json, value);
    else if (type->kind == TYPE_ARRAY || is_struct_of_axes(type))
        read_sequence(reader, target, json, value);
    else if (type->kind == TYPE_STRUCT)
        value_report_wrong_type(reader, target, json, "an object of its fields");
    else if (target.path.size)
        report_unknown_field(reader, target, json, target.path);
    else
        value_read_leaf(reader, target, json, value);
}
