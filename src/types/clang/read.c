// Parses the headers as one translation unit, tells the build what was read, and finds the marked structs.
#include "base/path.h"
#include "base/text.h"
#include "os/files.h"
#include "os/program.h"
#include "types/clang/unit.h"

typedef VEC(const char *) Arguments;

typedef struct Parser {
    Arena *arena;
    const Clang *clang;
    const HeaderRequest *request;
    CXIndex index;
    VEC(struct CXUnsavedFile) files; // The first includes the others.
    Buffer main;
    Str compiler_headers;
} Parser;

static const char *absolute(const Parser *parser, Str path) {
    return path_join(parser->arena, parser->request->root, path).data;
}

// Clang gets the bytes that the build recorded, and reads UTF-16 headers that way too.
static bool open_headers(Parser *parser) {
    const HeaderRequest *request = parser->request;
    bool whole = true;
    VEC_PUSH(parser->arena, &parser->files, (struct CXUnsavedFile){.Filename = absolute(parser, STR(MAIN_FILE))});
    for (size_t i = 0; i < request->headers.count; i++) {
        Str path = request->headers.items[i];
        Found found = request->reader->read_file(request->reader, path);
        Str text = text_decode(parser->arena, found.bytes);
        whole &= found_file_or_report(&found, path, place_of_file(STR("precast.json")), request->diags);
        if (str_find(text, '\n') == NOT_FOUND && str_find(text, '\r') != NOT_FOUND) {
            diag_report(request->diags, DIAG_HEADER, place_of_file(path),
                        "the lines end in CR alone; save the file with LF or CRLF");
            whole = false;
        }
        VEC_PUSH(parser->arena, &parser->files,
                 (struct CXUnsavedFile){absolute(parser, path), str_chars(text), (unsigned long)text.size});
        buffer_format(&parser->main, "#include \"%.*s\"\n", STR_ARG(path));
    }
    return whole;
}

static void note_compiler_header(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData user) {
    (void)stack;
    Parser *parser = user;
    if (depth == 1)
        parser->compiler_headers =
            path_folder(path_normalize(parser->arena, clang_text(parser->clang, parser->clang->getFileName(file))));
}

// As distributions package it, libclang finds its own headers only when it compiles for this machine.
static void find_compiler_headers(Parser *parser) {
    static const char source[] = "#include <stdbool.h>\n";
    struct CXUnsavedFile file = {MAIN_FILE ".c", source, sizeof source - 1};
    CXTranslationUnit parsed = NULL;
    parser->clang->parseTranslationUnit2(parser->index, file.Filename, NULL, 0, &file, 1, CXTranslationUnit_None,
                                         &parsed);
    if (!parsed)
        return;
    parser->clang->getInclusions(parsed, note_compiler_header, parser);
    parser->clang->disposeTranslationUnit(parsed);
}

static Arguments arguments_for(const Parser *parser, bool is_cxx) {
    const HeaderRequest *request = parser->request;
    Arena *arena = parser->arena;
    const char *fixed[] = {"-x",
                           is_cxx ? "c++" : "c",
                           is_cxx ? "-std=gnu++20" : "-std=gnu17",
                           "-w",
                           "-fno-access-control",
                           "-DPRECAST_READING_TYPES",
                           "-idirafter",
                           os_installed_path(arena, "include").data};
    Arguments arguments = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        VEC_PUSH(arena, &arguments, fixed[i]);
    if (request->target.size) {
        // This machine's C library describes this machine, so another target gets only the compiler's own headers.
        VEC_PUSH(arena, &arguments, str_format(arena, "--target=%.*s", STR_ARG(request->target)).data);
        VEC_PUSH(arena, &arguments, "-ffreestanding");
        VEC_PUSH(arena, &arguments, "-nostdlibinc");
        VEC_PUSH(arena, &arguments, str_format(arena, "-idirafter%.*s", STR_ARG(parser->compiler_headers)).data);
    }
    for (size_t i = 0; i < request->include_folders.count; i++)
        VEC_PUSH(arena, &arguments,
                 str_format(arena, "-I%s", absolute(parser, request->include_folders.items[i])).data);
    for (size_t i = 0; i < request->defines.count; i++)
        VEC_PUSH(arena, &arguments, str_format(arena, "-D%.*s", STR_ARG(request->defines.items[i])).data);
    return arguments;
}

static Unit parse(Parser *parser, bool is_cxx) {
    Arguments arguments = arguments_for(parser, is_cxx);
    Unit unit = {parser->arena, parser->clang, parser->request, ARENA_NEW(parser->arena, Diags), .is_cxx = is_cxx};
    unit.diags->arena = parser->arena;
    parser->files.items[0].Contents = buffer_text(&parser->main).data;
    parser->files.items[0].Length = (unsigned long)parser->main.size;
    parser->clang->parseTranslationUnit2(parser->index, parser->files.items[0].Filename, arguments.items,
                                         (int)arguments.count, parser->files.items, (unsigned)parser->files.count,
                                         CXTranslationUnit_DetailedPreprocessingRecord, &unit.parsed);
    if (!unit.parsed)
        diag_report(unit.diags, DIAG_HEADER, place_of_file(parser->request->headers.items[0]),
                    "libclang could not start on the headers; check the platform's target and the defines");
    for (unsigned i = 0; unit.parsed && i < parser->clang->getNumDiagnostics(unit.parsed); i++) {
        CXDiagnostic diagnostic = parser->clang->getDiagnostic(unit.parsed, i);
        Str message = clang_text(parser->clang, parser->clang->getDiagnosticSpelling(diagnostic));
        if (parser->clang->getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            diag_report(unit.diags, DIAG_HEADER, unit_place(&unit, parser->clang->getDiagnosticLocation(diagnostic)),
                        "%.*s", STR_ARG(message));
            if (str_ends_with(message, "file not found"))
                diag_note(unit.diags, "fix: list its folder under \"include\" in precast.json");
        }
        parser->clang->disposeDiagnostic(diagnostic);
    }
    return unit;
}

static void close_unit(const Unit *unit) {
    if (unit->parsed)
        unit->clang->disposeTranslationUnit(unit->parsed);
}

// C++ is often kept in .h files, so those that fail as C get a second try.
static Unit parse_in_right_language(Parser *parser) {
    HeaderLanguage language = parser->request->language;
    for (size_t i = 0; i < parser->request->headers.count && language == LANGUAGE_GUESS; i++)
        if (!str_ends_with_folded(parser->request->headers.items[i], ".h"))
            language = LANGUAGE_CXX;
    Unit first = parse(parser, language == LANGUAGE_CXX);
    if (language != LANGUAGE_GUESS || first.diags->error_count == 0)
        return first;
    Unit second = parse(parser, true);
    const Diagnostic *as_c = first.diags->list.items;
    const Diagnostic *as_cxx = second.diags->list.items;
    bool is_cxx = second.diags->error_count < first.diags->error_count ||
                  (str_equal(as_c->file, as_cxx->file) && as_cxx->line > as_c->line);
    close_unit(is_cxx ? &first : &second);
    return is_cxx ? second : first;
}

// A header that appears later, in a folder that is searched earlier, takes another's place.
static void note_places_searched(const Unit *unit, Str includer, Str name) {
    Reader *reader = unit->request->reader;
    reader->read_file(reader, path_join(unit->arena, path_folder(includer), name));
    for (size_t i = 0; i < unit->request->include_folders.count; i++)
        reader->read_file(reader, path_join(unit->arena, unit->request->include_folders.items[i], name));
}

// Clang keeps no trace of these.
static void note_has_includes(const Unit *unit, Str path, Str text) {
    for (size_t at; (at = str_find_text(text, STR("__has_include"))) != NOT_FOUND;) {
        text = str_skip(text, at);
        str_cut(&text, '(');
        text = str_trim(text);
        Str rest = str_skip(text, 1);
        if (str_starts_with(text, "\"") || str_starts_with(text, "<"))
            note_places_searched(unit, path, str_cut(&rest, text.data[0] == '<' ? '>' : '"'));
    }
}

static void note_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, CXClientData user) {
    Unit *unit = user;
    Reader *reader = unit->request->reader;
    if (depth == 0)
        return;
    unsigned line;
    Str path = unit_path(unit, file);
    Str seen;
    seen.data = unit->clang->getFileContents(unit->parsed, file, &seen.size);
    unit->clang->getExpansionLocation(stack[depth - 1], NULL, &line, NULL, NULL);
    str_map_add(unit->arena, &unit->top_headers, path, (uint32_t)MIN(line - 1, unit->request->headers.count - 1));
    note_has_includes(unit, path, seen);
    // Clang opened it by itself, and ".." after a link may lead elsewhere than the tidied path.
    Found found = reader->read_file(reader, path);
    if (found.outcome == OUTCOME_MISSING)
        found = reader->read_file(reader,
                                  os_real_path(unit->arena, clang_text(unit->clang, unit->clang->getFileName(file))));
    if (found_file_or_report(&found, path, place_of_file(path), unit->diags) && !str_equal(found.bytes, seen) &&
        !str_equal(text_decode(unit->arena, found.bytes), seen))
        diag_report(unit->diags, DIAG_HEADER, place_of_file(path), "the file changed while it was read; build again");
}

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
        note_places_searched(unit, unit_name_place(unit, cursor).file,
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

static void read_unit(Unit *unit) {
    const Clang *clang = unit->clang;
    if (unit->diags->error_count > 0)
        return;
    clang->getInclusions(unit->parsed, note_inclusion, unit);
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

static Unit read_with_probes(Parser *parser, Unit first) {
    buffer_add_text(&parser->main, "enum precast_probes : long long {\n");
    for (size_t i = 0; i < first.probes.count; i++)
        buffer_format(&parser->main, "    precast_probe_%zu = %.*s,\n", i, STR_ARG(first.probes.items[i]));
    buffer_add_text(&parser->main, "};\n");
    close_unit(&first);
    Unit second = parse(parser, true);
    second.probes = first.probes;
    read_unit(&second);
    return second;
}

static Str finish(const Unit *unit) {
    Buffer text = {.arena = unit->arena};
    JsonWriter writer = {.out = &text, .spread_depth = 2};
    diags_add_all(unit->request->diags, unit->diags);
    json_begin_object(&writer);
    json_begin_array(json_member(&writer, "types"));
    for (size_t i = 0; i < unit->entries.count; i++)
        json_write_raw(&writer, unit->entries.items[i]);
    json_end_array(&writer);
    json_end_object(&writer);
    close_unit(unit);
    return unit->diags->error_count ? (Str){0} : buffer_text(&text);
}

Str headers_read(Arena *arena, const HeaderRequest *request) {
    Clang clang;
    Str reason;
    Parser parser = {arena, &clang, request, .main = {.arena = arena}};
    if (!open_headers(&parser))
        return (Str){0};
    if (!clang_load(arena, &clang, &reason)) {
        diag_report(request->diags, DIAG_PART_MISSING, place_of_file(request->headers.items[0]),
                    "headers cannot be read: %.*s", STR_ARG(reason));
        diag_note(request->diags, "fix: install libclang (precast doctor says how), or use a *.types.json file");
        return (Str){0};
    }
    parser.index = clang.createIndex(0, 0);
    if (request->target.size)
        find_compiler_headers(&parser);
    Unit unit = parse_in_right_language(&parser);
    read_unit(&unit);
    if (unit.probes.count > 0 && unit.diags->error_count == 0)
        unit = read_with_probes(&parser, unit);
    Str text = finish(&unit);
    clang.disposeIndex(parser.index);
    return text;
}

bool headers_available(Arena *arena, Str *detail) {
    Clang clang;
    if (!clang_load(arena, &clang, detail))
        return false;
    *detail = clang_text(&clang, clang.getClangVersion());
    return true;
}
