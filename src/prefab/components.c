#include "prefab/components.h"

#include "json/expect.h"

Component *components_find(const Components *components, const Type *type) {
    for (size_t i = 0; i < components->count; i++)
        if (components->items[i].type == type)
            return &components->items[i];
    return NULL;
}

const Type *builtin_type(Reader *reader, const char *name) {
    const Type *type = reader->find_type(reader, str_from(name));
    return type && type->origin != ORIGIN_GAME ? type : NULL;
}

// A component that was renamed is far from its old name, but still has its fields.
Suggestions components_suggest(Reader *reader, Str wrong, Str field) {
    Suggestions by_name = {.wrong = wrong};
    Suggestions by_field = {.wrong = wrong};
    const Type *type;
    for (size_t i = 0; (type = reader->list_type(reader, i)); i++) {
        if (type->role != ROLE_COMPONENT)
            continue;
        suggest_offer(&by_name, type->name);
        if (type->origin == ORIGIN_GAME && type_find_field(type, field))
            suggest_offer(&by_field, type->name);
    }
    return by_field.count && !suggest_is_close(&by_name) ? by_field : by_name;
}

const Type *components_type(ValueReader *values, Reader *reader, Json member, Str name, Str path) {
    const Type *type = reader->find_type(reader, name);
    if (type && type->role == ROLE_COMPONENT)
        return type;
    Str field = path.size ? path : json_key(json_first(member));
    Suggestions suggestions = components_suggest(reader, name, str_cut(&field, '.'));
    value_report(values, DIAG_UNKNOWN_COMPONENT, json_key_place(member), "there is no component \"%.*s\"%.*s",
                 STR_ARG(name), STR_ARG(suggest_text(values->arena, &suggestions)));
    diag_note(values->diags, "a component is a struct marked @component; if it was renamed, write \"@was %.*s\" there",
              STR_ARG(name));
    return NULL;
}

void components_read(ValueReader *values, Reader *reader, Json object, Components *components) {
    if (!json_expect(object, JSON_OBJECT, values->diags))
        return;
    if (components->capacity == 0)
        *components = (Components){ARENA_RAW(values->arena, Component, json_count(object)), 0, json_count(object)};
    JSON_EACH (member, object) {
        Str path = json_key(member);
        Str name = str_cut(&path, '.');
        const Type *type = components_type(values, reader, member, name, path);
        if (!type)
            continue;
        value_note_name(values, member, true, name, type->name);
        if (!components_find(components, type))
            VEC_PUSH(values->arena, components, (Component){.type = type});
        Value *value = &components_find(components, type)->value;
        if (path.size == 0 && json_kind(member) == JSON_NULL && value->state == VALUE_UNSET)
            *value = (Value){VALUE_REMOVED, .source = member.node};
        else
            value_read(values, (ValueTarget){type, NULL, type->name, path}, member, value);
    }
}

void components_apply(Arena *arena, Components *components, const Component *patch, const EntityMap *map) {
    Component *component = components_find(components, patch->type);
    if (patch->value.state == VALUE_REMOVED) {
        if (component)
            *component = components->items[--components->count];
        return;
    }
    if (!component) {
        VEC_PUSH(arena, components, (Component){patch->type, patch->type->initial});
        component = VEC_LAST(components);
    }
    component->value = value_merge(arena, patch->type, &component->value, &patch->value, map);
}
