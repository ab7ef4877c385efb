// The difference between two JSON texts, by member, down to their comments and blanks.
//
// Applied to the first text, it gives the second, byte for byte. Applied to a text that has changed elsewhere since,
// it keeps those changes; one that has changed in the same place is refused.
#pragma once

#include "json/syntax.h"
#include "json/writer.h"

typedef enum EditKind { EDIT_REMOVE, EDIT_PUT, EDIT_LAYOUT } EditKind;

typedef struct Edit {
    EditKind kind;
    StrVec path; // Keys from the root.
    Str was;     // Compact. Empty if there was no such member.
    Str value;   // As it is written; of a layout, the text before the closing bracket.
    Str follows; // The key before a new member. Null if it is the first.
    Layout layout;
    bool ends_with_comma;
} Edit;

typedef VEC(Edit) Edits;

// Both are roots, and objects.
Edits edits_between(Arena *arena, Syntax *before, Syntax *after);

// Returns the edit that does not fit, or null. After a misfit the tree is of no use.
const Edit *edits_apply(const Edits *edits, Syntax *root);

void edits_write(JsonWriter *writer, const Edits *edits);
bool edits_read(Arena *arena, Json list, Edits *edits);
