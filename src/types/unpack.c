#include "types/unpack.h"

static uint64_t load_integer(const Type *type, const void *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, type->size);
    uint64_t sign = type->is_signed ? (uint64_t)1 << (8 * type->size - 1) : 0;
    return (bits ^ sign) - sign;
}

static double load_real(const Type *type, const void *bytes) {
    float single;
    double real;
    if (type->size == sizeof real)
        return *(double *)memcpy(&real, bytes, sizeof real);
    return *(float *)memcpy(&single, bytes, sizeof single);
}

// A string and a list have the same shape.
static Str load_pair(const void *bytes) {
    pc_string pair;
    memcpy(&pair, bytes, sizeof pair);
    return (Str){pair.data, pair.count};
}

static Json load_any(Arena *arena, const void *bytes) {
    pc_value value;
    memcpy(&value, bytes, sizeof value);
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    switch (value.type) {
    case PC_VALUE_BOOL: json_write_bool(&writer, value.integer != 0); break;
    case PC_VALUE_INT: json_write_int(&writer, value.integer); break;
    case PC_VALUE_NUMBER: json_write_real(&writer, value.numbers[0]); break;
    case PC_VALUE_STRING: json_write_string(&writer, load_pair(&value.text)); break;
    case PC_VALUE_JSON: json_write_raw(&writer, load_pair(&value.text)); break;
    case PC_VALUE_VECTOR:
        json_begin_array(&writer);
        for (size_t i = 0; i < MIN(value.count, COUNT_OF(value.numbers)); i++)
            json_write_real(&writer, value.numbers[i]);
        json_end_array(&writer);
        break;
    default: json_write_null(&writer);
    }
    return json_parse(arena, (Str){0}, buffer_text(&text), (JsonOptions){.allow_duplicates = true}, NULL);
}

static void unpack_parts(Unpacker *unpacker, const Type *type, const char *bytes, Value *value) {
    Str list = type->kind == TYPE_LIST ? load_pair(bytes)
                                       : (Str){bytes, type->kind == TYPE_ARRAY ? type->count : type->fields.count};
    value->count = (uint32_t)list.size;
    value->items = ARENA_ARRAY(unpacker->arena, Value, value->count);
    for (size_t i = 0; i < value->count; i++) {
        if (type->kind != TYPE_STRUCT)
            value->items[i] = value_unpack(unpacker, type->item,
                                           list.data + (type->offsets ? type->offsets[i] : i * type->item->size));
        else if (type->fields.items[i].is_cooked)
            value->items[i] = value_unpack(unpacker, type->fields.items[i].type, bytes + type->fields.items[i].offset);
    }
}

Value value_unpack(Unpacker *unpacker, const Type *type, const void *bytes) {
    Value value = {.state = VALUE_SET};
    switch (type->kind) {
    case TYPE_BOOL:
    case TYPE_INTEGER:
    case TYPE_ENUM:
    case TYPE_FLAGS: value.bits = load_integer(type, bytes); break;
    case TYPE_FLOAT: value.real = load_real(type, bytes); break;
    case TYPE_CHARS: value.text = str_prefix((Str){bytes, type->size}, str_find((Str){bytes, type->size}, 0)); break;
    case TYPE_STRING: value.text = load_pair(bytes); break;
    case TYPE_ENTITY: value.entity.number = unpacker->entity_number(unpacker, load_integer(type, bytes)); break;
    case TYPE_ASSET: value.text = unpacker->asset_name(unpacker, load_integer(type, bytes)); break;
    case TYPE_ANY: value.any = load_any(unpacker->arena, bytes); break;
    default: unpack_parts(unpacker, type, bytes, &value);
    }
    return value;
}
