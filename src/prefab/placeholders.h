// Assets that files name and that are not there. Unless the build is strict, each is one warning in each file that has
// to do with it, and something that no one can overlook is cooked in its place.
//
// Values keep the name as it is written, so they merge and are explained as ever. Only cooking swaps it.
#pragma once

#include "prefab/document.h"

// No file can have one of these names, since those that start with a dot are never scanned.
#define PLACEHOLDER_FOLDER ".placeholder/"
#define PLACEHOLDER_MESH ".placeholder/mesh"
#define PLACEHOLDER_SHAPE ".placeholder/shape"
#define PLACEHOLDER_MATERIAL ".placeholder/material"
#define PLACEHOLDER_TEXTURE ".placeholder/texture"
#define PLACEHOLDER_PREFAB ".placeholder/prefab"
#define PLACEHOLDER_SLOT "placeholder"

// One missing file, with all its parts, in one file that names it or leads into it.
typedef struct Absence {
    Str name; // As it is first written.
    Str key;
    Str file;
    uint32_t uses;   // How often it is named.
    uint32_t kept;   // How many addresses lead into it.
    size_t position; // Of its warning in the list.
} Absence;

typedef struct Absences {
    Arena *arena;
    VEC(Absence) list;
    StrMap by_key;
    StrMap owners;
} Absences;

Absences *absences_create(Arena *arena);

// Whether the asset is missing and the build may go on without it. Warns if so, unless it has for this file.
bool absences_excuse(Absences *absences, Reader *reader, Diags *diags, const Found *found, Str name, Place place);
// In any file.
bool absences_include(const Absences *absences, Str name);
// The first that `file` names more often than it did before, or null.
const Absence *absences_first_new(const Absences *now, const Absences *before, Str file);

// The placeholder that the document is, or is a variant of. Null if there is none.
const Document *document_placeholder(const Document *document);
// Adds an address that leads into the placeholder to the warning of the file that has it.
void absences_note_kept(Library *library, const Document *placeholder, const Mention *mention);

// What is cooked in a missing asset's place; empty for a null reference. `kind` is the field's, and may be empty.
Str placeholder_for(Reader *reader, Str name, const Found *missing, Str kind);
// Describes a built-in asset, with its JSON. False if the name is none of theirs.
bool placeholder_find(Reader *reader, Str name, Found *found);
