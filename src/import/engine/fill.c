#include "import/engine/fill.h"

#include "prefab/components.h"

#include <float.h>
#include <math.h>

typedef struct Filling {
    Filler *filler;
    Arena *arena;
    JsonWriter writer;
} Filling;

// "m_MaxSpeed", "max_speed" and "<MaxSpeed>k__BackingField" are all "maxspeed".
static bool is_same_name(Str a, Str b) {
    Str *both[] = {&a, &b};
    for (size_t i = 0; i < 2; i++) {
        *both[i] = str_skip(*both[i], str_starts_with(*both[i], "m_") ? 2 : str_starts_with(*both[i], "<"));
        *both[i] = str_prefix(*both[i], str_find(*both[i], '>'));
    }
    for (;; a = str_skip(a, 1), b = str_skip(b, 1)) {
        for (size_t i = 0; i < 2; i++)
            while (both[i]->size && (both[i]->data[0] == '_' || both[i]->data[0] == ' '))
                *both[i] = str_skip(*both[i], 1);
        if (!a.size || !b.size || char_lower(a.data[0]) != char_lower(b.data[0]))
            return !a.size && !b.size;
    }
}

static bool bears_name(Str present, const StrVec *former, Str name) {
    bool fits = is_same_name(present, name);
    for (size_t i = 0; i < former->count; i++)
        fits |= is_same_name(former->items[i], name);
    return fits;
}

static bool has_role(const Type *type, TypeRole role) {
    return type && (role == ROLE_ASSET ? type_is_of_assets(type) : type->role == role);
}

static void report_unknown_target(Level *level, const ComponentRule *rule) {
    Suggestions nearest = components_suggest(level->translation->reader, rule->type, (Str){0});
    diag_report(level->diags, DIAG_UNKNOWN_COMPONENT, place_of_file(level->file),
                "a rule maps %.*s to \"%.*s\", which is no type of the game's%.*s", STR_ARG(rule->name),
                STR_ARG(rule->type), STR_ARG(suggest_text(level->diags->arena, &nearest)));
}

// The type's place in the list plus one, or zero. Each name is searched for once, however many components have it.
static uint32_t find_loosely(Level *level, Str name, TypeRole role) {
    Arena *arena = level->translation->arena;
    Reader *reader = level->translation->reader;
    uint32_t known = str_map_get(&level->loose_names[role], name);
    if (known != NO_INDEX)
        return known;
    uint32_t index = 0;
    const Type *type;
    while ((type = reader->list_type(reader, index++)))
        if (has_role(type, role) && type->origin == ORIGIN_GAME && bears_name(type->name, &type->former_names, name))
            break;
    return str_map_add(arena, &level->loose_names[role], str_copy(arena, name), type ? index : 0);
}

const Type *fill_find_type(Level *level, Str name, TypeRole role) {
    Reader *reader = level->translation->reader;
    const ComponentRule *rule = translate_rule_for(level->rules, name);
    // A pattern that passes things over is for those that have no type.
    if (rule && (rule->type.size || str_equal(rule->name, name))) {
        const Type *type = rule->type.size ? reader->find_type(reader, rule->type) : NULL;
        if (rule->type.size && !type)
            report_unknown_target(level, rule);
        return has_role(type, role) ? type : NULL;
    }
    const Type *type = reader->find_type(reader, name);
    if (has_role(type, role) && type->origin == ORIGIN_GAME)
        return type;
    uint32_t index = find_loosely(level, name, role);
    return index ? reader->find_type(reader, reader->list_type(reader, index - 1)->name) : NULL;
}

static const Field *find_field(const Type *type, Str name) {
    const Field *field = type_find_field(type, name);
    for (size_t i = 0; !field && i < type->fields.count; i++)
        if (bears_name(type->fields.items[i].name, &type->fields.items[i].former_names, name))
            field = &type->fields.items[i];
    return field;
}

static void write_value(Filling *filling, Str label, const Type *type, const Field *field, Json value);

// The rule may be null. False if it passes the field over.
static bool rename_field(const ComponentRule *rule, Str *name) {
    for (size_t i = 0; rule && i < rule->fields.count; i++) {
        if (str_equal(rule->fields.items[i].name, *name)) {
            *name = rule->fields.items[i].field;
            return name->size > 0;
        }
    }
    return true;
}

const Field *fill_find_field(const Type *type, const ComponentRule *rule, Str name) {
    return rename_field(rule, &name) ? find_field(type, name) : NULL;
}

static void write_struct(Filling *filling, Str label, const Type *type, Json fields, const ComponentRule *rule) {
    bool *is_set = ARENA_ARRAY(filling->arena, bool, type->fields.count);
    json_begin_object(&filling->writer);
    JSON_EACH (member, fields) {
        Str name = json_key(member);
        if (!rename_field(rule, &name))
            continue;
        const Field *field = find_field(type, name);
        Str inner = str_format(filling->arena, "%.*s.%.*s", STR_ARG(label), STR_ARG(json_key(member)));
        if (!field || is_set[field - type->fields.items]) {
            level_count_unmapped(filling->filler->level, inner);
            continue;
        }
        is_set[field - type->fields.items] = true;
        json_write_key(&filling->writer, field->name);
        write_value(filling, inner, field->type, field, member);
    }
    json_end_object(&filling->writer);
}

static bool number_in(Json value, double *real) {
    Number number = json_number(value);
    bool is_number = json_kind(value) == JSON_NUMBER || number_parse(json_string(value), &number);
    bool is_infinite = str_ends_with(json_string(value), "Infinity");
    *real = !is_infinite ? number.real : str_starts_with(json_string(value), "-") ? -FLT_MAX : FLT_MAX;
    return is_number || is_infinite;
}

// From a list, or from x, y, z and w, or r, g, b and a. Returns how many there are, or zero if it is no vector.
// `present` gets a one for each that is given.
static size_t read_vector(Json value, double numbers[4], double present[4]) {
    size_t count = 0;
    JSON_EACH (item, value) {
        Str key = json_key(item);
        size_t letter = key.size == 1 ? str_find(STR("xyzwrgba"), char_lower(key.data[0])) : NOT_FOUND;
        size_t axis = json_kind(value) == JSON_ARRAY ? count : letter == NOT_FOUND ? NOT_FOUND : letter % 4;
        if (axis >= 4 || !number_in(item, &numbers[axis]))
            return 0;
        count = MAX(count, axis + 1);
        present[axis] = 1;
    }
    return count;
}

static void convert_space(const Matrix *axes, SpaceKind space, double numbers[4]) {
    if (space == SPACE_NONE || space == SPACE_LENGTH)
        return;
    Matrix matrix = *axes;
    for (int i = 0; (space == SPACE_EXTENT || space == SPACE_SCALE) && i < 9; i++)
        matrix.m[i / 3][i % 3] = fabs(matrix.m[i / 3][i % 3]);
    Vec3 converted = matrix_direction(&matrix, VEC3(numbers[0], numbers[1], numbers[2]));
    // In a mirror, a turn goes the other way.
    double sign = space == SPACE_ROTATION && matrix_determinant(axes) < 0 ? -1 : 1;
    for (size_t axis = 0; axis < 3; axis++)
        numbers[axis] = sign * converted.v[axis] + 0.0;
}

// Those that are not present keep their defaults.
static void write_axes(Filling *filling, const Type *type, const double numbers[4], const double present[4]) {
    size_t count = type->kind == TYPE_ARRAY ? type->count : type->fields.count;
    bool is_list = type->kind == TYPE_ARRAY;
    for (size_t i = 0; i < count; i++)
        is_list &= present[i] != 0;
    (is_list ? json_begin_array : json_begin_object)(&filling->writer);
    for (size_t i = 0; i < count; i++) {
        if (present[i] == 0)
            continue;
        if (!is_list)
            json_write_key(&filling->writer,
                           type->kind == TYPE_STRUCT ? type->fields.items[i].name : (Str){&"xyzw"[i], 1});
        json_write_double(&filling->writer, numbers[i]);
    }
    (is_list ? json_end_array : json_end_object)(&filling->writer);
}

// An override may give some axes of a field that the file below it lacks.
static bool write_vector(Filling *filling, const Type *type, const Field *field, Json value) {
    double numbers[4] = {0, 0, 0, 1};
    double present[4] = {0};
    SpaceKind space = type->is_rotation ? SPACE_ROTATION : field ? field->space : SPACE_NONE;
    size_t given = type_is_vector(type) || (type_has_axes(type) && field && field->space)
                       ? read_vector(value, numbers, present)
                       : 0;
    if (given == 0 || (type->is_rotation && given != 4))
        return false;
    // Unity starts a script's rotation as four zeros.
    if (type->is_rotation && numbers[0] == 0 && numbers[1] == 0 && numbers[2] == 0)
        numbers[3] = 1;
    // A colour without alpha is opaque.
    present[3] += present[0] * present[1] * present[2];
    convert_space(&filling->filler->axes, space, numbers);
    if (space != SPACE_NONE && space != SPACE_LENGTH)
        convert_space(&filling->filler->axes, SPACE_EXTENT, present);
    write_axes(filling, type, numbers, type->is_rotation ? (const double[]){1, 1, 1, 1} : present);
    return true;
}

// An array that is longer than the list keeps its defaults for the rest.
static void write_items(Filling *filling, Str label, const Type *type, const Field *field, Json list) {
    bool is_partial = type->kind == TYPE_ARRAY && json_count(list) < type->count;
    size_t index = 0;
    (is_partial ? json_begin_object : json_begin_array)(&filling->writer);
    JSON_EACH (item, list) {
        if (is_partial)
            json_write_key(&filling->writer, str_format(filling->arena, "%zu", index++));
        write_value(filling, label, type->item, field, item);
    }
    (is_partial ? json_end_object : json_end_array)(&filling->writer);
}

static void write_reference(Filling *filling, const Type *type, const Field *field, Json value) {
    Filler *filler = filling->filler;
    Str text = type->kind == TYPE_ASSET && filler->asset_of ? filler->asset_of(filler, value, field) : (Str){0};
    uint32_t entity = type->kind == TYPE_ENTITY && filler->entity_of ? filler->entity_of(filler, value) : NO_INDEX;
    if (entity != NO_INDEX)
        text = str_format(filling->arena, "%u", entity);
    json_write_string(&filling->writer, text);
}

static void write_value(Filling *filling, Str label, const Type *type, const Field *field, Json value) {
    Filler *filler = filling->filler;
    value = filler->reshape ? filler->reshape(filler, value, type) : value;
    if (type->kind == TYPE_ENTITY || type->kind == TYPE_ASSET)
        write_reference(filling, type, field, value);
    else if (write_vector(filling, type, field, value))
        return;
    else if (type->kind == TYPE_STRUCT && json_kind(value) == JSON_OBJECT)
        write_struct(filling, label, type, value, NULL);
    else if ((type->kind == TYPE_LIST || type->kind == TYPE_ARRAY) && json_kind(value) == JSON_ARRAY)
        write_items(filling, label, type, field, value);
    else if (type->kind == TYPE_FLOAT && str_ends_with(json_string(value), "Infinity"))
        json_write_float(&filling->writer, str_starts_with(json_string(value), "-") ? -FLT_MAX : FLT_MAX);
    else
        json_write_copy(&filling->writer, value);
}

Str fill_fields(Filler *filler, Str name, const Type *type, Json fields) {
    Buffer text = {.arena = filler->level->translation->arena};
    Filling filling = {filler, text.arena, {.out = &text}};
    write_struct(&filling, name, type, fields, translate_rule_for(filler->level->rules, name));
    return buffer_text(&text);
}
