#include "prefab/edit/replacing.h"

static void write_replacing(JsonWriter *writer, const Type *type, const Value *value, const ValueNames *names) {
    if (type->kind < TYPE_ARRAY || value->state != VALUE_SET) {
        value_write(writer, type, value, names);
        return;
    }
    bool is_struct = type->kind == TYPE_STRUCT;
    (is_struct ? json_begin_object : json_begin_array)(writer);
    for (size_t i = 0; i < value->count; i++)
        if (value->items[i].state != VALUE_UNSET)
            write_replacing(is_struct ? json_write_key(writer, type->fields.items[i].name) : writer,
                            type_of_part(type, i), &value->items[i], names);
    (is_struct ? json_end_object : json_end_array)(writer);
}

Str replacing_json(Arena *arena, const Type *type, const Value *value, const ValueNames *names) {
    Buffer text = {.arena = arena};
    write_replacing(&(JsonWriter){.out = &text}, type, value, names);
    return buffer_text(&text);
}
