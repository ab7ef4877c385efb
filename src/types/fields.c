// A struct's fields: their annotations, defaults and places.
#include "types/loader.h"

const char *const SPACE_WORDS[] = {"point", "direction", "extent", "scale", "rotation", "length", NULL};

typedef struct StructLoader {
    Loader *loader;
    Json entry;
    Type *type;
    uint64_t end; // Of the fields so far.
} StructLoader;

// What an array or a list finally holds.
static const Type *innermost(const Type *type) {
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_LIST)
        type = type->item;
    return type;
}

static const Type *as_keyed(Loader *loader, Json json, const Type *list) {
    bool is_map = json_exists(json_get(json, "map"));
    Str name = loader_text(loader, json, is_map ? "map" : "key");
    if (name.size == 0)
        return list;
    const Field *key = list->kind == TYPE_LIST ? type_find_field(list->item, name) : NULL;
    TypeKind kind = key ? key->type->kind : TYPE_BOOL;
    if (kind != TYPE_STRING && kind != TYPE_CHARS && kind != TYPE_INTEGER && kind != TYPE_ENUM && kind != TYPE_ASSET)
        return loader_error(
            loader, json, json,
            "a key needs a list of structs whose field \"%.*s\" is a string, an integer, an enum or an asset",
            STR_ARG(name));
    if (is_map && list->item->fields.count != 2)
        return loader_error(loader, json, json, "a map needs a list of structs with two fields");
    Type *keyed = type_make_list(loader->arena, list->item);
    keyed->key = key;
    keyed->is_map = is_map;
    return keyed;
}

static const Type *as_rotation(Loader *loader, Json json, const Type *type) {
    if (type->is_rotation)
        return type;
    if (type_is_vector(type) && type->count == 4 && type->item->kind == TYPE_FLOAT) {
        Type *rotation = arena_copy(loader->arena, type, 1, sizeof *type);
        rotation->is_rotation = true;
        rotation->plain_twin = type;
        return type_complete(loader->arena, rotation);
    }
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_LIST)
        return loader_error(loader, json, json, "a rotation must be four floats or doubles: x, y, z and w");
    const Type *item = as_rotation(loader, json, type->item);
    return !item                     ? NULL
           : type->kind == TYPE_LIST ? type_make_list(loader->arena, item)
                                     : type_make_array(loader->arena, item, type->count);
}

static bool holds_vectors(const Type *type) {
    return type_has_axes(type) || ((type->kind == TYPE_ARRAY || type->kind == TYPE_LIST) && holds_vectors(type->item));
}

// A stand-in's field means what the built-in's does, whatever it says itself.
static void read_space(Loader *loader, Json json, const Field *builtin, Field *field) {
    size_t word = json_expect_choice(json_get(json, "space"), SPACE_WORDS, NOT_FOUND, loader->diags);
    field->space = builtin && builtin->space ? builtin->space
                   : word == NOT_FOUND       ? SPACE_NONE
                                             : (SpaceKind)(SPACE_POINT + word);
    if (field->space == SPACE_NONE || field->space == SPACE_ROTATION || holds_vectors(field->type))
        return;
    if (field->space != SPACE_LENGTH)
        loader_error(loader, json, json, "the space \"%s\" needs vectors of three or four numbers, and %.*s is a %.*s",
                     SPACE_WORDS[field->space - SPACE_POINT], STR_ARG(field->name), STR_ARG(field->type->name));
    else if (!type_is_number(innermost(field->type)))
        loader_error(loader, json, json, "%.*s is no number, so it cannot be a length", STR_ARG(field->name));
}

static void read_annotations(Loader *loader, Json json, const Field *builtin, Field *field) {
    TypeKind leaf = innermost(field->type)->kind;
    read_space(loader, json, builtin, field);
    field->min = json_optional(json, "min", JSON_NUMBER, loader->diags);
    field->max = json_optional(json, "max", JSON_NUMBER, loader->diags);
    field->asset_kind = loader_text(loader, json, "kind");
    field->is_lazy = loader_flag(loader, json, "lazy");
    field->is_private = loader_flag(loader, json, "private");
    field->doc = loader_text(loader, json, "doc");
    if ((json_exists(field->min) || json_exists(field->max)) && leaf != TYPE_INTEGER && leaf != TYPE_FLOAT)
        loader_error(loader, json, json, "%.*s is no number, so it cannot have a min or max", STR_ARG(field->name));
    if (json_exists(field->min) && json_exists(field->max) &&
        json_number(field->min).real > json_number(field->max).real)
        loader_error(loader, json, field->min, "the min of %.*s is above its max", STR_ARG(field->name));
    static const char *const textures[] = {"texture/color", "texture/data", "texture/normal", NULL};
    if (str_find(field->asset_kind, '/') != NOT_FOUND && str_choice(field->asset_kind, textures) == NOT_FOUND)
        loader_error(loader, json, json_get(json, "kind"),
                     "\"%.*s\" is no kind; a texture's use is texture/color, texture/data or texture/normal",
                     STR_ARG(field->asset_kind));
    if ((field->asset_kind.size || field->is_lazy) && leaf != TYPE_ASSET)
        loader_error(loader, json, json, "%.*s is no pc_asset, so it cannot have a kind or be lazy",
                     STR_ARG(field->name));
}

// So that a stand-in takes the built-in's values, whatever its own number types.
static Json as_json(Loader *loader, const Field *field) {
    Str text = value_json(loader->arena, field->type, &field->initial, NULL);
    return json_parse(loader->arena, field->name, text, (JsonOptions){.generated = true}, NULL);
}

static Value read_written(const StructLoader *owner, ValueReader reader, const Field *field, Json written) {
    Str label = str_format(reader.arena, "%.*s.%.*s", STR_ARG(owner->type->name), STR_ARG(field->name));
    Value value = {0};
    // A zero may stand for "not set", and warn_of_start_outside_range sees to arrays and lists.
    value_read(&reader, (ValueTarget){field->type, json_number(written).real == 0 ? NULL : field, label, {0}}, written,
               &value);
    return value;
}

// Finding a place reads the whole header, so only a default with faults is read a second time, with its place.
static Value read_default(const StructLoader *owner, Json json, const Field *field, Json written, const char *lead) {
    Loader *loader = owner->loader;
    if (!json_exists(written))
        return field->initial;
    Place place = {0};
    Diags trial = {.arena = loader->arena};
    ValueReader reader = {loader->arena, &trial, .lenient = true, .place = &place, .lead = str_from(lead)};
    Value value = read_written(owner, reader, field, written);
    if (trial.list.count) {
        place = loader_place(loader, json, written.document == json.document ? written : json);
        reader.diags = loader->diags;
        read_written(owner, reader, field, written);
    }
    return value_merge(loader->arena, field->type, &field->initial, &value, NULL);
}

static bool lies_outside_range(const Field *field, const Type *type, const Value *value, bool allows_zero) {
    if (!type_is_number(type)) {
        for (size_t i = 0; (type->kind == TYPE_ARRAY || type->kind == TYPE_LIST) && i < value->count; i++)
            if (lies_outside_range(field, type->item, &value->items[i], allows_zero))
                return true;
        return false;
    }
    double number = type->kind == TYPE_FLOAT ? value->real
                    : type->is_signed        ? (double)(int64_t)value->bits
                                             : (double)value->bits;
    if (number == 0 && allows_zero)
        return false;
    bool is_single = type->kind == TYPE_FLOAT && type->size == sizeof(float);
    for (int is_max = 0; is_max < 2; is_max++) {
        Json written = is_max ? field->max : field->min;
        double limit = json_number(written).real;
        // A float that rounds to the limit is within it.
        if (json_exists(written) && COMPARE(number, limit) == (is_max ? 1 : -1) &&
            !(is_single && (float)number == (float)limit))
            return true;
    }
    return false;
}

// Only a warning, since every file may set the field.
static void warn_of_start_outside_range(const StructLoader *owner, Json json, const Field *field) {
    Loader *loader = owner->loader;
    bool has_default = json_exists(json_get(json, "default"));
    if ((!json_exists(field->min) && !json_exists(field->max)) ||
        !lies_outside_range(field, field->type, &field->initial, has_default))
        return;
    diag_lower_to_warning(loader->diags,
                          diag_report(loader->diags, DIAG_OUT_OF_RANGE, loader_place(loader, json, json),
                                      "%.*s.%.*s is cooked outside its own range wherever no file sets it, since %s",
                                      STR_ARG(owner->type->name), STR_ARG(field->name),
                                      has_default ? "its default lies outside" : "it has no default"));
    diag_note(loader->diags, "fix: give it a @default within the range, or of zero if that stands for \"not set\"");
}

static void place_field(StructLoader *owner, Json json, Field *field) {
    Type *type = owner->type;
    uint32_t align = field->type->align;
    uint64_t natural = (owner->end + align - 1) / align * align;
    field->offset = loader_size(owner->loader, json, json_get(json, "offset"), (uint32_t)MIN(natural, TYPE_MAX_SIZE));
    if (field->offset < owner->end)
        loader_error(owner->loader, json, json, "%.*s overlaps the field before it, or lies past the limit of 1 MiB",
                     STR_ARG(field->name));
    owner->end = (uint64_t)field->offset + field->type->size;
    type->align = MAX(type->align, align);
}

static void check_names(const StructLoader *owner, Json json, const Field *field) {
    for (size_t i = 0; i <= field->former_names.count; i++) {
        Str name = i == 0 ? field->name : field->former_names.items[i - 1];
        const Field *other = type_find_field(owner->type, name);
        if (other)
            loader_error(owner->loader, json, json,
                         "\"%.*s\" would mean both %.*s and %.*s; files that use it would be ambiguous", STR_ARG(name),
                         STR_ARG(other->name), STR_ARG(field->name));
    }
}

static const Field *counterpart(const Type *builtin, const Field *field) {
    const Field *found = builtin ? type_find_field(builtin, field->name) : NULL;
    for (size_t i = 0; builtin && !found && i < field->former_names.count; i++)
        found = type_find_field(builtin, field->former_names.items[i]);
    return found;
}

static bool read_field(StructLoader *owner, Json json, const Type *builtin) {
    static const char *const keys[] = {"name", "type", "offset", "default", "min",     "max", "kind", "lazy",
                                       "key",  "map",  "space",  "was",     "private", "doc", "at",   NULL};
    Loader *loader = owner->loader;
    if (!json_expect_keys(json, keys, loader->diags))
        return false;
    Field field = {.name = loader_name(loader, json), .is_cooked = true, .declared = json};
    field.former_names = json_expect_strings(loader->arena, json_get(json, "was"), loader->diags);
    const Field *original = counterpart(builtin, &field);
    Json spelling = json_require(json, "type", JSON_STRING, loader->diags);
    field.type = json_exists(spelling) ? loader_type(loader, json, json_string(spelling)) : NULL;
    if (field.type)
        read_annotations(loader, json, original, &field);
    field.type = field.type && field.space == SPACE_ROTATION ? as_rotation(loader, json, field.type) : field.type;
    field.type = field.type ? as_keyed(loader, json, field.type) : NULL;
    if (!field.type)
        return false;
    size_t errors = loader->diags->error_count;
    field.initial = field.type->initial;
    if (original && field.type->kind != TYPE_ENUM)
        field.initial = read_default(owner, json, &field, as_json(loader, original), "to take the built-in's values, ");
    field.initial = read_default(owner, json, &field, json_get(json, "default"), "the default of ");
    if (loader->diags->error_count == errors)
        warn_of_start_outside_range(owner, json, &field);
    check_names(owner, json, &field);
    place_field(owner, json, &field);
    VEC_PUSH(loader->arena, &owner->type->fields, field);
    return true;
}

// It most likely means the same thing under another name.
static void warn_of_stray_field(Loader *loader, const Type *builtin, const Type *type, Str lacking) {
    VEC_EACH (const Field, field, &type->fields) {
        if (counterpart(builtin, field))
            continue;
        diag_report(loader->diags, DIAG_FIELD_UNFILLED, loader_place(loader, field->declared, field->declared),
                    "the built-in %.*s has no field %.*s, so scenes never fill it, and its %.*s is not cooked",
                    STR_ARG(type->name), STR_ARG(field->name), STR_ARG(lacking));
        diag_note(loader->diags, "fix: if they are the same, write \"@was %.*s\" beside it", STR_ARG(lacking));
        return;
    }
}

void loader_read_fields(Loader *loader, Json entry, const Type *builtin, Type *type) {
    StructLoader owner = {loader, entry, type, 0};
    bool whole = true;
    type->align = 1;
    if (json_expect(json_get(entry, "fields"), JSON_ARRAY, loader->diags))
        JSON_EACH (field, json_get(entry, "fields"))
            whole &= read_field(&owner, field, builtin);
    // Files may set what the game's stand-in has no use for.
    for (size_t i = 0; builtin && i < builtin->fields.count; i++) {
        Field unused = builtin->fields.items[i];
        unused.is_cooked = false;
        if (type_find_field(type, unused.name))
            continue;
        warn_of_stray_field(loader, builtin, type, unused.name);
        VEC_PUSH(loader->arena, &type->fields, unused);
    }
    type->align = loader_size(loader, entry, json_get(entry, "align"), type->align);
    uint64_t natural = (MAX(owner.end, 1) + MAX(type->align, 1) - 1) / MAX(type->align, 1) * type->align;
    uint32_t stated = loader_size(loader, entry, json_get(entry, "size"), (uint32_t)MIN(natural, TYPE_MAX_SIZE));
    if (stated < owner.end)
        loader_error(loader, entry, entry, "the fields of %.*s do not fit its size, or the limit of 1 MiB",
                     STR_ARG(type->name));
    // A tag component has no fields, but a column needs a byte a row.
    type->size = whole ? MAX(stated, 1) : 0;
}
