// From a C or C++ type to its spelling in a types file. Enums, vectors and structs get an entry when first met.
#include "types/clang/unit.h"

static Spelled spelled(Str spelling) {
    return (Spelled){.spelling = spelling};
}

static Spelled refused(const Unit *unit, CXType type, const char *why) {
    return (Spelled){.problem = str_format(unit->arena, "%.*s %s", STR_ARG(unit_type_text(unit, type)), why)};
}

// Past one typedef, or the "struct" or namespace before a name. Invalid at the end.
static CXType desugar(const Unit *unit, CXType type) {
    if (type.kind == CXType_Typedef)
        return unit->clang->getTypedefDeclUnderlyingType(unit->clang->getTypeDeclaration(type));
    if (type.kind == CXType_Elaborated)
        return unit->clang->Type_getNamedType(type);
    return (CXType){.kind = CXType_Invalid};
}

// Whether the type goes by this name at any step through its typedefs, with or without its namespaces.
static bool is_called(const Unit *unit, CXType type, Str name) {
    for (bool last = false; !last; type = desugar(unit, type)) {
        last = desugar(unit, type).kind == CXType_Invalid;
        Str text = unit_type_text(unit, type);
        Str before = str_prefix(text, text.size - MIN(name.size, text.size));
        if (str_equal(str_skip(text, before.size), name) &&
            (before.size == 0 || str_ends_with(before, "::") || str_ends_with(before, " ")))
            return true;
    }
    return false;
}

Str unit_std_name(const Unit *unit, CXType type) {
    CXType canonical = unit->clang->getCanonicalType(type);
    if (canonical.kind != CXType_Record || !str_starts_with(unit_type_text(unit, canonical), "std::"))
        return (Str){0};
    return unit_cursor_name(unit, unit->clang->getTypeDeclaration(canonical));
}

// The offsets of as many members as there are, in bytes.
static size_t find_members(const Unit *unit, CXType record, const StrVec *names, long long offsets[4]) {
    size_t count = 0;
    for (; count < (names->count ? MIN(names->count, 4) : 4); count++) {
        Str name = names->count ? names->items[count] : (Str){&"xyzw"[count], 1};
        offsets[count] = unit->clang->Type_getOffsetOf(record, str_copy(unit->arena, name).data);
        if (offsets[count] < 0)
            break;
        offsets[count] /= 8;
    }
    return count;
}

const ForeignType *unit_foreign(const Unit *unit, CXType type, bool guess) {
    static const ForeignType vector = {.kind = FOREIGN_VECTOR};
    static const ForeignType quaternion = {.kind = FOREIGN_QUATERNION};
    static const ForeignType entity = {.kind = FOREIGN_ENTITY};
    for (size_t i = 0; i < unit->request->foreign_types.count; i++)
        if (is_called(unit, type, unit->request->foreign_types.items[i].name))
            return &unit->request->foreign_types.items[i];
    CXType canonical = unit->clang->getCanonicalType(type);
    Str text = unit_type_text(unit, canonical);
    if (str_is(text, "entt::entity"))
        return &entity;
    if (canonical.kind != CXType_Record)
        return NULL;
    if (str_starts_with(text, "glm::qua<"))
        return &quaternion;
    long long offsets[4];
    bool has_axes = guess && find_members(unit, canonical, &vector.members, offsets) >= 2;
    return has_axes || str_starts_with(text, "glm::vec<") ? &vector : NULL;
}

static Spelled *remember(Unit *unit, Str key, bool *is_new) {
    uint32_t index = str_map_add(unit->arena, &unit->known, key, (uint32_t)unit->spellings.count);
    *is_new = index == unit->spellings.count;
    if (*is_new)
        VEC_PUSH(unit->arena, &unit->spellings, (Spelled){.problem = STR("a struct cannot contain itself")});
    return &unit->spellings.items[index];
}

static Str key_of(const Unit *unit, const char *use, CXType type) {
    return str_format(unit->arena, "%s%.*s", use, STR_ARG(unit_type_text(unit, unit->clang->getCanonicalType(type))));
}

// Through unions and unnamed structs, as in glm.
static CXType member_type(const Unit *unit, CXType record, Str name) {
    Cursors fields = clang_fields(unit->clang, record);
    for (size_t i = 0; i < fields.count; i++) {
        CXType type = unit->clang->getCursorType(fields.items[i]);
        Str own = unit_cursor_name(unit, fields.items[i]);
        type = own.size ? type : member_type(unit, type, name);
        if (own.size ? str_equal(own, name) : type.kind != CXType_Invalid)
            return type;
    }
    return (CXType){.kind = CXType_Invalid};
}

static Spelled read_vector(Unit *unit, CXType type, const ForeignType *foreign, Str fallback_name) {
    const Clang *clang = unit->clang;
    CXType record = clang->getCanonicalType(type);
    long long offsets[4];
    size_t count = find_members(unit, record, &foreign->members, offsets);
    if (count < 2 || count < foreign->members.count)
        return refused(unit, type, "lacks the members x, y, z and w; list its own under \"members\" in the settings");
    Spelled number = unit_spell(
        unit, member_type(unit, record, foreign->members.count ? foreign->members.items[0] : STR("x")), (TypeUse){0});
    if (!number.spelling.size)
        return number;
    Str name = unit_unique_name(unit, type, fallback_name);
    JsonWriter writer = unit_begin_entry(unit, name, foreign->kind == FOREIGN_VECTOR ? "vector" : "quaternion",
                                         clang->getTypeDeclaration(record), record);
    json_write_string(json_member(&writer, "type"), number.spelling);
    json_write_int(json_member(&writer, "size"), clang->Type_getSizeOf(record));
    json_write_int(json_member(&writer, "align"), clang->Type_getAlignOf(record));
    json_begin_array(json_member(&writer, "offsets"));
    for (size_t i = 0; i < count; i++)
        json_write_int(&writer, offsets[i]);
    json_end_array(&writer);
    unit_end_entry(unit, &writer);
    return spelled(name);
}

static Spelled spell_foreign(Unit *unit, CXType type, const ForeignType *foreign, TypeUse use) {
    // EnTT's null is not zero, so its entities are converted whatever their width.
    bool is_wide = unit->clang->Type_getSizeOf(type) == 8 && !is_called(unit, type, STR("entt::entity"));
    if (foreign->kind == FOREIGN_ENTITY || foreign->kind == FOREIGN_ASSET)
        return (Spelled){foreign->kind == FOREIGN_ENTITY ? STR("entity") : STR("asset"), !is_wide, {0}};
    if (unit->clang->getCanonicalType(type).kind != CXType_Record) {
        Spelled array = unit_spell(unit, unit->clang->getCanonicalType(type), (TypeUse){0});
        if (foreign->kind == FOREIGN_QUATERNION &&
            (str_is(array.spelling, "float[4]") || str_is(array.spelling, "double[4]")))
            array.spelling = array.spelling.data[0] == 'f' ? STR("quat") : STR("dquat");
        return array;
    }
    bool is_new;
    Str key = key_of(unit, foreign->kind == FOREIGN_VECTOR ? "vector " : "quaternion ", type);
    Spelled result = *remember(unit, key, &is_new);
    if (is_new)
        result = read_vector(unit, type, foreign, use.fallback_name);
    return *remember(unit, key, &is_new) = result;
}

static void write_enumerators(Unit *unit, JsonWriter *writer, CXCursor declaration, bool is_signed) {
    Cursors names = clang_children(unit->clang, declaration);
    json_begin_array(json_member(writer, "values"));
    for (size_t i = 0; i < names.count; i++) {
        if (names.items[i].kind != CXCursor_EnumConstantDecl)
            continue;
        Annotations annotations = unit_annotations(unit, names.items[i], true);
        if (annotations.has[AT_SKIP])
            continue;
        json_begin_object(writer);
        json_write_string(json_member(writer, "name"), unit_cursor_name(unit, names.items[i]));
        if (is_signed)
            json_write_int(json_member(writer, "value"), unit->clang->getEnumConstantDeclValue(names.items[i]));
        else
            json_write_uint(json_member(writer, "value"),
                            unit->clang->getEnumConstantDeclUnsignedValue(names.items[i]));
        unit_write_notes(writer, &annotations);
        json_end_object(writer);
    }
    json_end_array(writer);
}

// What code writes before an enumerator's name.
static Str scope_of(const Unit *unit, CXCursor declaration) {
    Str scope = {0};
    CXCursor cursor =
        unit->clang->EnumDecl_isScoped(declaration) ? declaration : unit->clang->getCursorSemanticParent(declaration);
    for (; unit->is_cxx && cursor.kind != CXCursor_TranslationUnit && cursor.kind < CXCursor_FirstRef;
         cursor = unit->clang->getCursorSemanticParent(cursor)) {
        Str name = unit_cursor_name(unit, cursor);
        scope = name.size ? str_format(unit->arena, "%.*s::%.*s", STR_ARG(name), STR_ARG(scope)) : scope;
    }
    return scope;
}

// `storage` is the integer that holds it.
static Spelled spell_enum(Unit *unit, CXType type, CXType storage, TypeUse use) {
    CXCursor declaration = unit->clang->getTypeDeclaration(type);
    Annotations annotations = unit_annotations(unit, declaration, false);
    bool is_flags = use.wants_flags || annotations.has[AT_FLAGS];
    Spelled integer = unit_spell(unit, storage, (TypeUse){0});
    bool is_new;
    Spelled *known = remember(
        unit, key_of(unit, str_format(unit->arena, "%d %.*s ", is_flags, STR_ARG(integer.spelling)).data, type),
        &is_new);
    if (!is_new || !integer.spelling.size)
        return is_new ? (*known = integer) : *known;
    *known = spelled(unit_unique_name(unit, type, use.fallback_name));
    JsonWriter writer = unit_begin_entry(unit, known->spelling, is_flags ? "flags" : "enum", declaration, type);
    json_write_string(json_member(&writer, "c_scope"), scope_of(unit, declaration));
    json_write_string(json_member(&writer, "type"), integer.spelling);
    json_write_string(json_member(&writer, "doc"), annotations.doc);
    write_enumerators(unit, &writer, declaration, integer.spelling.data[0] == 'i');
    unit_end_entry(unit, &writer);
    return *known;
}

static Spelled spell_integer(Unit *unit, CXType type, bool is_signed, TypeUse use) {
    if (!use.wants_flags)
        return spelled(
            str_format(unit->arena, "%sint%lld", is_signed ? "" : "u", 8 * unit->clang->Type_getSizeOf(type)));
    for (size_t i = 0; i < unit->enums.count && use.flags_enum.size; i++) {
        CXType candidate = unit->clang->getCursorType(unit->enums.items[i]);
        if (is_called(unit, candidate, use.flags_enum))
            return spell_enum(unit, unit->clang->getCanonicalType(candidate), type, use);
    }
    return refused(unit, type, "holds flags only if \"@flags Name\" names their enum");
}

static Spelled wrap(Unit *unit, Spelled item, long long count) {
    if (!item.spelling.size)
        return item;
    size_t stem = item.spelling.size;
    while (count >= 0 && stem > 0 && item.spelling.data[stem - 1] == ']')
        stem = str_find_last(str_prefix(item.spelling, stem), '[');
    item.spelling = count < 0 ? str_format(unit->arena, "list<%.*s>", STR_ARG(item.spelling))
                              : str_format(unit->arena, "%.*s[%lld]%.*s", STR_ARG(str_prefix(item.spelling, stem)),
                                           count, STR_ARG(str_skip(item.spelling, stem)));
    return item;
}

static CXType last_sugar(const Unit *unit, CXType type) {
    while (desugar(unit, type).kind != CXType_Invalid)
        type = desugar(unit, type);
    return type;
}

static Spelled spell_array(Unit *unit, CXType item, long long count, TypeUse use) {
    enum CXTypeKind kind = unit->clang->getCanonicalType(item).kind;
    return wrap(unit,
                kind == CXType_Char_S || kind == CXType_Char_U ? spelled(STR("char")) : unit_spell(unit, item, use),
                count);
}

static Spelled spell_standard(Unit *unit, CXType type, Str name, TypeUse use) {
    const Clang *clang = unit->clang;
    CXType item = clang->Type_getTemplateArgumentAsType(last_sugar(unit, type), 0);
    if (str_is(name, "array") && clang->Type_getSizeOf(item) > 0)
        return spell_array(unit, item, clang->Type_getSizeOf(type) / clang->Type_getSizeOf(item), use);
    if (!str_is(name, "vector") && !(str_is(name, "basic_string") && clang->Type_getSizeOf(item) == 1))
        return refused(unit, type, "cannot be copied as bytes");
    Spelled plain = str_is(name, "vector") ? wrap(unit, unit_spell(unit, item, use), -1) : spelled(STR("string"));
    plain.converted = true;
    return plain;
}

static Spelled spell_record(Unit *unit, CXType type, TypeUse use) {
    const Clang *clang = unit->clang;
    CXType record = clang->getCanonicalType(type);
    Cursors fields = clang_fields(clang, record);
    if (unit_std_name(unit, type).size)
        return spell_standard(unit, type, unit_std_name(unit, type), use);
    if (fields.count == 2 && str_is(unit_cursor_name(unit, fields.items[0]), "items") &&
        str_is(unit_cursor_name(unit, fields.items[1]), "count") && clang->Type_getSizeOf(record) == 16 &&
        clang->getCursorType(fields.items[0]).kind == CXType_Pointer) {
        Spelled item = unit_spell(unit, clang->getPointeeType(clang->getCursorType(fields.items[0])), use);
        return item.converted ? refused(unit, type, "needs items that can be copied as bytes") : wrap(unit, item, -1);
    }
    if (clang->getTypeDeclaration(record).kind == CXCursor_UnionDecl)
        return refused(unit, type, "is a union, and a file cannot say which member it sets");
    bool is_new;
    Str key = key_of(unit, "", type);
    Spelled result = *remember(unit, key, &is_new);
    const Marked *marked = NULL;
    for (size_t i = 0; is_new && i < unit->marked.count && !marked; i++)
        marked = !unit->marked.items[i].is_alias && str_equal(unit->marked.items[i].key, key) ? &unit->marked.items[i]
                                                                                              : NULL;
    if (is_new)
        result = unit_read_record(unit, record,
                                  marked ? marked->name : unit_unique_name(unit, record, use.fallback_name), marked);
    return *remember(unit, key, &is_new) = result;
}

static Spelled spell_by_kind(Unit *unit, CXType type, TypeUse use) {
    const Clang *clang = unit->clang;
    CXType canonical = clang->getCanonicalType(type);
    CXType sugared = last_sugar(unit, type).kind == canonical.kind ? last_sugar(unit, type) : canonical;
    if (canonical.kind >= CXType_Char_U && canonical.kind <= CXType_ULongLong)
        return spell_integer(unit, canonical, false, use);
    if (canonical.kind >= CXType_Char_S && canonical.kind <= CXType_LongLong)
        return spell_integer(unit, canonical, true, use);
    switch (canonical.kind) {
    case CXType_Bool: return spelled(STR("bool"));
    case CXType_Float: return spelled(STR("float"));
    case CXType_Double: return spelled(STR("double"));
    case CXType_Enum:
        return spell_enum(unit, canonical, clang->getEnumDeclIntegerType(clang->getTypeDeclaration(canonical)), use);
    case CXType_ConstantArray:
    case CXType_Vector: return spell_array(unit, clang->getElementType(sugared), clang->getNumElements(canonical), use);
    case CXType_Record: return spell_record(unit, type, use);
    case CXType_Pointer:
        return refused(unit, type,
                       "is a pointer, and cannot be copied as bytes; pc_string and PC_LIST hold text and lists");
    default: return refused(unit, type, "cannot be copied as bytes");
    }
}

Spelled unit_spell(Unit *unit, CXType type, TypeUse use) {
    enum { MAX_DEPTH = 64 };
    static const char *const own[][2] = {
        {"pc_entity", "entity"}, {"pc_asset", "asset"}, {"pc_string", "string"}, {"pc_value", "any"}};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (is_called(unit, type, str_from(own[i][0])))
            return spelled(str_from(own[i][1]));
    if (unit->depth > MAX_DEPTH)
        return refused(unit, type, "is nested too deeply");
    const ForeignType *foreign = unit_foreign(unit, type, use.wants_vector);
    unit->depth++;
    Spelled result = foreign ? spell_foreign(unit, type, foreign, use) : spell_by_kind(unit, type, use);
    unit->depth--;
    return result;
}
