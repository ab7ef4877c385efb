#include "prefab/edit/fields.h"

#include "types/types.h"

// A dotted path, and how far along it we are.
typedef struct Walk {
    Reader *reader;
    Arena *arena;
    const Type *type; // Null if it is unknown.
    bool is_at_top;
    Str rest;
} Walk;

// Returns the step in its one true spelling.
static Str take_step(Walk *walk) {
    const Type *type = walk->type;
    const Field *mapped = type && type->is_map ? type_map_value(type) : NULL;
    Str step = str_cut(&walk->rest, mapped && mapped->type->kind < TYPE_ARRAY ? 0 : '.');
    const Field *field = type ? type_find_field(type, step) : NULL;
    size_t index = type && type->kind == TYPE_ARRAY ? value_index_of(type, step) : NOT_FOUND;
    walk->type = walk->is_at_top ? walk->reader->find_type(walk->reader, step)
                 : field         ? field->type
                 : mapped        ? mapped->type
                 : type          ? type->item
                                 : NULL;
    step = field ? field->name : walk->is_at_top && walk->type ? walk->type->name : step;
    walk->is_at_top = false;
    return index == NOT_FOUND     ? step
           : type_is_vector(type) ? (Str){&"xyzw"[index], 1}
                                  : str_format(walk->arena, "%zu", index);
}

typedef enum Relation { UNRELATED, IS_TARGET, INSIDE_TARGET, AROUND_TARGET } Relation;

// Leaves `target` at what the member does not cover.
static Relation relate(Walk *target, Str key) {
    Walk own = *target;
    own.rest = key;
    while (own.rest.size && target->rest.size)
        if (!str_equal(take_step(&own), take_step(target)))
            return UNRELATED;
    return own.rest.size ? INSIDE_TARGET : target->rest.size ? AROUND_TARGET : IS_TARGET;
}

static bool set_within(Syntax *container, Walk walk, Str json, bool may_add);

static void add_nested(Syntax *object, Walk walk, Str json) {
    for (Str step = take_step(&walk);; step = take_step(&walk)) {
        object = syntax_add(object, step, walk.rest.size ? STR("{}") : json, false);
        if (!walk.rest.size)
            return;
    }
}

// It may stand under a former name.
static const Syntax *key_member(Syntax *item, const Type *list) {
    SYNTAX_EACH (member, item)
        if (type_find_field(list->item, member->key) == list->key)
            return member;
    return NULL;
}

static Syntax *item_with_key(Syntax *list, const Type *type, Str key) {
    SYNTAX_EACH (item, list) {
        const Syntax *own = key_member(item, type);
        if (own &&
            str_equal(syntax_kind(own) == JSON_STRING ? json_string(own->source) : json_source(own->source), key))
            return item;
    }
    return NULL;
}

static void set_in_keyed_list(Syntax *list, Walk walk, Str json) {
    const Type *type = walk.type;
    Str key = take_step(&walk);
    Syntax *item = item_with_key(list, type, key);
    if (!walk.rest.size && (!json.data || str_is(json, "null"))) {
        if (item)
            syntax_remove(item);
        return;
    }
    if (!item && !json.data)
        return;
    item = item ? item : syntax_add(list, (Str){0}, STR("{}"), false);
    if (type->is_map)
        walk = (Walk){walk.reader, walk.arena, type->item, false,
                      str_format(walk.arena, "%.*s%s%.*s", STR_ARG(type_map_value(type)->name),
                                 walk.rest.size ? "." : "", STR_ARG(walk.rest))};
    if (walk.rest.size)
        set_within(item, walk, json, true);
    else
        syntax_set_value(item, json);
    if (syntax_kind(item) == JSON_OBJECT && !key_member(item, type)) {
        Syntax *own = syntax_add(item, type->key->name, STR("0"), false);
        if (type->key->type->kind != TYPE_INTEGER || !syntax_set_value(own, key))
            syntax_set_string(own, key);
    }
}

// A list that is written whole has to become an object before one of its items can be left out.
static void spell_by_index(Syntax *list, Walk walk) {
    Buffer text = {.arena = walk.arena};
    JsonWriter writer = {.out = &text};
    size_t index = 0;
    json_begin_object(&writer);
    SYNTAX_EACH (item, list) {
        Walk step = walk;
        bool is_field = walk.type->kind == TYPE_STRUCT && index < walk.type->fields.count;
        step.rest = is_field ? walk.type->fields.items[index].name : str_format(walk.arena, "%zu", index);
        json_write_raw(json_write_key(&writer, take_step(&step)), syntax_value_text(item));
        index++;
    }
    json_end_object(&writer);
    syntax_set_value(list, buffer_text(&text));
}

static bool set_in_list(Syntax *list, Walk walk, Str json) {
    if (walk.type->key) {
        set_in_keyed_list(list, walk, json);
        return true;
    }
    size_t index = walk.type->kind == TYPE_ARRAY && json.data ? value_index_of(walk.type, walk.rest) : NOT_FOUND;
    SYNTAX_EACH (item, list)
        if (index-- == 0)
            return syntax_set_value(item, json);
    spell_by_index(list, walk);
    return set_within(list, walk, json, true);
}

static bool set_around(Syntax *member, Walk walk, Str json, bool may_add) {
    if (syntax_kind(member) == JSON_ARRAY && walk.type && !walk.type->is_rotation && walk.type->kind >= TYPE_ARRAY)
        return set_in_list(member, walk, json);
    if (syntax_kind(member) != JSON_OBJECT) {
        if (json.data)
            syntax_remove(member);
        return false;
    }
    bool had_members = syntax_first(member) != NULL;
    bool is_set = set_within(member, walk, json, may_add);
    // An empty object of a component says that the entity has it, and any other says nothing.
    if (had_members && !member->first && !(walk.type && walk.type->role == ROLE_COMPONENT))
        syntax_remove(member);
    return is_set;
}

// Returns whether the value is in place. Every other spelling of the field is taken out.
static bool set_within(Syntax *container, Walk walk, Str json, bool may_add) {
    bool is_set = false;
    Syntax *around = NULL;
    Walk inside = walk;
    SYNTAX_EACH (member, container) {
        Walk rest = walk;
        Relation relation = relate(&rest, member->key);
        if (relation == IS_TARGET && json.data)
            is_set = syntax_set_value(member, json);
        else if (relation == IS_TARGET || relation == INSIDE_TARGET)
            syntax_remove(member);
        else if (relation == AROUND_TARGET)
            is_set |= set_around(member, rest, json, false);
        if (relation == AROUND_TARGET && member->parent && syntax_kind(member) == JSON_OBJECT) {
            around = member;
            inside = rest;
        }
    }
    if (is_set || !json.data || !may_add)
        return is_set;
    if (around)
        return set_within(around, inside, json, true);
    add_nested(container, walk, json);
    return true;
}

void fields_set(Reader *reader, Syntax *components, Str path, Str json) {
    set_within(components, (Walk){reader, components->arena, NULL, true, path}, json, true);
}

void fields_set_in(const Type *type, Syntax *object, Str path, Str json) {
    set_within(object, (Walk){NULL, object->arena, type, false, path}, json, true);
}
