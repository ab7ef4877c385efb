// What an export needs to write the file again, and no component holds.
#include "import/aerscene/reading.h"

#include "base/path.h"

void kept_open(Kept *kept, Arena *arena, const char *prefix) {
    *kept = (Kept){{.arena = arena}, {.out = &kept->text}, prefix};
    json_begin_object(&kept->writer);
}

static Str path_below(Arena *arena, Str path, Str name) {
    return str_format(arena, "%.*s%s%.*s", STR_ARG(path), path.size ? "/" : "", STR_ARG(step_encode(arena, name)));
}

static void add_below(Kept *kept, Str path, Json member) {
    Arena *arena = kept->text.arena;
    Str name = str_format(arena, "%s%.*s", kept->prefix, STR_ARG(path_below(arena, path, json_key(member))));
    json_write_copy(json_write_key(&kept->writer, name), member);
}

void kept_add(Kept *kept, Str component, Json member) {
    add_below(kept, step_encode(kept->text.arena, component), member);
}

void kept_close(const Object *object, Json written) {
    Kept *kept = object->kept;
    JSON_EACH (property, json_get(written, "values"))
        json_write_copy(json_write_key(&kept->writer, json_key(property)), property);
    if (!kept->writer.needs_comma && !json_exists(written))
        return;
    json_end_object(&kept->writer);
    Buffer text = {.arena = kept->text.arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_raw(json_member(&writer, "values"), buffer_text(&kept->text));
    JSON_EACH (member, written)
        if (is_field_of(written, member) && !str_is(json_key(member), "values"))
            json_write_copy(json_write_key(&writer, json_key(member)), member);
    json_end_object(&writer);
    level_set_builtin(object->reading->level, object->entity, "Properties", buffer_text(&text),
                      json_exists(written) ? json_key_place(written) : place_of_file(object->reading->level->file));
}

static void note_spelling(Reading *reading, Str path, Str own, Str written) {
    uint32_t count = (uint32_t)reading->spelt.count;
    if (str_equal(own, written) || str_map_add(reading->arena, &reading->spelt, path, count) != count)
        return;
    Str name = str_format(reading->arena, KEPT_SPELLING "%.*s", STR_ARG(path));
    json_write_string(json_write_key(&reading->of_file.writer, name), written);
}

// `path` is empty inside a list, whose items have no place to keep anything in.
static void add_unfilled(const Object *object, Str path, Json fields, const Type *type, const ComponentRule *rule) {
    Reading *reading = object->reading;
    Arena *arena = reading->arena;
    JSON_EACH (item, type->kind != TYPE_STRUCT && type->item && json_kind(fields) == JSON_ARRAY ? fields : (Json){0})
        add_unfilled(object, (Str){0}, item, type->item, NULL);
    JSON_EACH (member, type->kind == TYPE_STRUCT && json_kind(fields) == JSON_OBJECT ? fields : (Json){0}) {
        const Field *field = fill_find_field(type, rule, json_key(member));
        if (!field && path.size && is_field_of(fields, member))
            add_below(object->kept, path, member);
        if (!field)
            continue;
        Str owner = path_below(arena, type->name, field->name);
        note_spelling(reading, owner, aerscene_spelling(arena, field->name), json_key(member));
        if (type_is_vector(field->type) && json_exists(json_get(member, "r")))
            note_spelling(reading, path_below(arena, owner, STR("axes")), STR("xyzw"), STR("rgba"));
        add_unfilled(object, path.size ? path_below(arena, path, json_key(member)) : path, member, field->type, NULL);
    }
}

void kept_add_unfilled(const Object *object, Json component, const Type *type) {
    Reading *reading = object->reading;
    Str name = json_key(component);
    note_spelling(reading, type->name,
                  type->origin == ORIGIN_GAME ? aerscene_spelling(reading->arena, type->name) : type->name, name);
    add_unfilled(object, step_encode(reading->arena, name), component, type,
                 translate_rule_for(reading->level->rules, name));
}
