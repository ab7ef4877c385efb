// Tells the build which headers were read, and where others were looked for.
#include "base/path.h"
#include "base/text.h"
#include "os/files.h"
#include "types/clang/unit.h"

// A header that appears later, in a folder that is searched earlier, takes another's place.
void unit_note_places_searched(const Unit *unit, Str includer, Str name) {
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
            unit_note_places_searched(unit, path, str_cut(&rest, text.data[0] == '<' ? '>' : '"'));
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

void unit_note_inclusions(Unit *unit) {
    unit->clang->getInclusions(unit->parsed, note_inclusion, unit);
}
