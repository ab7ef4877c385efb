// Structs and classes, with the fields of their base classes and unnamed members brought up into them.
#include "types/clang/unit.h"
#include "types/leaves.h"

typedef struct Member {
    CXCursor cursor;
    Str name;
    long long offset; // Negative until the second parse, for an inherited one.
    bool is_private;
    Annotations annotations;
    TypeUse use;
    Spelled type;
} Member;

typedef struct RecordReader {
    Unit *unit;
    CXType type;
    Str name;
    bool stands_in;
    VEC(Member) members;
    Str problem; // Of the whole struct.
} RecordReader;

typedef struct Origin {
    long long offset;
    bool is_inherited;
    bool is_private;
} Origin;

static bool is_hidden(const Unit *unit, CXCursor cursor) {
    enum CX_CXXAccessSpecifier access = unit->clang->getCXXAccessSpecifier(cursor);
    return access == CX_CXXPrivate || access == CX_CXXProtected;
}

// The value of a constant expression, or -1 until the second parse.
static long long ask_compiler(Unit *unit, Str probe) {
    size_t index = str_index(&unit->probes, probe);
    if (index == NOT_FOUND)
        VEC_PUSH(unit->arena, &unit->probes, probe);
    return index < unit->probe_results.count ? unit->probe_results.items[index] : -1;
}

static long long probe_offset(RecordReader *reader, Str member) {
    Unit *unit = reader->unit;
    return ask_compiler(unit, str_format(unit->arena, "__builtin_offsetof(%.*s, %.*s)",
                                         STR_ARG(unit_type_text(unit, reader->type)), STR_ARG(member)));
}

static void add_members(RecordReader *reader, CXType record, Origin origin);

static void add_bases(RecordReader *reader, CXType record, Origin origin) {
    const Clang *clang = reader->unit->clang;
    CXCursor declaration = clang->getTypeDeclaration(record);
    Cursors children = clang_children(clang, declaration);
    // A template's instance shows no children, but its template does.
    if (children.count == 0 && clang->getSpecializedCursorTemplate(declaration).kind == CXCursor_ClassTemplate)
        children = clang_children(clang, clang->getSpecializedCursorTemplate(declaration));
    for (size_t i = 0; i < children.count; i++) {
        CXCursor child = children.items[i];
        bool is_base = child.kind == CXCursor_CXXBaseSpecifier;
        CXType base = clang->getCanonicalType(clang->getCursorType(child));
        if (is_base ? clang->isVirtualBase(child) : clang->CXXMethod_isVirtual(child))
            reader->problem = STR("has virtual functions or bases, so it cannot be copied as bytes");
        else if (is_base && (base.kind != CXType_Record || unit_std_name(reader->unit, base).size))
            reader->problem = STR("has a base class whose fields cannot be read");
        else if (is_base)
            add_members(reader, base, (Origin){0, true, origin.is_private || is_hidden(reader->unit, child)});
    }
}

static Spelled spell_member(RecordReader *reader, Member *member) {
    Unit *unit = reader->unit;
    const Annotations *annotations = &member->annotations;
    if (unit->clang->Cursor_isBitField(member->cursor))
        return (Spelled){.problem = STR("a bit-field has no address to copy to")};
    member->use = (TypeUse){str_format(unit->arena, "%.*s.%.*s", STR_ARG(reader->name), STR_ARG(member->name)),
                            reader->stands_in || annotations->has[AT_SPACE], annotations->has[AT_FLAGS],
                            annotations->values[AT_FLAGS]};
    return unit_spell(unit, unit->clang->getCursorType(member->cursor), member->use);
}

static void add_members(RecordReader *reader, CXType record, Origin origin) {
    Unit *unit = reader->unit;
    const Clang *clang = unit->clang;
    Cursors fields = clang_fields(clang, record);
    add_bases(reader, record, origin);
    for (size_t i = 0; i < fields.count; i++) {
        CXCursor field = fields.items[i];
        Member member = {
            field, unit_cursor_name(unit, field), origin.offset + clang->Cursor_getOffsetOfField(field) / 8,
            origin.is_private || is_hidden(unit, field), .annotations = unit_annotations(unit, field, true)};
        CXType type = clang->getCanonicalType(clang->getCursorType(field));
        if (member.annotations.has[AT_SKIP] || (!member.name.size && type.kind != CXType_Record))
            continue;
        if (!member.name.size && clang->getTypeDeclaration(type).kind != CXCursor_UnionDecl) {
            add_members(reader, type, (Origin){member.offset, origin.is_inherited, member.is_private});
            continue;
        }
        member.offset = origin.is_inherited && member.name.size ? probe_offset(reader, member.name) : member.offset;
        member.type = spell_member(reader, &member);
        VEC_PUSH(unit->arena, &reader->members, member);
    }
}

// JSON goes in as it is. Anything else goes in as a string, which the loader reads leniently.
static void write_loose_value(Unit *unit, JsonWriter *writer, Str text) {
    Str attempts[] = {text, str_replace(unit->arena, str_replace(unit->arena, text, '{', '['), '}', ']')};
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        Json value = json_parse(unit->arena, text, attempts[i], (JsonOptions){0}, NULL);
        if (json_exists(value)) {
            json_write_copy(writer, value);
            return;
        }
    }
    json_write_string(writer, text);
}

static void write_limit(Unit *unit, JsonWriter *writer, const Member *member, AnnotationKind kind, const char *key) {
    Str text = member->annotations.values[kind];
    Number number;
    if (!member->annotations.has[kind])
        return;
    if (!value_parse_c_number(text, &number))
        diag_report(unit->diags, DIAG_BAD_ANNOTATION, unit_name_place(unit, member->cursor),
                    "@%s needs a number, not %.*s", key, STR_ARG(text));
    else if (number.is_integer)
        json_write_raw(json_member(writer, key), str_format(unit->arena, "%s%llu", number.negative ? "-" : "",
                                                            (unsigned long long)number.magnitude));
    else
        json_write_double(json_member(writer, key), number.real);
}

static void write_member(RecordReader *reader, JsonWriter *writer, const Member *member, bool with_offset) {
    static const char *const words[AT_COUNT] = {
        [AT_KIND] = "kind", [AT_KEY] = "key", [AT_MAP] = "map", [AT_SPACE] = "space"};
    Unit *unit = reader->unit;
    const Annotations *annotations = &member->annotations;
    json_begin_object(writer);
    json_write_string(json_member(writer, "name"), member->name);
    json_write_string(json_member(writer, "type"), member->type.spelling);
    if (with_offset)
        json_write_int(json_member(writer, "offset"), member->offset);
    if (annotations->has[AT_DEFAULT])
        write_loose_value(unit, json_member(writer, "default"), annotations->values[AT_DEFAULT]);
    else if (unit->is_cxx && !unit_write_initializer(unit, writer, member->cursor, member->use))
        diag_report(
            unit->diags, DIAG_BAD_ANNOTATION, unit_name_place(unit, member->cursor),
            "the initialiser of %.*s.%.*s is no constant that can be worked out; add \"@default VALUE\" beside it",
            STR_ARG(reader->name), STR_ARG(member->name));
    write_limit(unit, writer, member, AT_MIN, "min");
    write_limit(unit, writer, member, AT_MAX, "max");
    for (size_t kind = 0; kind < AT_COUNT; kind++)
        if (words[kind] && annotations->has[kind])
            json_write_string(json_member(writer, words[kind]), annotations->values[kind]);
    json_write_bool(json_member(writer, "lazy"), annotations->has[AT_LAZY]);
    json_write_bool(json_member(writer, "private"), member->is_private);
    unit_write_notes(writer, annotations);
    unit_write_place(unit, writer, member->cursor);
    json_end_object(writer);
}

static void write_record(RecordReader *reader, const Marked *marked, bool converted) {
    Unit *unit = reader->unit;
    CXCursor declaration = marked ? marked->cursor : unit->clang->getTypeDeclaration(reader->type);
    CXType c_type = marked ? unit->clang->getCursorType(marked->cursor) : reader->type;
    Annotations annotations = marked ? marked->annotations : unit_annotations(unit, declaration, false);
    JsonWriter writer = unit_begin_entry(unit, reader->name,
                                         !marked                     ? "struct"
                                         : annotations.has[AT_ASSET] ? "asset"
                                                                     : "component",
                                         declaration, c_type);
    json_write_bool(json_member(&writer, "converted"), converted);
    json_write_bool(json_member(&writer, "replaces_builtin"), reader->stands_in);
    unit_write_notes(&writer, &annotations);
    if (!converted) {
        json_write_int(json_member(&writer, "size"), unit->clang->Type_getSizeOf(reader->type));
        json_write_int(json_member(&writer, "align"), unit->clang->Type_getAlignOf(reader->type));
    }
    json_begin_array(json_member(&writer, "fields"));
    for (size_t i = 0; i < reader->members.count; i++)
        write_member(reader, &writer, &reader->members.items[i], !converted);
    json_end_array(&writer);
    unit_end_entry(unit, &writer);
}

static void report_member(const RecordReader *reader, const Member *member) {
    Diags *diags = reader->unit->diags;
    diag_report(diags, DIAG_BAD_MEMBER, unit_name_place(reader->unit, member->cursor),
                "%.*s.%.*s cannot be cooked: %.*s", STR_ARG(reader->name), STR_ARG(member->name),
                STR_ARG(member->type.problem));
    diag_note(diags, "fix: mark it @skip, or cook a plain definition and make this from it in a spawner");
}

Spelled unit_read_record(Unit *unit, CXType type, Str name, const Marked *marked) {
    RecordReader reader = {unit, type, name, .stands_in = marked && marked->annotations.has[AT_BUILTIN]};
    // A template that nothing has used has no layout until something asks for its size.
    if (unit->clang->Type_getSizeOf(type) < 0 &&
        unit->clang->Type_getTemplateArgumentAsType(type, 0).kind != CXType_Invalid &&
        ask_compiler(unit, str_format(unit->arena, "sizeof(%.*s)", STR_ARG(unit_type_text(unit, type)))) < 0)
        return (Spelled){.spelling = name};
    if (unit->clang->Type_getSizeOf(type) < 0)
        reader.problem = STR("is declared but not defined");
    else
        add_members(&reader, type, (Origin){0});
    Spelled result = {.spelling = name};
    if (reader.problem.size)
        result = (Spelled){.problem = str_format(unit->arena, "%.*s %.*s", STR_ARG(name), STR_ARG(reader.problem))};
    if (reader.problem.size && marked) {
        diag_report(unit->diags, DIAG_BAD_MEMBER, unit_name_place(unit, marked->cursor), "%.*s",
                    STR_ARG(result.problem));
        diag_note(unit->diags, "fix: cook a plain definition, and make this from it in a spawner");
    }
    for (size_t i = 0; i < reader.members.count; i++) {
        const Member *member = &reader.members.items[i];
        result.converted |= member->type.converted;
        if (member->type.spelling.size)
            continue;
        // The error goes to the component's own member, where the user can act on it.
        if (marked)
            report_member(&reader, member);
        result.spelling = (Str){0};
        result.problem = str_format(unit->arena, "in %.*s.%.*s, %.*s", STR_ARG(name), STR_ARG(member->name),
                                    STR_ARG(member->type.problem));
    }
    if (result.spelling.size)
        write_record(&reader, marked, result.converted);
    return result;
}
