// A parsed translation unit, and what the files that turn it into JSON share.
#pragma once

#include "base/map.h"
#include "types/clang/annotations.h"
#include "types/clang/library.h"
#include "types/clang/read.h"
#include "json/writer.h"

// It exists only in memory, and includes the headers.
#define MAIN_FILE "precast-types"

// How a C type is written in a types file. The spelling is empty if it cannot be, and `problem` says why.
typedef struct Spelled {
    Str spelling;
    bool converted; // It is cooked in a plain form, which is not the game's own.
    Str problem;
} Spelled;

// A struct that an annotation makes a component or an asset.
typedef struct Marked {
    CXCursor cursor;
    Annotations annotations;
    Str name;
    Str key;
    bool is_alias; // Of a struct that is declared elsewhere, and may have other uses.
} Marked;

typedef struct Unit {
    Arena *arena;
    const Clang *clang;
    const HeaderRequest *request;
    Diags *diags;
    CXTranslationUnit parsed;
    bool is_cxx;
    VEC(Marked) marked;
    VEC(Marked) rows; // Unmarked declarations that have the name of a row type.
    Cursors enums;
    StrMap known; // From a type's canonical spelling, into `spellings`.
    VEC(Spelled) spellings;
    StrMap names_taken;
    StrMap top_headers; // From each file, into the request's headers: the one that brought it in.
    StrVec entries;     // Each one type's JSON.
    // libclang has no offsets of base classes, so they are asked of the compiler in a second parse.
    StrVec probes;
    VEC(long long) probe_results;
    int depth;
} Unit;

// What a field's annotations say about how to read its type.
typedef struct TypeUse {
    Str fallback_name; // For a type that has none.
    bool wants_vector; // A struct of x, y, z and w is a vector here.
    bool wants_flags;
    Str flags_enum;
} TypeUse;

// unit.c
Str unit_path(const Unit *unit, CXFile file);
Place unit_place(const Unit *unit, CXSourceLocation location);
Place unit_name_place(const Unit *unit, CXCursor cursor);
Annotations unit_annotations(const Unit *unit, CXCursor cursor, bool report);
Str unit_cursor_name(const Unit *unit, CXCursor cursor);
// Without "const", and with "struct" in C.
Str unit_type_text(const Unit *unit, CXType type);
// Starts a type's JSON.
JsonWriter unit_begin_entry(Unit *unit, Str name, const char *kind, CXCursor declaration, CXType c_type);
void unit_end_entry(Unit *unit, JsonWriter *writer);
void unit_write_place(const Unit *unit, JsonWriter *writer, CXCursor cursor);
void unit_write_notes(JsonWriter *writer, const Annotations *annotations);
Str unit_unique_name(Unit *unit, CXType type, Str fallback);

// inclusions.c
void unit_note_inclusions(Unit *unit);
void unit_note_places_searched(const Unit *unit, Str includer, Str name);

// declarations.c. Does nothing if the unit has errors.
void unit_read_declarations(Unit *unit);

// spell.c
Spelled unit_spell(Unit *unit, CXType type, TypeUse use);
// "string", "vector" and so on for a class of the standard library; otherwise empty.
Str unit_std_name(const Unit *unit, CXType type);
// Null if it is not one. `guess` also takes a struct of x, y, z and w.
const ForeignType *unit_foreign(const Unit *unit, CXType type, bool guess);

// records.c. `marked` is null for a struct that is only used by others.
Spelled unit_read_record(Unit *unit, CXType type, Str name, const Marked *marked);

// initializers.c. Writes a C++ member's initialiser as "default", and returns false if it cannot be worked out.
bool unit_write_initializer(Unit *unit, JsonWriter *writer, CXCursor field, TypeUse use);
