#include "types/c_header.h"

#include "base/path.h"
#include "types/registration.h"

typedef struct HeaderWriter {
    Arena *arena;
    Buffer out;
    IdMap defined; // Types whose struct is written here.
    IdMap layouts;
    uint32_t alias_count;
} HeaderWriter;

static const char PREAMBLE[] =
    "\n#ifdef __cplusplus\n"
    "#include <type_traits>\n"
    "#define PC_PIN(name, test) static_assert(test, name \" has changed; run precast types --header again\")\n"
    "#define PC_IS_REAL(member) std::is_floating_point<std::decay<decltype(member)>::type>::value\n"
    "#else\n"
    "#define PC_PIN(name, test) _Static_assert(test, name \" has changed; run precast types --header again\")\n"
    "#define PC_IS_REAL(member) _Generic(member, float: 1, double: 1, default: 0)\n"
    "#endif\n"
    "#define PC_AT(T, member, offset, size) (offsetof(T, member) == offset && sizeof(((T *)0)->member) == size)\n"
    "#if defined(__cplusplus) && defined(__GNUC__)\n"
    "#pragma GCC diagnostic push\n"
    "#pragma GCC diagnostic ignored \"-Winvalid-offsetof\"\n"
    "#pragma GCC diagnostic ignored \"-Wold-style-cast\"\n"
    "#endif\n";

static const char POSTAMBLE[] = "\n#if defined(__cplusplus) && defined(__GNUC__)\n#pragma GCC diagnostic pop\n#endif\n"
                                "#undef PC_PIN\n#undef PC_IS_REAL\n#undef PC_AT\n\n#endif\n";

static Str identifier_for(Arena *arena, Str text, bool upper) {
    char *name = (char *)str_copy(arena, text).data;
    for (size_t i = 0; i < text.size; i++)
        name[i] = (char)(!char_is_word(name[i]) ? '_' : upper && name[i] >= 'a' ? name[i] - 'a' + 'A' : name[i]);
    return (Str){name, text.size};
}

// A header's struct with std::string in it has a header but no C name: what is cooked is another struct.
static Str own_name(HeaderWriter *writer, const Type *type) {
    return str_format(writer->arena, "%.*s%s", STR_ARG(identifier_for(writer->arena, type->name, false)),
                      type->header.size ? "_plain" : "");
}

static void define_type(HeaderWriter *writer, const Type *type);

static Str declaration(HeaderWriter *writer, const Type *type, Str name) {
    static const char *const fixed[] = {[TYPE_BOOL] = "bool",
                                        [TYPE_STRING] = "pc_string",
                                        [TYPE_ENTITY] = "pc_entity",
                                        [TYPE_ASSET] = "pc_asset",
                                        [TYPE_ANY] = "pc_value"};
    Arena *arena = writer->arena;
    Str stem = type->c_name;
    if (type->is_declared && (!stem.size || type->kind == TYPE_FLAGS)) {
        define_type(writer, type);
        stem = type->kind == TYPE_FLAGS && type->header.size ? str_format(arena, "%.*s_t", STR_ARG(type->item->name))
                                                             : own_name(writer, type);
    } else if (!stem.size && (type->kind == TYPE_ARRAY || type->kind == TYPE_CHARS)) {
        Str sized = str_format(arena, "%.*s[%u]", STR_ARG(name), type->kind == TYPE_CHARS ? type->size : type->count);
        return type->kind == TYPE_CHARS ? str_format(arena, "char %.*s", STR_ARG(sized))
                                        : declaration(writer, type->item, sized);
    } else if (type->kind == TYPE_LIST) {
        Str alias = str_format(arena, "pc_item_%u", writer->alias_count++);
        Str item = declaration(writer, type->item, alias);
        buffer_format(&writer->out, "typedef %.*s;\n", STR_ARG(item));
        stem = str_format(arena, "PC_LIST(%.*s)", STR_ARG(alias));
    } else if (!stem.size) {
        stem = type->kind == TYPE_INTEGER ? str_format(arena, "%.*s_t", STR_ARG(type->name))
               : type->kind == TYPE_FLOAT ? type->name
                                          : str_from(fixed[type->kind]);
    }
    return str_format(arena, "%.*s %.*s", STR_ARG(stem), STR_ARG(name));
}

static void add_padding(Buffer *body, uint32_t from, uint32_t to, uint32_t align) {
    if ((from + align - 1) / align * align < to)
        buffer_format(body, "    char pc_padding_%u[%u];\n", from, to - from);
}

static void define_struct(HeaderWriter *writer, const Type *type) {
    Buffer body = {.arena = writer->arena};
    uint32_t end = 0;
    for (size_t i = 0; i < type->fields.count && type->fields.items[i].is_cooked; i++) {
        const Field *field = &type->fields.items[i];
        add_padding(&body, end, field->offset, field->type->align);
        Str member = declaration(writer, field->type, field->name);
        buffer_format(&body, "    %.*s;\n", STR_ARG(member));
        end = field->offset + field->type->size;
    }
    add_padding(&body, end, type->size, type->align);
    Str name = own_name(writer, type);
    buffer_format(&writer->out, "typedef struct %.*s {\n%s} %.*s;\n\n", STR_ARG(name), buffer_text(&body).data,
                  STR_ARG(name));
}

static Str literal_of(HeaderWriter *writer, const Type *type, uint64_t bits) {
    return type->is_signed && (int64_t)bits < 0 ? str_format(writer->arena, "(-%lluLL - 1)", ~(unsigned long long)bits)
                                                : str_format(writer->arena, "%lluU", (unsigned long long)bits);
}

// For the types that no header of the game declares.
static void define_type(HeaderWriter *writer, const Type *type) {
    size_t count = writer->defined.count;
    type = type->plain_twin ? type->plain_twin : type;
    id_map_add(writer->arena, &writer->defined, (uintptr_t)type, 0);
    if (writer->defined.count == count)
        return;
    if (type->kind == TYPE_STRUCT) {
        define_struct(writer, type);
        return;
    }
    Str name = own_name(writer, type);
    Str sized = type->kind == TYPE_ARRAY
                    ? str_format(writer->arena, "%.*s[%u]", STR_ARG(name), type->size / type->item->size)
                    : name;
    Str alias = declaration(writer, type->item, sized);
    buffer_format(&writer->out, "typedef %.*s;\n", STR_ARG(alias));
    for (size_t i = 0; i < type->enumerators.count && !type->header.size; i++)
        buffer_format(&writer->out, "#define %.*s %.*s\n", STR_ARG(type->enumerators.items[i].name),
                      STR_ARG(literal_of(writer, type, type->enumerators.items[i].bits)));
}

// Members of structs that have no name are reached from the struct that holds them.
static void pin_fields(HeaderWriter *writer, Str alias, Str label, const Type *type, Str path, uint32_t offset) {
    for (size_t i = 0; i < type->fields.count; i++) {
        const Field *field = &type->fields.items[i];
        if (!field->is_cooked || field->is_private)
            continue;
        Str member = str_format(writer->arena, "%.*s%.*s", STR_ARG(path), STR_ARG(field->name));
        buffer_format(&writer->out, "PC_PIN(\"%.*s.%.*s\", PC_AT(%.*s, %.*s, %u, %u)", STR_ARG(label), STR_ARG(member),
                      STR_ARG(alias), STR_ARG(member), offset + field->offset, field->type->size);
        if (field->type->kind == TYPE_FLOAT || field->type->kind == TYPE_INTEGER)
            buffer_format(&writer->out, " && %sPC_IS_REAL(((%.*s *)0)->%.*s)",
                          field->type->kind == TYPE_FLOAT ? "" : "!", STR_ARG(alias), STR_ARG(member));
        buffer_add_text(&writer->out, ");\n");
        if (field->type->kind == TYPE_STRUCT && !field->type->c_name.size)
            pin_fields(writer, alias, label, field->type, str_format(writer->arena, "%.*s.", STR_ARG(member)),
                       offset + field->offset);
    }
}

static void pin_type(HeaderWriter *writer, const Type *type) {
    Str label = identifier_for(writer->arena, type->name, false);
    for (size_t i = 0; i < type->enumerators.count && type->header.size; i++)
        buffer_format(&writer->out, "PC_PIN(\"%.*s\", (long long)%.*s%.*s == (long long)%.*s);\n", STR_ARG(label),
                      STR_ARG(type->c_scope), STR_ARG(type->enumerators.items[i].name),
                      STR_ARG(literal_of(writer, type, type->enumerators.items[i].bits)));
    bool is_defined_here = id_map_get(&writer->defined, (uintptr_t)type) != NO_INDEX;
    if (type->kind != TYPE_STRUCT || (!type->c_name.size && !is_defined_here))
        return;
    // A macro's argument cannot have the commas of a template's name.
    Str alias = type->c_name.size ? type->c_name : own_name(writer, type);
    if (str_find(alias, ',') != NOT_FOUND) {
        alias = str_format(writer->arena, "pc_pinned_%u", writer->alias_count++);
        buffer_format(&writer->out, "typedef %.*s %.*s;\n", STR_ARG(type->c_name), STR_ARG(alias));
    }
    buffer_format(&writer->out, "PC_PIN(\"%.*s\", sizeof(%.*s) %s %u);\n", STR_ARG(label), STR_ARG(alias),
                  type->fields.count ? "==" : "<=", type->size);
    pin_fields(writer, alias, label, type, (Str){0}, 0);
}

// Returns the array's name, or NULL.
static Str write_fields(HeaderWriter *writer, const char *stem, size_t number, const pc_field *fields, size_t count) {
    if (count == 0)
        return STR("NULL");
    Str name = str_format(writer->arena, "%s_%zu", stem, number);
    buffer_format(&writer->out, "static const pc_field %.*s[] = {", STR_ARG(name));
    for (size_t i = 0; i < count; i++)
        buffer_format(&writer->out, "%s{%u, %u, %u, %u}", i ? ", " : "", fields[i].offset, fields[i].size,
                      fields[i].count, fields[i].slot);
    buffer_add_text(&writer->out, "};\n");
    return name;
}

static uint32_t write_layout(HeaderWriter *writer, const pc_layout *layout) {
    static const char *const kinds[] = {"PC_SLOT_ENTITY", "PC_SLOT_STRING", "PC_SLOT_LIST"};
    if (id_map_get(&writer->layouts, (uintptr_t)layout) != NO_INDEX)
        return id_map_get(&writer->layouts, (uintptr_t)layout);
    Buffer slots = {.arena = writer->arena};
    for (uint32_t i = 0; i < layout->slot_count; i++) {
        const pc_slot *slot = &layout->slots[i];
        Str item =
            slot->item ? str_format(writer->arena, "&pc_layout_%u", write_layout(writer, slot->item)) : STR("NULL");
        buffer_format(&slots, "%s{%u, %s, %.*s}", i ? ", " : "", slot->offset, kinds[slot->kind], STR_ARG(item));
    }
    uint32_t number = id_map_add(writer->arena, &writer->layouts, (uintptr_t)layout, (uint32_t)writer->layouts.count);
    Str table = layout->slot_count ? str_format(writer->arena, "pc_slots_%u", number) : STR("NULL");
    if (layout->slot_count)
        buffer_format(&writer->out, "static const pc_slot %.*s[] = {%s};\n", STR_ARG(table), buffer_text(&slots).data);
    Str fields = write_fields(writer, "pc_fields", number, layout->fields, layout->field_count);
    buffer_format(&writer->out, "static const pc_layout pc_layout_%u = {%u, %u, %s, %u, %.*s, %u, %.*s};\n", number,
                  layout->size, layout->align, layout->has_entities ? "true" : "false", layout->slot_count,
                  STR_ARG(table), layout->field_count, STR_ARG(fields));
    return number;
}

static void write_table(HeaderWriter *writer, const TypeSet *set) {
    Buffer rows = {.arena = writer->arena};
    buffer_add_text(&writer->out,
                    "\n// Indices into the table, which name a type to the runtime and to hosts.\nenum {\n");
    for (size_t i = 0; i < set->table.count; i++)
        buffer_format(&writer->out, "    PC_TYPE_%.*s,\n", STR_ARG(set->table.items[i]->name));
    buffer_add_text(&writer->out,
                    "    PC_TYPES_COUNT\n};\n\n// Each type's cooked struct, for PC_GET and PC_VALUES.\n");
    for (size_t i = 0; i < set->table.count; i++) {
        const Type *type = set->table.items[i];
        Str name = type->c_name.size ? type->c_name : own_name(writer, type);
        buffer_format(&writer->out, "typedef %.*s PC_STRUCT_%.*s;\n", STR_ARG(name), STR_ARG(type->name));
    }
    buffer_add_char(&writer->out, '\n');
    for (size_t i = 0; i < set->table.count; i++) {
        const Type *type = set->table.items[i];
        pc_field numbers[MOST_PLACING_NUMBERS];
        Str placing = write_fields(writer, "pc_numbers", i, numbers, type_placing_numbers(type, numbers));
        buffer_format(&rows, "        {\"%.*s\", 0x%016llxULL, &pc_layout_%u, %.*s},\n", STR_ARG(type->name),
                      (unsigned long long)type->fingerprint, write_layout(writer, &type->layout), STR_ARG(placing));
    }
    buffer_format(&writer->out,
                  "\n// For pc_context_desc, with PC_TYPES_COUNT.\nstatic inline const pc_type *pc_types(void) {\n"
                  "    static const pc_type table[] = {\n%s    };\n    return table;\n}\n\n",
                  buffer_text(&rows).data);
}

// Where names differ only in their marks, each gets its id as a suffix, so that no constant ever changes its meaning.
static void write_assets(HeaderWriter *writer, const StrVec *names) {
    StrMap firsts = {0};
    Str *constants = ARENA_ARRAY(writer->arena, Str, names->count);
    bool *clashes = ARENA_ARRAY(writer->arena, bool, names->count);
    for (uint32_t i = 0; i < names->count; i++) {
        Str name = names->items[i];
        name.size -= str_ends_with_folded(name, ".json") ? strlen(".json") : 0;
        constants[i] = identifier_for(writer->arena, name, true);
        uint32_t first = str_map_add(writer->arena, &firsts, constants[i], i);
        clashes[first] = clashes[i] = first != i;
    }
    for (size_t i = 0; i < names->count; i++) {
        unsigned long long id = hash_fnv(names->items[i]);
        Str suffix = clashes[i] ? str_format(writer->arena, "_%016llX", id) : (Str){0};
        buffer_format(&writer->out, "#define ASSET_%.*s%.*s 0x%016llxULL\n", STR_ARG(constants[i]), STR_ARG(suffix),
                      id);
    }
}

static void write_includes(HeaderWriter *writer, const TypeList *types, Str prefix) {
    StrVec seen = {0};
    buffer_add_text(&writer->out, "#ifndef PRECAST_ONE_HEADER\n#include <precast/components.h>\n"
                                  "#include <precast/precast.h>\n#endif\n\n");
    for (size_t i = 0; i < types->count; i++) {
        const Type *type = types->items[i];
        if (type->origin == ORIGIN_BUILTIN || !type->header.size || str_index(&seen, type->header) != NOT_FOUND)
            continue;
        VEC_PUSH(writer->arena, &seen, type->header);
        buffer_format(&writer->out, "#include \"%.*s\"\n", STR_ARG(path_join(writer->arena, prefix, type->header)));
    }
}

Str types_c_header(Arena *arena, const TypeSet *set, const StrVec *asset_names, Str include_prefix) {
    HeaderWriter writer = {.arena = arena, .out = {.arena = arena}};
    TypeList types = types_with_parts(arena, set->table.items, set->table.count);
    buffer_add_text(&writer.out, "// Written by precast types --header. Do not edit.\n"
                                 "#ifndef PRECAST_GAME_TYPES_H\n#define PRECAST_GAME_TYPES_H\n\n");
    write_includes(&writer, &types, include_prefix);
    buffer_format(&writer.out, "%s\n", PREAMBLE);
    for (size_t i = 0; i < set->table.count; i++)
        if (!set->table.items[i]->c_name.size)
            define_type(&writer, set->table.items[i]);
    for (size_t i = 0; i < types.count; i++)
        pin_type(&writer, types.items[i]);
    write_table(&writer, set);
    types_write_registration(&writer.out, set);
    write_assets(&writer, asset_names);
    buffer_add_text(&writer.out, POSTAMBLE);
    return buffer_text(&writer.out);
}
