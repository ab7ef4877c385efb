#include "import/unity/script_values.h"

#include "base/number.h"
#include "import/unity/yaml.h"
#include "json/writer.h"

// Zero for what is no integer.
static int64_t integer_in(Str text) {
    return yaml_integer(&(Yaml){.text = text.data, .size = (uint32_t)text.size});
}

static StrVec unpack(Arena *arena, Str bytes, size_t size, bool is_signed) {
    StrVec items = {0};
    for (size_t at = 0; at < bytes.size; at += size) {
        uint64_t bits = little_endian(bytes.data + at, size);
        uint64_t sign = (uint64_t)1 << (8 * size - 1);
        VEC_PUSH(arena, &items,
                 is_signed ? str_format(arena, "\"%lld\"", (long long)((bits ^ sign) - sign))
                           : str_format(arena, "\"%llu\"", (unsigned long long)bits));
    }
    return items;
}

// As in Unity, new items start as copies of the last.
static void apply_override(Arena *arena, StrVec *items, Json override) {
    if (!str_is(json_key(override), PACKED_SIZE)) {
        uint64_t index = (uint64_t)integer_in(json_key(override));
        if (index < items->count)
            items->items[index] = json_compact(arena, override);
        return;
    }
    size_t wanted = (size_t)MAX(integer_in(json_string(override)), 0);
    Str last = items->count ? *VEC_LAST(items) : STR("0");
    while (items->count < wanted)
        VEC_PUSH(arena, items, last);
    items->count = wanted;
}

static void write_packed(JsonWriter *writer, Json value, const Type *item) {
    Arena *arena = writer->out->arena;
    Json digits = json_kind(value) == JSON_OBJECT ? json_get(value, PACKED_DIGITS) : value;
    size_t size = item->kind == TYPE_BOOL ? 1 : item->kind == TYPE_INTEGER ? item->size : 4;
    Str bytes;
    if (json_kind(digits) != JSON_STRING || !yaml_hex(arena, json_string(digits), &bytes) || bytes.size % size)
        return;
    StrVec items = unpack(arena, bytes, size, item->kind != TYPE_INTEGER || item->is_signed);
    JSON_EACH (override, value)
        if (override.node != digits.node)
            apply_override(arena, &items, override);
    json_begin_array(writer);
    for (size_t i = 0; i < items.count; i++)
        json_write_raw(writer, items.items[i]);
    json_end_array(writer);
}

// "Everything" sets all 32 bits, and switching some off again leaves the unnamed ones set.
static void write_bits(JsonWriter *writer, Json value, const Type *type) {
    Json mask = json_get(value, "m_Bits");
    int64_t bits = integer_in(json_string(json_exists(mask) ? mask : value));
    bool is_signed = type->kind == TYPE_FLAGS || (type->is_signed && type->size <= sizeof(int32_t));
    uint64_t named = 0;
    bits = json_exists(mask) && is_signed ? (int32_t)(uint32_t)bits : bits;
    for (size_t i = 0; i < type->enumerators.count; i++)
        named |= type->enumerators.items[i].bits;
    if (type->kind == TYPE_FLAGS && bits < 0)
        json_write_uint(writer, (uint64_t)bits & named);
    else if (json_exists(mask))
        json_write_int(writer, bits);
}

// A Color32 is one number, with red in its lowest byte.
static void write_colour(JsonWriter *writer, Json rgba, const Type *type) {
    static const char *const channels[] = {"r", "g", "b", "a"};
    const Type *channel = type->kind == TYPE_STRUCT ? type->fields.items[0].type : type->item;
    uint64_t bits = (uint64_t)integer_in(json_string(rgba));
    json_begin_object(writer);
    for (size_t i = 0; i < COUNT_OF(channels); i++, bits >>= 8)
        json_write_double(json_member(writer, channels[i]),
                          (double)(bits & UINT8_MAX) / (channel->kind == TYPE_FLOAT ? UINT8_MAX : 1));
    json_end_object(writer);
}

static void write_rectangle(JsonWriter *writer, Json value) {
    static const char *const names[][2] = {{"x", "x"}, {"y", "y"}, {"width", "z"}, {"height", "w"}};
    json_begin_object(writer);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (json_exists(json_get(value, names[i][0])))
            json_write_copy(json_member(writer, names[i][1]), json_get(value, names[i][0]));
    json_end_object(writer);
}

Json unity_reshape(Arena *arena, Json value, const Type *type) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    Json rgba = json_get(value, "rgba");
    if (json_exists(rgba) && type_has_axes(type))
        write_colour(&writer, rgba, type);
    else if (json_exists(rgba) && type->kind == TYPE_INTEGER)
        return rgba;
    else if (type_is_vector(type) && (json_exists(json_get(value, "width")) || json_exists(json_get(value, "height"))))
        write_rectangle(&writer, value);
    else if (type->kind == TYPE_LIST || type->kind == TYPE_ARRAY)
        write_packed(&writer, value, type->item);
    else if (type->kind == TYPE_INTEGER || type->kind == TYPE_FLAGS)
        write_bits(&writer, value, type);
    return text.size ? json_parse(arena, (Str){0}, buffer_text(&text), (JsonOptions){.generated = true}, NULL) : value;
}
