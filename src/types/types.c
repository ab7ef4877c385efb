#include "types/types.h"

#include "base/path.h"
#include "base/text.h"

const Type *types_find(const TypeSet *set, Str name) {
    uint32_t index = str_map_get(&set->by_name, name);
    return index == NO_INDEX ? NULL : set->table.items[index];
}

const Field *type_find_field(const Type *type, Str name) {
    for (size_t i = 0; i < type->fields.count; i++)
        if (str_equal(type->fields.items[i].name, name))
            return &type->fields.items[i];
    for (size_t i = 0; i < type->fields.count; i++)
        if (str_index(&type->fields.items[i].former_names, name) != NOT_FOUND)
            return &type->fields.items[i];
    return NULL;
}

const Enumerator *type_find_enumerator(const Type *type, Str name) {
    for (size_t i = 0; i < type->enumerators.count; i++)
        if (str_equal(type->enumerators.items[i].name, name))
            return &type->enumerators.items[i];
    for (size_t i = 0; i < type->enumerators.count; i++)
        if (str_index(&type->enumerators.items[i].former_names, name) != NOT_FOUND)
            return &type->enumerators.items[i];
    return NULL;
}

Declared type_declared_at(Json declared) {
    Json file = json_first(json_get(declared, "at"));
    Json line = json_next(file);
    if (!json_exists(file))
        return (Declared){json_place(declared).file, place_line(json_place(declared)), 0};
    return (Declared){json_string(file), (uint32_t)json_number(line).magnitude,
                      (uint32_t)json_number(json_next(line)).magnitude};
}

static void add_numbers(const Type *type, const char *name, size_t count, pc_field **next) {
    const Field *field = type_find_field(type, str_from(name));
    for (size_t i = 0; i < count; i++, ++*next) {
        const Type *part = field && field->is_cooked ? field->type : NULL;
        uint32_t offset = part ? field->offset : 0;
        if (part && part->kind == TYPE_ARRAY) {
            offset += i < part->count ? type_item_offset(part, i) : 0;
            part = i < part->count ? part->item : NULL;
        } else if (part && part->kind == TYPE_STRUCT) {
            offset += i < part->fields.count ? part->fields.items[i].offset : 0;
            part = i < part->fields.count ? part->fields.items[i].type : NULL;
        }
        **next = part && part->kind == TYPE_FLOAT ? (pc_field){offset, part->size, 1, 0} : (pc_field){0};
    }
}

size_t type_placing_numbers(const Type *type, pc_field *numbers) {
    pc_field *next = numbers;
    if (type->origin != ORIGIN_GAME && str_is(type->name, "Transform")) {
        add_numbers(type, "position", 3, &next);
        add_numbers(type, "rotation", 4, &next);
        add_numbers(type, "scale", 3, &next);
    } else if (type->origin != ORIGIN_GAME && str_is(type->name, "Shear")) {
        add_numbers(type, "xy", 1, &next);
        add_numbers(type, "xz", 1, &next);
        add_numbers(type, "yz", 1, &next);
    }
    return (size_t)(next - numbers);
}

const pc_type *types_runtime_table(Arena *arena, const TypeSet *set) {
    pc_type *table = ARENA_ARRAY(arena, pc_type, set->table.count);
    for (size_t i = 0; i < set->table.count; i++) {
        const Type *type = set->table.items[i];
        pc_field numbers[MOST_PLACING_NUMBERS];
        size_t count = type_placing_numbers(type, numbers);
        table[i] = (pc_type){str_copy(arena, type->name).data, type->fingerprint, &type->layout,
                             count ? arena_copy(arena, numbers, count, sizeof *numbers) : NULL};
    }
    return table;
}

static void add_with_parts(Arena *arena, const Type *type, IdMap *seen, TypeList *list) {
    size_t count = seen->count;
    type = type->plain_twin ? type->plain_twin : type;
    id_map_add(arena, seen, (uintptr_t)type, 0);
    if (seen->count == count)
        return;
    if (type->item)
        add_with_parts(arena, type->item, seen, list);
    for (size_t i = 0; i < type->fields.count; i++)
        if (type->fields.items[i].is_cooked)
            add_with_parts(arena, type->fields.items[i].type, seen, list);
    if (type->is_declared)
        VEC_PUSH(arena, list, type);
}

TypeList types_with_parts(Arena *arena, const Type *const *types, size_t count) {
    TypeList list = {0};
    IdMap seen = {0};
    for (size_t i = 0; i < count; i++)
        add_with_parts(arena, types[i], &seen, &list);
    return list;
}

bool type_matches(Arena *arena, const Type *type, Str pattern) {
    if (str_find(pattern, '*') == NOT_FOUND && str_find(pattern, '?') == NOT_FOUND)
        pattern = str_format(arena, "*%.*s*", STR_ARG(pattern));
    return glob_matches(folded_copy(arena, pattern), folded_copy(arena, type->name));
}

bool type_has_axes(const Type *type) {
    bool is_numbers = type->kind == TYPE_STRUCT || type_is_vector(type);
    for (size_t i = 0; i < type->fields.count; i++)
        is_numbers &= type_is_number(type->fields.items[i].type);
    size_t count = type->kind == TYPE_STRUCT ? type->fields.count : type->count;
    return is_numbers && (count == 3 || count == 4);
}
