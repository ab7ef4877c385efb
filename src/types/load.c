#include "types/loader.h"

#include "base/embedded.h"
#include "base/text.h"
#include "runtime/format.h"

EMBEDDED_FILE(builtin_types_json);

typedef enum EntryKind {
    KIND_STRUCT,
    KIND_COMPONENT,
    KIND_ASSET,
    KIND_ENUM,
    KIND_FLAGS,
    KIND_VECTOR,
    KIND_QUATERNION
} EntryKind;
static const char *const ENTRY_KINDS[] = {"struct", "component", "asset",      "enum",
                                          "flags",  "vector",    "quaternion", NULL};

Place loader_place(const Loader *loader, Json owner, Json at) {
    if (!json_exists(json_get(owner, "at")) || !loader->reader)
        return json_key_place(json_exists(at) ? at : owner);
    Declared declared = type_declared_at(owner);
    Str text = text_decode(loader->arena, loader->reader->read_file(loader->reader, declared.file).bytes);
    return place_at_line(declared.file, text, declared.line, declared.column);
}

void *loader_error(const Loader *loader, Json owner, Json at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(loader->arena, format, arguments);
    va_end(arguments);
    diag_report(loader->diags, DIAG_BAD_TYPE, loader_place(loader, owner, at), "%.*s", STR_ARG(message));
    return NULL;
}

uint32_t loader_size(const Loader *loader, Json owner, Json value, uint32_t fallback) {
    Number number = json_number(value);
    if (!json_expect(value, JSON_NUMBER, loader->diags))
        return fallback;
    if (number.is_integer && !number.negative && number.magnitude <= TYPE_MAX_SIZE)
        return (uint32_t)number.magnitude;
    loader_error(loader, owner, value, "a size or offset must be a whole number up to the limit of 1 MiB");
    return fallback;
}

Str loader_text(const Loader *loader, Json owner, const char *key) {
    return json_string(json_optional(owner, key, JSON_STRING, loader->diags));
}

bool loader_flag(const Loader *loader, Json owner, const char *key) {
    return json_bool(json_optional(owner, key, JSON_BOOL, loader->diags));
}

static bool is_identifier(Str name) {
    for (size_t i = 0; i < name.size; i++)
        if (!char_is_word(name.data[i]) && (unsigned char)name.data[i] < 0x80)
            return false;
    return name.size > 0 && !char_is_digit(name.data[0]);
}

Str loader_name(const Loader *loader, Json owner) {
    Json name = json_require(owner, "name", JSON_STRING, loader->diags);
    if (json_exists(name) && !is_identifier(json_string(name)))
        loader_error(loader, owner, name, "\"%.*s\" is no name for C: use letters, digits and _",
                     STR_ARG(json_string(name)));
    return json_string(name);
}

// These go into the generated header, where they must stay a name or a path.
static Str c_text(const Loader *loader, Json entry, const char *key, Str marks) {
    Str text = loader_text(loader, entry, key);
    for (size_t i = 0; i < text.size; i++)
        if (!char_is_word(text.data[i]) && (unsigned char)text.data[i] < 0x80 &&
            str_find(marks, text.data[i]) == NOT_FOUND)
            return (loader_error(loader, entry, json_get(entry, key), "\"%s\" cannot hold '%c'", key, text.data[i]),
                    (Str){0});
    return text;
}

static void check_enumerator_names(Loader *loader, Json entry, const Type *type) {
    const Enumerator *all = type->enumerators.items;
    StrMap holders = {0};
    for (uint32_t i = 0; i < type->enumerators.count; i++)
        for (size_t k = 0; k <= all[i].former_names.count; k++) {
            Str name = k == 0 ? all[i].name : all[i].former_names.items[k - 1];
            const Enumerator *holder = &all[str_map_add(loader->arena, &holders, name, i)];
            if (holder->bits != all[i].bits)
                loader_error(loader, entry, entry,
                             "\"%.*s\" would mean both %.*s and %.*s; files that use it would be ambiguous",
                             STR_ARG(name), STR_ARG(holder->name), STR_ARG(all[i].name));
        }
}

static void read_enumerators(Loader *loader, Json entry, Type *type) {
    static const char *const keys[] = {"name", "value", "was", "doc", NULL};
    Str spelling = loader_text(loader, entry, "type");
    const Type *integer = loader_type(loader, entry, spelling.size ? spelling : STR("uint32"));
    if (!integer || integer->kind != TYPE_INTEGER) {
        loader_error(loader, entry, json_get(entry, "type"), "an enum's type must be an integer");
        return;
    }
    type->item = integer;
    type->size = type->align = integer->size;
    type->is_signed = integer->is_signed;
    ValueReader reader = {.arena = loader->arena, .diags = loader->diags};
    JSON_EACH (item, json_require(entry, "values", JSON_ARRAY, loader->diags)) {
        if (!json_expect_keys(item, keys, loader->diags))
            continue;
        Value number = {0};
        Str name = loader_name(loader, item);
        Json written = json_require(item, "value", JSON_NUMBER, loader->diags);
        if (json_exists(written))
            value_read(&reader, (ValueTarget){integer, NULL, name, {0}}, written, &number);
        Enumerator made = {name, number.bits, json_expect_strings(loader->arena, json_get(item, "was"), loader->diags),
                           loader_text(loader, item, "doc")};
        VEC_PUSH(loader->arena, &type->enumerators, made);
    }
    if (type->enumerators.count == 0)
        loader_error(loader, entry, entry, "the enum %.*s has no names", STR_ARG(type->name));
    check_enumerator_names(loader, entry, type);
}

static void read_vector(Loader *loader, Json entry, Type *type) {
    Str spelling = loader_text(loader, entry, "type");
    Json listed = json_require(entry, "offsets", JSON_ARRAY, loader->diags);
    type->item = loader_type(loader, entry, spelling.size ? spelling : STR("float"));
    type->count = (uint32_t)json_count(listed);
    if (!type->item || !type_is_vector(type) || type->count < 2 ||
        (type->is_rotation && (type->count != 4 || type->item->kind != TYPE_FLOAT))) {
        loader_error(loader, entry, entry, "a vector has two to four numbers, and a quaternion four floats or doubles");
        return;
    }
    type->size = loader_size(loader, entry, json_get(entry, "size"), type->count * type->item->size);
    type->align = loader_size(loader, entry, json_get(entry, "align"), type->item->align);
    uint32_t *offsets = ARENA_ARRAY(loader->arena, uint32_t, type->count);
    type->offsets = offsets;
    JSON_EACH (offset, listed)
        if ((*offsets++ = loader_size(loader, entry, offset, 0)) + type->item->size > type->size)
            loader_error(loader, entry, offset, "this offset is outside the vector");
}

static const Type *builtin_for(Loader *loader, Json entry, const Type *type) {
    uint32_t index = loader->builtins ? str_map_get(&loader->builtins->by_name, type->name) : NO_INDEX;
    const Type *builtin = index == NO_INDEX ? NULL : loader->builtins->entries.items[index].type;
    if (builtin && builtin->role != ROLE_PART)
        return builtin;
    Suggestions suggestions = {.wrong = type->name};
    for (size_t i = 0; loader->builtins && i < loader->builtins->entries.count; i++)
        if (loader->builtins->entries.items[i].type->role != ROLE_PART)
            suggest_offer(&suggestions, loader->builtins->entries.items[i].type->name);
    return loader_error(loader, entry, json_get(entry, "name"), "there is no built-in \"%.*s\"%.*s",
                        STR_ARG(type->name), STR_ARG(suggest_text(loader->arena, &suggestions)));
}

static void read_struct(Loader *loader, Json entry, EntryKind kind, Type *type) {
    const Type *builtin = loader_flag(loader, entry, "replaces_builtin") ? builtin_for(loader, entry, type) : NULL;
    for (size_t i = 0; i < loader->row_types->count; i++)
        type->is_row |= str_equal(loader->row_types->items[i], type->name) ||
                        str_index(&type->former_names, loader->row_types->items[i]) != NOT_FOUND;
    type->role = builtin                              ? builtin->role
                 : kind == KIND_COMPONENT             ? ROLE_COMPONENT
                 : kind == KIND_ASSET || type->is_row ? ROLE_ASSET
                                                      : ROLE_PART;
    type->origin = builtin ? ORIGIN_STAND_IN : type->origin;
    if (type->role != ROLE_PART)
        loader_name(loader, entry);
    loader_read_fields(loader, entry, builtin, type);
}

static Type *read_entry(Loader *loader, Json entry) {
    static const char *const keys[] = {"name",   "kind",    "doc",    "was",     "builtin",   "replaces_builtin",
                                       "c_name", "c_scope", "header", "at",      "size",      "align",
                                       "fields", "type",    "values", "offsets", "converted", NULL};
    static const TypeKind kinds[] = {TYPE_STRUCT, TYPE_STRUCT, TYPE_STRUCT, TYPE_ENUM,
                                     TYPE_FLAGS,  TYPE_ARRAY,  TYPE_ARRAY};
    size_t errors = loader->diags->error_count;
    json_expect_keys(entry, keys, loader->diags);
    EntryKind kind = (EntryKind)json_expect_choice(json_get(entry, "kind"), ENTRY_KINDS, KIND_COMPONENT, loader->diags);
    Type *type = ARENA_NEW(loader->arena, Type);
    *type = (Type){.name = loader_text(loader, entry, "name"),
                   .kind = kinds[kind],
                   .is_declared = true,
                   .origin = loader->builtins ? ORIGIN_GAME : ORIGIN_BUILTIN,
                   .is_rotation = kind == KIND_QUATERNION};
    type->declared = entry;
    type->doc = loader_text(loader, entry, "doc");
    type->former_names = json_expect_strings(loader->arena, json_get(entry, "was"), loader->diags);
    type->is_converted = loader_flag(loader, entry, "converted") && type->kind == TYPE_STRUCT;
    type->game_name = c_text(loader, entry, "c_name", STR(" :<>,-"));
    type->c_name = type->is_converted ? (Str){0} : type->game_name;
    type->c_scope = c_text(loader, entry, "c_scope", STR(" :<>,-"));
    type->header = c_text(loader, entry, "header", STR(" !#$%&'()+,-./:;=@[]^`{}~"));
    if (type->kind == TYPE_STRUCT)
        read_struct(loader, entry, kind, type);
    else
        (type->kind == TYPE_ARRAY ? read_vector : read_enumerators)(loader, entry, type);
    if (loader->diags->error_count > errors || type->size == 0)
        return NULL;
    if (type->align == 0 || type->align > PCF_MAX_ALIGN || (type->align & (type->align - 1)) ||
        type->size % type->align)
        return loader_error(loader, entry, entry,
                            "the alignment of %.*s must be a power of two up to %d that divides its size",
                            STR_ARG(type->name), PCF_MAX_ALIGN);
    return type_complete(loader->arena, type);
}

static const Type *entry_type(Loader *loader, uint32_t index) {
    TypeEntry *entry = &loader->entries.items[index];
    if (entry->state == ENTRY_OPEN)
        return loader_error(loader, entry->json, entry->json,
                            "%.*s contains itself; refer to an entity or an asset instead",
                            STR_ARG(json_string(json_get(entry->json, "name"))));
    if (entry->state == ENTRY_NEW) {
        entry->state = ENTRY_OPEN;
        entry->type = read_entry(loader, entry->json);
        entry->state = ENTRY_DONE;
    }
    return entry->type;
}

static const Type *report_unknown_type(Loader *loader, Json field, Str spelling) {
    static const char *const common[] = {"bool",   "int32",  "uint32", "int64", "float",
                                         "double", "string", "entity", "asset", NULL};
    Suggestions suggestions = {.wrong = spelling};
    suggest_offer_all(&suggestions, common);
    for (size_t i = 0; i < loader->entries.count; i++)
        suggest_offer(&suggestions, json_string(json_get(loader->entries.items[i].json, "name")));
    return loader_error(loader, field, json_get(field, "type"), "there is no type \"%.*s\"%.*s", STR_ARG(spelling),
                        STR_ARG(suggest_text(loader->arena, &suggestions)));
}

// In "T[2][3]" the first length is the outer one.
static const Type *array_type(Loader *loader, Json field, Str spelling) {
    size_t open = spelling.size;
    while (open != NOT_FOUND && open > 0 && spelling.data[open - 1] == ']')
        open = str_find_last(str_prefix(spelling, open), '[');
    Str rest = str_skip(spelling, open == NOT_FOUND ? open : open + 1);
    Number count;
    if (!number_parse(str_cut(&rest, ']'), &count) || !count.is_integer || count.negative)
        return report_unknown_type(loader, field, spelling);
    Str inner = str_format(loader->arena, "%.*s%.*s", STR_ARG(str_prefix(spelling, open)), STR_ARG(rest));
    if (str_is(inner, "char") && count.magnitude > 0 && count.magnitude <= TYPE_MAX_SIZE)
        return type_make_chars(loader->arena, (uint32_t)count.magnitude);
    const Type *item = loader_type(loader, field, str_is(inner, "char") ? STR("int8") : inner);
    const Type *array = item ? type_make_array(loader->arena, item, count.magnitude) : NULL;
    return array || !item ? array
                          : loader_error(loader, field, json_get(field, "type"),
                                         "an array must hold from one item to the limit of 1 MiB");
}

static const Type *parse_type(Loader *loader, Json field, Str spelling) {
    const Type *primitive = type_make_primitive(loader->arena, spelling);
    if (primitive)
        return primitive;
    for (Loader *scope = loader; scope; scope = scope->builtins)
        if (str_map_get(&scope->by_name, spelling) != NO_INDEX)
            return entry_type(scope, str_map_get(&scope->by_name, spelling));
    if (str_ends_with(spelling, "]"))
        return array_type(loader, field, spelling);
    if (!str_starts_with(spelling, "list<") || !str_ends_with(spelling, ">"))
        return report_unknown_type(loader, field, spelling);
    const Type *item = loader_type(loader, field, str_skip(str_prefix(spelling, spelling.size - 1), strlen("list<")));
    return item ? type_make_list(loader->arena, item) : NULL;
}

const Type *loader_type(Loader *loader, Json field, Str spelling) {
    const Type *type = loader->depth++ < TYPE_MAX_DEPTH ? parse_type(loader, field, spelling) : NULL;
    if (loader->depth-- > TYPE_MAX_DEPTH || (type && type->depth > TYPE_MAX_DEPTH))
        return loader_error(loader, field, field, "types are nested deeper than the limit of %d", TYPE_MAX_DEPTH);
    return type;
}

static void add_entries(Loader *loader, Json document) {
    static const char *const keys[] = {"precast", "types", "diagnostics", "$schema", NULL};
    if (!json_expect_version(document, false, loader->diags) || !json_expect_keys(document, keys, loader->diags))
        return;
    JSON_EACH (entry, json_require(document, "types", JSON_ARRAY, loader->diags)) {
        if (!json_expect(entry, JSON_OBJECT, loader->diags) || loader_flag(loader, entry, "builtin"))
            continue;
        Json name = json_require(entry, "name", JSON_STRING, loader->diags);
        uint32_t index = (uint32_t)loader->entries.count;
        if (json_exists(name) && str_map_add(loader->arena, &loader->by_name, json_string(name), index) != index)
            loader_error(loader, entry, name,
                         "there are two types called %.*s; rename one, or write \"@component OtherName\"",
                         STR_ARG(json_string(name)));
        else if (json_exists(name))
            VEC_PUSH(loader->arena, &loader->entries, (TypeEntry){.json = entry});
    }
}

static void load_entries(Loader *loader, const Json *documents, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_entries(loader, documents[i]);
    for (uint32_t i = 0; i < loader->entries.count; i++)
        entry_type(loader, i);
}

static Digest digest_of_type(const Type *type) {
    Arena scratch = {0};
    Buffer text = {.arena = &scratch};
    TypeList parts = types_with_parts(&scratch, &type, 1);
    for (size_t i = 0; i < parts.count; i++)
        type_write(&(JsonWriter){.out = &text}, parts.items[i], false);
    buffer_add_text(&text, type->is_row ? "row" : "");
    Digest digest = digest_of(buffer_text(&text));
    arena_free(&scratch);
    return digest;
}

static int compare_types(const void *a, const void *b) {
    return str_compare((*(const Type *const *)a)->name, (*(const Type *const *)b)->name);
}

// A game's type hides a built-in of its name.
static void fill_table(const Loader *game, TypeSet *set) {
    StrMap taken = {0};
    for (const Loader *scope = game; scope; scope = scope->builtins) {
        for (size_t i = 0; i < scope->entries.count; i++) {
            const Type *type = scope->entries.items[i].type;
            if (!type || type->role == ROLE_PART || (scope != game && str_map_get(&taken, type->name) != NO_INDEX))
                continue;
            str_map_add(game->arena, &taken, type->name, 0);
            VEC_PUSH(game->arena, &set->table, type);
        }
    }
    VEC_SORT(&set->table, compare_types);
    for (uint32_t i = 0; i < set->table.count; i++) {
        Type *type = (Type *)set->table.items[i];
        type->index = i;
        type->digest = digest_of_type(type);
        str_map_add(game->arena, &set->by_name, type->name, i);
    }
}

static void add_former_names(const Loader *game, TypeSet *set) {
    for (size_t i = 0; i < game->entries.count; i++) {
        const TypeEntry *entry = &game->entries.items[i];
        for (size_t k = 0; entry->type && entry->type->role != ROLE_PART && k < entry->type->former_names.count; k++) {
            Str name = entry->type->former_names.items[k];
            uint32_t holder = str_map_add(game->arena, &set->by_name, name, entry->type->index);
            if (holder != entry->type->index)
                loader_error(game, entry->json, json_get(entry->json, "was"),
                             "%.*s was called %.*s, but that name now means %.*s; files that use it would be ambiguous",
                             STR_ARG(entry->type->name), STR_ARG(name), STR_ARG(set->table.items[holder]->name));
        }
    }
}

static void warn_of_misspelt_kind(Loader *loader, const TypeSet *set, const Field *field) {
    static const char *const kinds[] = {"prefab", "mesh", "clip", "material", NULL};
    Suggestions suggestions = {.wrong = field->asset_kind};
    suggest_offer_all(&suggestions, kinds);
    for (size_t i = 0; i < set->table.count; i++)
        if (type_is_of_assets(set->table.items[i]))
            suggest_offer(&suggestions, set->table.items[i]->name);
    if (suggest_is_close(&suggestions) && !str_equal_folded(suggestions.names[0], field->asset_kind) &&
        !types_find(set, field->asset_kind))
        diag_report(loader->diags, DIAG_ODD_ANNOTATION, loader_place(loader, field->declared, field->declared),
                    "no asset is a \"%.*s\"%.*s", STR_ARG(field->asset_kind),
                    STR_ARG(suggest_text(loader->arena, &suggestions)));
}

static void check_asset_kinds(Loader *loader, const TypeSet *set) {
    for (size_t i = 0; i < loader->entries.count; i++) {
        const Type *type = loader->entries.items[i].type;
        for (size_t k = 0; type && k < type->fields.count; k++)
            if (type->fields.items[k].asset_kind.size && type->fields.items[k].is_cooked)
                warn_of_misspelt_kind(loader, set, &type->fields.items[k]);
    }
}

bool types_load(Arena *arena, const Json *documents, size_t count, const StrVec *row_types, Reader *reader,
                Diags *diags, TypeSet *set) {
    size_t errors = diags->error_count;
    Json builtin_document =
        json_parse(arena, STR("built-in types"), EMBEDDED(builtin_types_json), (JsonOptions){0}, diags);
    Loader builtins = {.arena = arena, .diags = diags, .row_types = row_types};
    Loader game = {.arena = arena, .diags = diags, .reader = reader, .row_types = row_types, .builtins = &builtins};
    *set = (TypeSet){0};
    load_entries(&builtins, &builtin_document, 1);
    load_entries(&game, documents, count);
    fill_table(&game, set);
    add_former_names(&game, set);
    check_asset_kinds(&game, set);
    return diags->error_count == errors;
}
