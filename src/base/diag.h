// Diagnostics: what is wrong, where, and how to put it right.
#pragma once

#include "base/diag_codes.h"
#include "base/wire.h"

typedef enum Severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

#define DIAG_ENUMERATOR(name, severity, text) DIAG_##name,
typedef enum DiagCode { DIAG_CODES(DIAG_ENUMERATOR) DIAG_CODE_COUNT } DiagCode;

// A file, and optionally a stretch of its text.
typedef struct Place {
    Str file;
    Str text; // The whole file. Null if there are no lines to show.
    size_t offset;
    size_t size;
} Place;

// It owns its strings, so it outlives the file that it is about.
typedef struct Diagnostic {
    DiagCode code;
    Severity severity;
    Str message;
    Str file;
    uint32_t line; // From one; zero if there is none.
    uint32_t column;
    Str excerpt;
    uint32_t caret; // Both in characters of the excerpt.
    uint32_t caret_size;
    StrVec notes;
    Str address; // An orphan's, as written.
} Diagnostic;

typedef VEC(Diagnostic) Diagnostics;

// Starts the note that has an orphan's values.
#define ORPHAN_KEPT "kept, but not applied: "

// Set `arena`, and leave the rest zero.
typedef struct Diags {
    Arena *arena;
    Diagnostics list;
    size_t error_count;
    Diagnostic overflow; // Takes those past the limit.
    Place counted;       // How far lines are counted, so that many errors do not rescan a large file.
    uint32_t counted_lines;
} Diags;

// For problems that may never be shown.
static inline Diags *diags_create(Arena *arena) {
    return arena_copy(arena, &(Diags){.arena = arena}, 1, sizeof(Diags));
}

static inline Place place_of_file(Str file) {
    return (Place){.file = file};
}

// Lines and columns count from one, and a column counts bytes here, as compilers do.
Place place_at_line(Str file, Str text, size_t line, size_t column);
uint32_t place_line(Place place);
// The same, but quick for many places in one file.
uint32_t diag_line(Diags *diags, Place place);

// The result is valid until the next report.
Diagnostic *diag_report(Diags *diags, DiagCode code, Place place, const char *format, ...) PRINTF_LIKE(4);
// Adds a line such as "fix: ..." to the last report.
void diag_note(Diags *diags, const char *format, ...) PRINTF_LIKE(2);
void diag_add_copy(Diags *diags, const Diagnostic *diagnostic);
void diags_add_all(Diags *diags, const Diags *others);
void diag_lower_to_warning(Diags *diags, Diagnostic *diagnostic);

// Searching a large set for a near name is worth it for the first errors only.
bool diag_wants_suggestions(const Diags *diags);

void diag_unwritable(Diags *diags, Str path, const char *reason);

// Reports bytes that are an LFS pointer, and returns whether they are.
bool diag_lfs_pointer(Diags *diags, Str file, Str bytes);

const char *diag_code_text(DiagCode code);
// DIAG_CODE_COUNT if there is none.
DiagCode diag_code_called(Str text);
const char *diag_severity_text(Severity severity);
void diag_render(Buffer *out, const Diagnostic *diagnostic, bool colour);
void diag_transfer(Wire *wire, Diagnostic *diagnostic);
