#include "types/types.h"

static void write_integer(JsonWriter *writer, const Type *type, uint64_t bits) {
    if (type->is_signed)
        json_write_int(writer, (int64_t)bits);
    else
        json_write_uint(writer, bits);
}

static void write_enum(JsonWriter *writer, const Type *type, uint64_t bits) {
    for (size_t i = 0; i < type->enumerators.count; i++) {
        if (type->enumerators.items[i].bits == bits) {
            json_write_string(writer, type->enumerators.items[i].name);
            return;
        }
    }
    write_integer(writer, type, bits);
}

// Single bits first, so that a name for several appears only where nothing else fits.
static void write_flags(JsonWriter *writer, const Type *type, uint64_t bits) {
    uint64_t left = bits;
    json_begin_array(writer);
    for (int several = 0; several < 2; several++) {
        for (size_t i = 0; i < type->enumerators.count; i++) {
            uint64_t flag = type->enumerators.items[i].bits;
            if ((flag & left) && (flag & bits) == flag && ((flag & (flag - 1)) != 0) == several) {
                json_write_string(writer, type->enumerators.items[i].name);
                left &= ~flag;
            }
        }
    }
    json_end_array(writer);
}

static void write_array(JsonWriter *writer, const Type *type, const Value *value, const ValueNames *names) {
    bool whole = true;
    for (size_t i = 0; i < value->count; i++)
        whole &= value->items[i].state != VALUE_UNSET;
    (whole ? json_begin_array : json_begin_object)(writer);
    for (size_t i = 0; i < value->count; i++) {
        if (value->items[i].state == VALUE_UNSET)
            continue;
        if (!whole)
            json_write_key(writer,
                           type_is_vector(type) ? (Str){&"xyzw"[i], 1} : str_format(writer->out->arena, "%zu", i));
        value_write(writer, type->item, &value->items[i], names);
    }
    (whole ? json_end_array : json_end_object)(writer);
}

static void write_struct(JsonWriter *writer, const Type *type, const Value *value, const ValueNames *names,
                         const Field *left_out) {
    json_begin_object(writer);
    for (size_t i = 0; i < type->fields.count; i++) {
        const Field *field = &type->fields.items[i];
        if (value->items[i].state != VALUE_UNSET && field != left_out)
            value_write(json_write_key(writer, field->name), field->type, &value->items[i], names);
    }
    json_end_object(writer);
}

static Str key_text(Arena *arena, const Type *type, const Value *key) {
    if (type->kind == TYPE_STRING || type->kind == TYPE_CHARS || type->kind == TYPE_ASSET)
        return key->text;
    Str text = value_json(arena, type, key, NULL);
    return text.data[0] == '"' ? (Str){text.data + 1, text.size - 2} : text;
}

static void write_by_key(JsonWriter *writer, const Type *list, const Value *value, const ValueNames *names) {
    json_begin_object(writer);
    for (size_t i = 0; i < value->count; i++) {
        const Value *item = &value->items[i];
        json_write_key(writer, key_text(writer->out->arena, list->key->type, value_key(list, item)));
        if (item->state == VALUE_REMOVED)
            json_write_null(writer);
        else if (list->is_map)
            value_write(writer, type_map_value(list)->type,
                        &item->items[type_map_value(list) - list->item->fields.items], names);
        else
            write_struct(writer, list->item, item, names, list->key);
    }
    json_end_object(writer);
}

static void write_entity(JsonWriter *writer, const Value *value, const ValueNames *names) {
    if (!value->entity.number)
        json_write_null(writer);
    else if (names)
        json_write_string(writer, names->entity_address(names, value->entity.number));
    else
        json_write_copy(writer, (Json){value->entity.document, value->source});
}

void value_write(JsonWriter *writer, const Type *type, const Value *value, const ValueNames *names) {
    if (value->state == VALUE_REMOVED || value->state == VALUE_UNSET ||
        (type->kind == TYPE_ASSET && !value->text.size)) {
        json_write_null(writer);
        return;
    }
    switch (type->kind) {
    case TYPE_BOOL: json_write_bool(writer, value->bits != 0); break;
    case TYPE_INTEGER: write_integer(writer, type, value->bits); break;
    case TYPE_FLOAT:
        if (type->size == sizeof(float))
            json_write_float(writer, (float)value->real);
        else
            json_write_double(writer, value->real);
        break;
    case TYPE_ENUM: write_enum(writer, type, value->bits); break;
    case TYPE_FLAGS: write_flags(writer, type, value->bits); break;
    case TYPE_CHARS:
    case TYPE_STRING:
    case TYPE_ASSET: json_write_string(writer, value->text); break;
    case TYPE_ENTITY: write_entity(writer, value, names); break;
    case TYPE_ANY: json_write_copy(writer, value->any); break;
    case TYPE_STRUCT: write_struct(writer, type, value, names, NULL); break;
    case TYPE_ARRAY:
    case TYPE_LIST:
        (type->is_map || value->state == VALUE_BY_KEY ? write_by_key : write_array)(writer, type, value, names);
    }
}

Str value_json(Arena *arena, const Type *type, const Value *value, const ValueNames *names) {
    Buffer text = {.arena = arena};
    value_write(&(JsonWriter){.out = &text}, type, value, names);
    return buffer_text(&text);
}
