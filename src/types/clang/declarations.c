// Finds the marked structs among a unit's declarations, and reads each.
#include "types/clang/unit.h"

static bool is_builtin_header(const Unit *unit, Str file) {
    return str_ends_with(file, "precast/components.h") && str_index(&unit->request->headers, file) == NOT_FOUND;
}

static void mark_if_annotated(Unit *unit, CXCursor cursor) {
    Annotations annotations = unit_annotations(unit, cursor, false);
    AnnotationKind kind = annotations.has[AT_BUILTIN] ? AT_BUILTIN
                          : annotations.has[AT_ASSET] ? AT_ASSET
                                                      : AT_COMPONENT;
    CXType type = unit->clang->getCanonicalType(unit->clang->getCursorType(cursor));
    bool is_typedef = cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
    Marked marked = {cursor, annotations, annotations.values[kind], unit_type_text(unit, type), is_typedef};
    // In "typedef struct Tag {...} Name;" both see the comment, and the later one has the name to use.
    const Marked *last = unit->marked.count ? VEC_LAST(&unit->marked) : NULL;
    bool repeats = last && last->annotations.offset == annotations.offset && str_equal(last->key, marked.key);
    if (!repeats)
        unit_annotations(unit, cursor, true);
    if (!annotations.has[kind] && type.kind == CXType_Record &&
        unit->clang->getTypeDeclaration(type).kind != CXCursor_UnionDecl &&
        str_index(&unit->request->row_types, unit_cursor_name(unit, cursor)) != NOT_FOUND)
        VEC_PUSH(unit->arena, &unit->rows, marked);
    if (!annotations.has[kind] || is_builtin_header(unit, unit_name_place(unit, cursor).file))
        return;
    if (type.kind != CXType_Record || unit->clang->getTypeDeclaration(type).kind == CXCursor_UnionDecl) {
        diag_report(unit->diags, DIAG_BAD_ANNOTATION, unit_name_place(unit, cursor),
                    "only a struct or class can be a component or an asset; for a template, mark a typedef of it");
        return;
    }
    marked.name = marked.name.size ? marked.name : unit_cursor_name(unit, cursor);
    marked.is_alias &= !repeats;
    unit->marked.count -= repeats;
    VEC_PUSH(unit->arena, &unit->marked, marked);
}

// The last declaration of a name counts, as that is the typedef if there is one.
static void mark_row_types(Unit *unit) {
    for (size_t i = unit->rows.count; i-- > 0;) {
        Marked row = unit->rows.items[i];
        bool is_marked = is_builtin_header(unit, unit_name_place(unit, row.cursor).file);
        row.name = unit_cursor_name(unit, row.cursor);
        row.annotations.has[AT_ASSET] = true;
        row.is_alias = false;
        for (size_t k = 0; k < unit->marked.count; k++) {
            is_marked |= str_equal(unit->marked.items[k].name, row.name);
            row.is_alias |= str_equal(unit->marked.items[k].key, row.key);
        }
        if (!is_marked)
            VEC_PUSH(unit->arena, &unit->marked, row);
    }
}

static void read_probe(Unit *unit, CXCursor enumerator) {
    VEC_PUSH(unit->arena, &unit->probe_results, unit->clang->getEnumConstantDeclValue(enumerator));
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, CXCursor parent, CXClientData user) {
    Unit *unit = user;
    if (cursor.kind == CXCursor_MacroDefinition || cursor.kind == CXCursor_MacroExpansion ||
        unit->clang->Location_isInSystemHeader(unit->clang->getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    switch (cursor.kind) {
    case CXCursor_InclusionDirective:
        unit_note_places_searched(unit, unit_name_place(unit, cursor).file,
                                  clang_text(unit->clang, unit->clang->getCursorSpelling(cursor)));
        return CXChildVisit_Continue;
    case CXCursor_EnumDecl:
        VEC_PUSH(unit->arena, &unit->enums, cursor);
        return str_is(unit_cursor_name(unit, cursor), "precast_probes") ? CXChildVisit_Recurse : CXChildVisit_Continue;
    case CXCursor_EnumConstantDecl: read_probe(unit, cursor); return CXChildVisit_Continue;
    case CXCursor_StructDecl:
    case CXCursor_ClassDecl: mark_if_annotated(unit, cursor); return CXChildVisit_Recurse;
    case CXCursor_UnionDecl:
    case CXCursor_ClassTemplate:
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl: mark_if_annotated(unit, cursor); return CXChildVisit_Continue;
    case CXCursor_Namespace:
    case CXCursor_LinkageSpec:
    case CXCursor_UnexposedDecl: return CXChildVisit_Recurse;
    default: (void)parent; return CXChildVisit_Continue;
    }
}

void unit_read_declarations(Unit *unit) {
    const Clang *clang = unit->clang;
    if (unit->diags->error_count > 0)
        return;
    unit_note_inclusions(unit);
    clang->visitChildren(clang->getTranslationUnitCursor(unit->parsed), visit_declaration, unit);
    mark_row_types(unit);
    for (size_t i = 0; i < unit->marked.count; i++)
        str_map_add(unit->arena, &unit->names_taken, unit->marked.items[i].name, 0);
    for (size_t i = 0; i < unit->marked.count; i++) {
        const Marked *marked = &unit->marked.items[i];
        CXType type = clang->getCanonicalType(clang->getCursorType(marked->cursor));
        // A struct that other components contain is read when it is first met, and only then.
        if (!marked->is_alias)
            unit_spell(unit, type, (TypeUse){.fallback_name = marked->name});
        if (marked->is_alias || str_map_get(&unit->known, marked->key) == NO_INDEX)
            unit_read_record(unit, type, marked->name, marked);
    }
}
