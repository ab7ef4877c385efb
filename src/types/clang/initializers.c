// C++ member initialisers. libclang evaluates single numbers only, so braces and constructors are taken apart here.
#include "types/clang/unit.h"

#include <math.h>

typedef struct Initializer {
    Unit *unit;
    JsonWriter *writer;
    TypeUse use;
} Initializer;

static const CXCursor NO_CURSOR = {.kind = CXCursor_InvalidFile};

static CXCursor last_expression(const Clang *clang, CXCursor parent) {
    Cursors children = clang_children(clang, parent);
    return children.count && clang->isExpression(VEC_LAST(&children)->kind) ? *VEC_LAST(&children) : NO_CURSOR;
}

static bool is_constructor_call(const Clang *clang, CXCursor expression) {
    return expression.kind == CXCursor_CallExpr && clang->getCursorReferenced(expression).kind == CXCursor_Constructor;
}

// Without the arguments that defaults fill in, which have no place in the source.
static Cursors parts_of(const Unit *unit, CXCursor expression) {
    const Clang *clang = unit->clang;
    if (expression.kind == CXCursor_InitListExpr)
        return clang_children(clang, expression);
    Cursors parts = {0};
    for (int i = 0; i < clang->Cursor_getNumArguments(expression); i++) {
        CXCursor argument = clang->Cursor_getArgument(expression, (unsigned)i);
        if (unit_place(unit, clang->getRangeStart(clang->getCursorExtent(argument))).text.data)
            VEC_PUSH(unit->arena, &parts, argument);
    }
    return parts;
}

static bool same_type(const Unit *unit, CXCursor a, CXCursor b) {
    const Clang *clang = unit->clang;
    return str_equal(unit_type_text(unit, clang->getCanonicalType(clang->getCursorType(a))),
                     unit_type_text(unit, clang->getCanonicalType(clang->getCursorType(b))));
}

// Through casts, copies and named constants.
static CXCursor unwrap(const Unit *unit, CXCursor expression) {
    enum { MAX_STEPS = 64 };
    const Clang *clang = unit->clang;
    for (int step = 0; step < MAX_STEPS; step++) {
        Cursors parts = is_constructor_call(clang, expression) ? parts_of(unit, expression) : (Cursors){0};
        CXCursor inner = NO_CURSOR;
        if (expression.kind == CXCursor_UnexposedExpr || expression.kind == CXCursor_ParenExpr ||
            expression.kind == CXCursor_CXXFunctionalCastExpr)
            inner = last_expression(clang, expression);
        else if (expression.kind == CXCursor_DeclRefExpr)
            inner = last_expression(clang, clang->getCursorDefinition(clang->getCursorReferenced(expression)));
        else if (parts.count == 1 && same_type(unit, parts.items[0], expression))
            inner = parts.items[0];
        if (inner.kind == NO_CURSOR.kind)
            break;
        expression = inner;
    }
    return expression;
}

static bool write_number(const Initializer *init, CXCursor expression, bool single) {
    const Clang *clang = init->unit->clang;
    CXEvalResult result = clang->Cursor_Evaluate(expression);
    CXEvalResultKind kind = result ? clang->EvalResult_getKind(result) : CXEval_UnExposed;
    bool sound = kind == CXEval_Int || (kind == CXEval_Float && isfinite(clang->EvalResult_getAsDouble(result)));
    if (kind == CXEval_Int && clang->EvalResult_isUnsignedInt(result))
        json_write_uint(init->writer, clang->EvalResult_getAsUnsigned(result));
    else if (kind == CXEval_Int)
        json_write_int(init->writer, clang->EvalResult_getAsLongLong(result));
    else if (sound && single)
        json_write_float(init->writer, (float)clang->EvalResult_getAsDouble(result));
    else if (sound)
        json_write_double(init->writer, clang->EvalResult_getAsDouble(result));
    if (result)
        clang->EvalResult_dispose(result);
    return sound;
}

// Clang spells a literal with C's escapes, and any byte outside ASCII in octal.
static void write_literal(const Initializer *init, CXCursor literal) {
    Str text = clang_text(init->unit->clang, init->unit->clang->getCursorSpelling(literal));
    Buffer bytes = {.arena = init->unit->arena};
    for (size_t i = str_find(text, '"') + 1; i + 1 < text.size; i++) {
        char c = text.data[i];
        size_t letter = c == '\\' ? str_find(STR("abfnrtv"), text.data[++i]) : NOT_FOUND;
        if (c == '\\' && char_is_digit(text.data[i]) && i + 2 < text.size) {
            c = (char)((text.data[i] - '0') * 64 + (text.data[i + 1] - '0') * 8 + (text.data[i + 2] - '0'));
            i += 2;
        } else {
            c = *(letter == NOT_FOUND ? &text.data[i] : &"\a\b\f\n\r\t\v"[letter]);
        }
        buffer_add_char(&bytes, c);
    }
    json_write_string(init->writer, buffer_text(&bytes));
}

static bool write_value(const Initializer *init, CXCursor expression, CXType type);

// A count below zero takes as many as there are. Otherwise the rest are zero, as in C.
static bool write_items(const Initializer *init, Cursors parts, CXType item, long long count) {
    bool sound = true;
    json_begin_array(init->writer);
    for (size_t i = 0; i < (count < 0 ? parts.count : (size_t)count) && sound; i++)
        sound = write_value(init, i < parts.count ? parts.items[i] : NO_CURSOR, item);
    json_end_array(init->writer);
    return sound;
}

static bool write_fields(const Initializer *init, Cursors parts, CXType record) {
    const Unit *unit = init->unit;
    Cursors fields = clang_fields(unit->clang, record);
    bool sound = parts.count <= fields.count;
    json_begin_object(init->writer);
    for (size_t i = 0; i < parts.count && sound; i++) {
        Cursors inner = clang_children(unit->clang, parts.items[i]);
        bool designated = inner.count == 2 && inner.items[0].kind == CXCursor_MemberRef;
        CXCursor field = designated ? unit->clang->getCursorReferenced(inner.items[0]) : fields.items[i];
        if (!unit_annotations(unit, field, false).has[AT_SKIP]) {
            json_write_key(init->writer, unit_cursor_name(unit, field));
            sound = write_value(init, designated ? inner.items[1] : parts.items[i], unit->clang->getCursorType(field));
        }
    }
    json_end_object(init->writer);
    return sound;
}

// Arguments go by their parameters' names, since some quaternions take w first. A lone parameter fills the vector.
static bool write_vector(const Initializer *init, CXCursor call, Cursors parts, CXType record) {
    const Unit *unit = init->unit;
    CXCursor constructor = unit->clang->getCursorReferenced(call);
    CXCursor ordered[4] = {NO_CURSOR, NO_CURSOR, NO_CURSOR, NO_CURSOR};
    size_t count = 0;
    while (count < 4 && unit->clang->Type_getOffsetOf(record, (char[]){"xyzw"[count], 0}) >= 0)
        count++;
    count = count ? count : parts.count;
    for (int i = (int)parts.count; i < unit->clang->Cursor_getNumArguments(constructor); i++) {
        CXCursor fallback = last_expression(unit->clang, unit->clang->Cursor_getArgument(constructor, (unsigned)i));
        VEC_PUSH(unit->arena, &parts, fallback);
    }
    for (size_t i = 0; i < count && count <= 4 && (parts.count == 1 || parts.count == count); i++) {
        Str name = unit_cursor_name(unit, unit->clang->Cursor_getArgument(constructor, (unsigned)i));
        size_t axis = name.size && name.size <= 2 && parts.count > 1
                          ? str_find(STR("xyzw"), char_lower(name.data[name.size - 1]))
                          : NOT_FOUND;
        ordered[axis < count ? axis : i] = parts.items[parts.count == 1 ? 0 : i];
    }
    bool sound = count <= 4;
    json_begin_array(init->writer);
    for (size_t i = 0; i < count && sound; i++)
        sound = ordered[i].kind != NO_CURSOR.kind && write_number(init, ordered[i], false);
    json_end_array(init->writer);
    return sound;
}

static bool write_standard(const Initializer *init, CXCursor value, Cursors parts, CXType type) {
    const Clang *clang = init->unit->clang;
    Str name = unit_std_name(init->unit, type);
    CXType item = clang->Type_getTemplateArgumentAsType(type, 0);
    CXCursor only = parts.count == 1 ? unwrap(init->unit, parts.items[0]) : NO_CURSOR;
    if (str_is(name, "basic_string")) {
        if (parts.count == 0)
            json_write_text(init->writer, "");
        return parts.count == 0 || (only.kind == CXCursor_StringLiteral && write_value(init, only, type));
    }
    bool is_array = str_is(name, "array");
    bool doubled = only.kind == CXCursor_InitListExpr &&
                   (!is_array || clang->Type_getSizeOf(clang->getCursorType(only)) == clang->Type_getSizeOf(type));
    if (!doubled && parts.count > 0 && value.kind != CXCursor_InitListExpr)
        return false;
    return write_items(init, doubled ? parts_of(init->unit, only) : parts, item,
                       is_array ? clang->Type_getSizeOf(type) / clang->Type_getSizeOf(item) : -1);
}

static bool write_compound(const Initializer *init, CXCursor value, CXType type, const ForeignType *foreign) {
    const Clang *clang = init->unit->clang;
    bool is_call = is_constructor_call(clang, value);
    if (!is_call && value.kind != CXCursor_InitListExpr && value.kind != NO_CURSOR.kind)
        return false;
    Cursors parts = value.kind == NO_CURSOR.kind ? (Cursors){0} : parts_of(init->unit, value);
    if (type.kind == CXType_ConstantArray)
        return write_items(init, parts, clang->getElementType(type), clang->getNumElements(type));
    if (unit_std_name(init->unit, type).size)
        return write_standard(init, value, parts, type);
    if (foreign && is_call && parts.count > 0)
        return write_vector(init, value, parts, type);
    return !(is_call && parts.count > 0) && write_fields(init, parts, type);
}

// What {} and nothing at all give.
static bool is_empty(const Initializer *init, CXCursor value) {
    return value.kind == NO_CURSOR.kind ||
           ((value.kind == CXCursor_InitListExpr || is_constructor_call(init->unit->clang, value)) &&
            parts_of(init->unit, value).count == 0);
}

static bool is_zero(const Initializer *init, CXCursor expression) {
    Buffer text = {.arena = init->unit->arena};
    return write_number(&(Initializer){init->unit, &(JsonWriter){.out = &text}, init->use}, expression, false) &&
           str_is(buffer_text(&text), "0");
}

static bool write_value(const Initializer *init, CXCursor expression, CXType sugared) {
    Unit *unit = init->unit;
    CXType type = unit->clang->getCanonicalType(sugared);
    CXCursor value = expression.kind == NO_CURSOR.kind ? expression : unwrap(unit, expression);
    Str spelling = unit_spell(unit, sugared, init->use).spelling;
    if (value.kind == CXCursor_StringLiteral)
        write_literal(init, value);
    else if (str_is(spelling, "asset") && !is_empty(init, value) && !is_zero(init, expression))
        return false;
    else if (str_is(spelling, "entity") || str_is(spelling, "asset"))
        json_write_null(init->writer);
    else if (is_empty(init, value) && (str_is(spelling, "string") || str_starts_with(spelling, "char[")))
        json_write_text(init->writer, "");
    else if (type.kind == CXType_Record || type.kind == CXType_ConstantArray)
        return write_compound(init, value, type, unit_foreign(unit, sugared, true));
    else if (is_empty(init, value))
        json_write_int(init->writer, 0);
    else
        return write_number(init, expression, type.kind == CXType_Float) ||
               write_number(init, value, type.kind == CXType_Float) ||
               (value.kind == CXCursor_InitListExpr && write_value(init, parts_of(unit, value).items[0], sugared));
    return true;
}

// A template's instance has its members, but only the template has their initialisers.
static Cursors members_beside(const Unit *unit, CXCursor field) {
    CXCursor owner = unit->clang->getCursorSemanticParent(field);
    Cursors members = clang_children(unit->clang, owner);
    return members.count ? members : clang_children(unit->clang, unit->clang->getSpecializedCursorTemplate(owner));
}

static CXCursor own_initializer(const Unit *unit, CXCursor field) {
    const Clang *clang = unit->clang;
    CXCursor expression = last_expression(clang, field);
    if (expression.kind == NO_CURSOR.kind)
        return expression;
    // An array's length is an expression too, but only an initialiser ends the declaration. In a macro nothing has a
    // place of its own, and there the type tells them apart.
    size_t start = unit_place(unit, clang->getRangeStart(clang->getCursorExtent(expression))).offset;
    size_t end = unit_place(unit, clang->getRangeEnd(clang->getCursorExtent(expression))).offset;
    size_t name = unit_name_place(unit, field).offset;
    bool ends_it = end > name && end == unit_place(unit, clang->getRangeEnd(clang->getCursorExtent(field))).offset;
    return (start == name ? same_type(unit, expression, field) : ends_it) ? expression : NO_CURSOR;
}

// What the default constructor's list gives the field. `runs_code` says whether its body may set it as well.
static CXCursor constructed_value(const Unit *unit, CXCursor constructor, Str field, bool *runs_code) {
    const Clang *clang = unit->clang;
    Cursors parts = clang_children(clang, clang->getCursorDefinition(constructor));
    *runs_code = !clang->CXXMethod_isDefaulted(constructor) &&
                 (parts.count == 0 || clang_children(clang, *VEC_LAST(&parts)).count > 0);
    for (size_t i = 0; i + 1 < parts.count; i++)
        if (parts.items[i].kind == CXCursor_MemberRef && str_equal(unit_cursor_name(unit, parts.items[i]), field))
            return parts.items[i + 1];
    return NO_CURSOR;
}

static CXCursor initializer_of(Unit *unit, CXCursor field) {
    Str name = unit_cursor_name(unit, field);
    Cursors members = members_beside(unit, field);
    CXCursor own = NO_CURSOR;
    CXCursor constructed = NO_CURSOR;
    bool runs_code = false;
    for (size_t i = 0; i < members.count; i++) {
        CXCursor member = members.items[i];
        if (member.kind == CXCursor_FieldDecl && str_equal(unit_cursor_name(unit, member), name))
            own = own_initializer(unit, member);
        else if (member.kind == CXCursor_Constructor && unit->clang->CXXConstructor_isDefaultConstructor(member))
            constructed = constructed_value(unit, member, name, &runs_code);
    }
    CXCursor found = constructed.kind == NO_CURSOR.kind ? own : constructed;
    if (runs_code && found.kind == NO_CURSOR.kind) {
        diag_report(unit->diags, DIAG_DEFAULT_UNKNOWN, unit_name_place(unit, field),
                    "the constructor may set %.*s, but its code is not run, so the default is zero", STR_ARG(name));
        diag_note(unit->diags, "fix: give the member an initialiser, or add \"@default VALUE\" beside it");
    }
    return found;
}

bool unit_write_initializer(Unit *unit, JsonWriter *writer, CXCursor field, TypeUse use) {
    CXCursor expression = initializer_of(unit, field);
    Initializer init = {unit, &(JsonWriter){.out = &(Buffer){.arena = unit->arena}}, use};
    if (expression.kind == NO_CURSOR.kind || is_empty(&init, unwrap(unit, expression)))
        return true;
    if (!write_value(&init, expression, unit->clang->getCursorType(field)))
        return false;
    json_write_raw(json_member(writer, "default"), buffer_text(init.writer->out));
    return true;
}
