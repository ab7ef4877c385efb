#include "prefab/edit/compare.h"

static Str joined(Arena *arena, Str first, char separator, Str second) {
    return first.size ? str_format(arena, "%.*s%c%.*s", STR_ARG(first), separator, STR_ARG(second)) : second;
}

static void add_fields(Statements *list, Str entity, Str path, Syntax *object) {
    SYNTAX_EACH (member, object) {
        Str field = joined(object->arena, path, '.', member->key);
        if (syntax_kind(member) == JSON_OBJECT && syntax_first(member))
            add_fields(list, entity, field, member);
        else
            VEC_PUSH(object->arena, list, (Statement){entity, field, member, true});
    }
}

static void add_entity(Statements *list, Str address, Syntax *object) {
    Arena *arena = object->arena;
    Str scope = str_is(address, ".") ? (Str){0} : address;
    SYNTAX_EACH (member, syntax_kind(object) == JSON_OBJECT ? object : NULL) {
        bool is_object = syntax_kind(member) == JSON_OBJECT;
        if (is_object && (str_is(member->key, "components") || str_is(member->key, "values"))) {
            add_fields(list, address, (Str){0}, member);
        } else if (is_object && str_is(member->key, "overrides")) {
            SYNTAX_EACH (override, member)
                add_entity(list, str_is(override->key, ".") ? address : joined(arena, scope, '/', override->key),
                           override);
        } else if (is_object && str_is(member->key, "entities")) {
            SYNTAX_EACH (entity, member) {
                VEC_PUSH(arena, list, (Statement){entity->key, .value = entity});
                add_entity(list, entity->key, entity);
            }
        } else {
            VEC_PUSH(arena, list, (Statement){address, member->key, member, false});
        }
    }
}

Statements statements_of(Syntax *root) {
    Statements list = {0};
    add_entity(&list, STR("."), root);
    return list;
}

static Str key_of(Arena *arena, Str entity, Str field) {
    return str_format(arena, "%zu %.*s%.*s", entity.size, STR_ARG(entity), STR_ARG(field));
}

typedef struct Indexed {
    Statements list;
    StrMap by_key;
} Indexed;

static Indexed index_statements(Syntax *root) {
    Indexed indexed = {.list = statements_of(root)};
    for (uint32_t i = 0; i < indexed.list.count; i++)
        str_map_add(root->arena, &indexed.by_key,
                    key_of(root->arena, indexed.list.items[i].entity, indexed.list.items[i].field), i);
    return indexed;
}

static Syntax *value_in(Arena *arena, const Indexed *indexed, Str entity, Str field) {
    uint32_t index = str_map_get(&indexed->by_key, key_of(arena, entity, field));
    return index == NO_INDEX ? NULL : indexed->list.items[index].value;
}

static bool is_implied(Arena *arena, const Indexed *own, const Indexed *other, const Statement *statement) {
    Str key = str_prefix(statement->entity, str_find(statement->entity, '/'));
    return statement->field.size && value_in(arena, own, key, (Str){0}) && !value_in(arena, other, key, (Str){0});
}

Differences prefabs_compare(Syntax *before, Syntax *after) {
    Arena *arena = after->arena;
    Indexed old = index_statements(before);
    Indexed new = index_statements(after);
    Differences differences = {0};
    for (size_t i = 0; i < old.list.count; i++) {
        const Statement *was = &old.list.items[i];
        if (!value_in(arena, &new, was->entity, was->field))
            VEC_PUSH(arena, &differences,
                     (Difference){was->entity, was->field, was->value, NULL, was->is_component,
                                  is_implied(arena, &old, &new, was)});
    }
    for (size_t i = 0; i < new.list.count; i++) {
        const Statement *is = &new.list.items[i];
        Syntax *was = value_in(arena, &old, is->entity, is->field);
        if (!was || (is->field.size && !syntax_means_same(was, is->value)))
            VEC_PUSH(arena, &differences,
                     (Difference){is->entity, is->field, was, is->value, is->is_component,
                                  is_implied(arena, &new, &old, is)});
    }
    return differences;
}
