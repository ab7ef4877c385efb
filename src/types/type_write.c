// Types as JSON, in the form that the loader reads.
#include "types/types.h"

static void write_text(JsonWriter *writer, const char *key, Str text) {
    if (text.size)
        json_write_string(json_member(writer, key), text);
}

static void write_flag(JsonWriter *writer, const char *key, bool flag) {
    if (flag)
        json_write_bool(json_member(writer, key), true);
}

static void write_names_and_doc(JsonWriter *writer, const StrVec *former_names, Str doc, bool with_docs) {
    if (former_names->count)
        json_write_strings(json_member(writer, "was"), former_names);
    write_text(writer, "doc", with_docs ? doc : (Str){0});
}

static void write_field(JsonWriter *writer, const Field *field, bool with_docs) {
    json_begin_object(writer);
    write_text(writer, "name", field->name);
    write_text(writer, "type", field->type->name);
    json_write_uint(json_member(writer, "offset"), field->offset);
    value_write(json_member(writer, "default"), field->type, &field->initial, NULL);
    if (json_exists(field->min))
        json_write_copy(json_member(writer, "min"), field->min);
    if (json_exists(field->max))
        json_write_copy(json_member(writer, "max"), field->max);
    write_text(writer, "kind", field->asset_kind);
    write_flag(writer, "lazy", field->is_lazy);
    write_text(writer, field->type->is_map ? "map" : "key", field->type->key ? field->type->key->name : (Str){0});
    write_text(writer, "space", field->space ? str_from(SPACE_WORDS[field->space - SPACE_POINT]) : (Str){0});
    write_flag(writer, "private", field->is_private && with_docs);
    write_names_and_doc(writer, &field->former_names, field->doc, with_docs);
    json_end_object(writer);
}

static void write_enumerators(JsonWriter *writer, const Type *type, bool with_docs) {
    json_begin_array(json_member(writer, "values"));
    for (size_t i = 0; i < type->enumerators.count; i++) {
        const Enumerator *enumerator = &type->enumerators.items[i];
        json_begin_object(writer);
        write_text(writer, "name", enumerator->name);
        value_write(json_member(writer, "value"), type->item, &(Value){VALUE_SET, .bits = enumerator->bits}, NULL);
        write_names_and_doc(writer, &enumerator->former_names, enumerator->doc, with_docs);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_parts(JsonWriter *writer, const Type *type, bool with_docs) {
    json_write_uint(json_member(writer, "size"), type->size);
    json_write_uint(json_member(writer, "align"), type->align);
    json_begin_array(json_member(writer, type->kind == TYPE_ARRAY ? "offsets" : "fields"));
    for (size_t i = 0; i < type->count; i++)
        json_write_uint(writer, type_item_offset(type, i));
    for (size_t i = 0; i < type->fields.count; i++)
        if (type->fields.items[i].is_cooked)
            write_field(writer, &type->fields.items[i], with_docs);
    json_end_array(writer);
}

const char *type_kind_text(const Type *type) {
    static const char *const roles[] = {"struct", "component", "asset"};
    if (type->kind == TYPE_STRUCT)
        return roles[type->role];
    return type->kind == TYPE_ENUM    ? "enum"
           : type->kind == TYPE_FLAGS ? "flags"
           : type->is_rotation        ? "quaternion"
                                      : "vector";
}

void type_write(JsonWriter *writer, const Type *type, bool with_docs) {
    json_begin_object(writer);
    write_text(writer, "name", type->name);
    json_write_text(json_member(writer, "kind"), type_kind_text(type));
    write_flag(writer, "builtin", type->origin == ORIGIN_BUILTIN);
    write_flag(writer, "replaces_builtin", type->origin == ORIGIN_STAND_IN);
    write_names_and_doc(writer, &type->former_names, type->doc, with_docs);
    if (with_docs) {
        write_text(writer, "c_name", type->game_name);
        write_flag(writer, "converted", type->is_converted);
        write_text(writer, "c_scope", type->c_scope);
        write_text(writer, "header", type->header);
    }
    write_text(writer, "type", type->item ? type->item->name : (Str){0});
    (type->kind == TYPE_ENUM || type->kind == TYPE_FLAGS ? write_enumerators : write_parts)(writer, type, with_docs);
    json_end_object(writer);
}

void types_write_file(JsonWriter *writer, TypeList types) {
    json_write_int(json_member(writer, "precast"), 1);
    json_begin_array(json_member(writer, "types"));
    for (size_t i = 0; i < types.count; i++)
        type_write(writer, types.items[i], true);
    json_end_array(writer);
}
