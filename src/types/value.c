// Merging and looking into values.
#include "types/types.h"

Value value_initial(Arena *arena, const Type *type) {
    Value value = {.state = VALUE_SET};
    if (type->kind == TYPE_ENUM && type->enumerators.count > 0) {
        value.bits = type->enumerators.items[0].bits;
        for (size_t i = 0; i < type->enumerators.count; i++)
            value.bits = type->enumerators.items[i].bits == 0 ? 0 : value.bits;
    }
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT)
        return value;
    value.count = type->kind == TYPE_ARRAY ? type->count : (uint32_t)type->fields.count;
    value.items = ARENA_RAW(arena, Value, value.count);
    for (size_t i = 0; i < value.count; i++)
        value.items[i] = type->kind == TYPE_ARRAY ? type->item->initial : type->fields.items[i].initial;
    if (type->is_rotation)
        value.items[3].real = 1;
    return value;
}

static bool has_items(const Type *type) {
    return type->kind >= TYPE_ARRAY;
}

const Value *value_key(const Type *list, const Value *item) {
    return &item->items[list->key - list->item->fields.items];
}

bool value_is_null_reference(const Type *type, const Value *value) {
    return (type->kind == TYPE_ENTITY && !value->entity.number) || (type->kind == TYPE_ASSET && !value->text.size);
}

uint64_t value_key_hash(const Type *list, const Value *item) {
    TypeKind kind = list->key->type->kind;
    const Value *key = value_key(list, item);
    return kind == TYPE_STRING || kind == TYPE_CHARS || kind == TYPE_ASSET ? hash_quick(key->text) : key->bits;
}

// Items keep their places, and new ones go last.
static Value merge_by_key(Arena *arena, const Type *list, const Value *base, const Value *patch, const EntityMap *map) {
    Value merged = {VALUE_SET, base->count, patch->source,
                    .items = ARENA_RAW(arena, Value, (size_t)base->count + patch->count)};
    IdMap places = {0};
    for (uint32_t i = 0; i < base->count; i++) {
        merged.items[i] = base->items[i];
        id_map_add(arena, &places, value_key_hash(list, &base->items[i]), i);
    }
    VEC_EACH (const Value, change, patch) {
        uint32_t place = id_map_add(arena, &places, value_key_hash(list, change), merged.count);
        if (place == merged.count)
            merged.items[merged.count++] = list->item->initial;
        Value *item = &merged.items[place];
        *item = change->state == VALUE_REMOVED ? *change : value_merge(arena, list->item, item, change, map);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < merged.count; i++)
        if (merged.items[i].state != VALUE_REMOVED)
            merged.items[kept++] = merged.items[i];
    merged.count = kept;
    return merged;
}

Value value_merge(Arena *arena, const Type *type, const Value *base, const Value *patch, const EntityMap *map) {
    static const Value unset = {.state = VALUE_UNSET};
    if (patch->state == VALUE_UNSET)
        return *base;
    if (patch->state == VALUE_BY_KEY)
        return patch->count ? merge_by_key(arena, type, base, patch, map) : *base;
    Value merged = *patch;
    if (type->kind == TYPE_ENTITY && map && patch->entity.number)
        merged.entity.number = map->apply(map, patch->entity.number);
    if (!has_items(type) || (type->kind == TYPE_LIST && !type->layout.has_entities))
        return merged;
    bool replaces = type->kind == TYPE_LIST || base->state == VALUE_UNSET;
    merged.items = ARENA_RAW(arena, Value, patch->count);
    for (size_t i = 0; i < patch->count; i++)
        merged.items[i] =
            value_merge(arena, type_of_part(type, i), replaces ? &unset : &base->items[i], &patch->items[i], map);
    return merged;
}

static Value combine_by_key(Arena *arena, const Type *list, const Value *first, const Value *second) {
    Value both = {VALUE_BY_KEY, 0, second->source,
                  .items = ARENA_RAW(arena, Value, (size_t)first->count + second->count)};
    IdMap places = {0};
    for (size_t i = 0; i < (size_t)first->count + second->count; i++) {
        const Value *change = i < first->count ? &first->items[i] : &second->items[i - first->count];
        uint32_t place = id_map_add(arena, &places, value_key_hash(list, change), both.count);
        if (place == both.count)
            both.items[both.count++] = *change;
        else
            both.items[place] = value_combine(arena, list->item, &both.items[place], change);
    }
    return both;
}

Value value_combine(Arena *arena, const Type *type, const Value *first, const Value *second) {
    if (second->state == VALUE_UNSET)
        return *first;
    if (first->state == VALUE_UNSET || first->state == VALUE_REMOVED || second->state == VALUE_REMOVED)
        return *second;
    if (second->state == VALUE_BY_KEY)
        return first->state == VALUE_BY_KEY ? combine_by_key(arena, type, first, second)
                                            : value_merge(arena, type, first, second, NULL);
    Value both = *second;
    if (!has_items(type) || type->kind == TYPE_LIST)
        return both;
    both.items = ARENA_RAW(arena, Value, both.count);
    for (size_t i = 0; i < both.count; i++)
        both.items[i] = value_combine(arena, type_of_part(type, i), &first->items[i], &second->items[i]);
    return both;
}

void value_each_entity(const Type *type, Value *value, void (*visit)(Value *reference, void *user), void *user) {
    if (type->kind == TYPE_ENTITY && value->entity.number)
        visit(value, user);
    else if (has_items(type) && type->layout.has_entities)
        for (size_t i = 0; i < value->count; i++)
            value_each_entity(type_of_part(type, i), &value->items[i], visit, user);
}

size_t value_index_of(const Type *array, Str key) {
    Number number;
    size_t index = NOT_FOUND;
    if (number_parse(key, &number) && number.is_integer && !number.negative)
        index = (size_t)number.magnitude;
    else if (key.size == 1 && type_is_vector(array) && str_find(STR("xyzwrgba"), key.data[0]) != NOT_FOUND)
        index = str_find(STR("xyzwrgba"), key.data[0]) % 4;
    return array->kind == TYPE_LIST || index < array->count ? index : NOT_FOUND;
}

static const Value *item_by_key(Arena *arena, const Type *list, const Value *value, Str key) {
    for (size_t i = 0; value && i < value->count; i++) {
        Str text = value_json(arena, list->key->type, value_key(list, &value->items[i]), NULL);
        Json written = json_parse(arena, key, text, (JsonOptions){0}, NULL);
        if (str_equal(key, json_kind(written) == JSON_STRING ? json_string(written) : json_source(written)))
            return &value->items[i];
    }
    return NULL;
}

const Value *value_part(Arena *arena, const Type **type, const Value *value, Str path) {
    const Type *outer = *type;
    if (value && value->state == VALUE_UNSET)
        value = NULL;
    if (path.size == 0)
        return value;
    const Value *whole = value && value->state != VALUE_REMOVED ? value : NULL;
    const Value *part = NULL;
    if (outer->key) {
        bool takes_all = outer->is_map && !has_items(type_map_value(outer)->type);
        part = item_by_key(arena, outer, whole, str_cut(&path, takes_all ? 0 : '.'));
        *type = outer->item;
        if (outer->is_map)
            path = str_format(arena, "%.*s.%.*s", STR_ARG(type_map_value(outer)->name), STR_ARG(path));
    } else {
        Str step = str_cut(&path, '.');
        const Field *field = type_find_field(outer, step);
        size_t index = field                             ? (size_t)(field - outer->fields.items)
                       : outer->item && has_items(outer) ? value_index_of(outer, step)
                                                         : NOT_FOUND;
        *type = index == NOT_FOUND ? NULL : type_of_part(outer, index);
        part = whole && index < whole->count ? &whole->items[index] : NULL;
    }
    part = *type ? value_part(arena, type, part, path) : NULL;
    return value && !whole ? value : part;
}
