// Parses the headers as one translation unit, in the right language and for the right target.
#include "base/path.h"
#include "base/text.h"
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

static Unit read_with_probes(Parser *parser, Unit first) {
    buffer_add_text(&parser->main, "enum precast_probes : long long {\n");
    for (size_t i = 0; i < first.probes.count; i++)
        buffer_format(&parser->main, "    precast_probe_%zu = %.*s,\n", i, STR_ARG(first.probes.items[i]));
    buffer_add_text(&parser->main, "};\n");
    close_unit(&first);
    Unit second = parse(parser, true);
    second.probes = first.probes;
    unit_read_declarations(&second);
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
    unit_read_declarations(&unit);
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
