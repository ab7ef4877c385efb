// Comparing whole values.
#include "types/types.h"

bool values_are_equal(const Type *type, const Value *a, const Value *b) {
    switch (type->kind) {
    case TYPE_FLOAT: return type->size == sizeof(float) ? (float)a->real == (float)b->real : a->real == b->real;
    case TYPE_CHARS:
    case TYPE_STRING:
    case TYPE_ASSET: return str_equal(a->text, b->text);
    case TYPE_ENTITY: return a->entity.number == b->entity.number;
    case TYPE_ANY: return str_equal(json_source(a->any), json_source(b->any));
    case TYPE_ARRAY:
    case TYPE_LIST:
    case TYPE_STRUCT: break;
    default: return a->bits == b->bits;
    }
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = values_are_equal(type_of_part(type, i), &a->items[i], &b->items[i]);
    return equal;
}

// A map is written by key, and so would be merged, not replaced.
static Value difference_by_key(Arena *arena, const Type *map, const Value *from, const Value *to) {
    size_t key = (size_t)(map->key - map->item->fields.items);
    Value patch = {VALUE_BY_KEY, .items = ARENA_RAW(arena, Value, (size_t)from->count + to->count)};
    bool *is_kept = ARENA_ARRAY(arena, bool, from->count);
    IdMap places = {0};
    for (uint32_t i = 0; i < from->count; i++)
        id_map_add(arena, &places, value_key_hash(map, &from->items[i]), i);
    for (size_t i = 0; i < to->count; i++) {
        uint32_t place = id_map_get(&places, value_key_hash(map, &to->items[i]));
        Value change =
            place == NO_INDEX ? to->items[i] : value_difference(arena, map->item, &from->items[place], &to->items[i]);
        if (place != NO_INDEX)
            is_kept[place] = true;
        if (change.state == VALUE_UNSET)
            continue;
        if (place != NO_INDEX)
            change.items[key] = to->items[i].items[key];
        patch.items[patch.count++] = change;
    }
    for (size_t i = 0; i < from->count; i++)
        if (!is_kept[i])
            patch.items[patch.count++] = (Value){VALUE_REMOVED, from->items[i].count, .items = from->items[i].items};
    return patch;
}

Value value_difference(Arena *arena, const Type *type, const Value *from, const Value *to) {
    if (values_are_equal(type, from, to))
        return (Value){0};
    if (type->is_map)
        return difference_by_key(arena, type, from, to);
    if (type->kind != TYPE_STRUCT)
        return *to;
    Value patch = {VALUE_SET, to->count, .items = ARENA_RAW(arena, Value, to->count)};
    for (size_t i = 0; i < to->count; i++)
        patch.items[i] = value_difference(arena, type->fields.items[i].type, &from->items[i], &to->items[i]);
    return patch;
}
