// The text of a prefab or data asset that may differ from its file's.
//
// It is a whole text with new pieces laid over it, so changing an entity costs the same in a file of any size.
#pragma once

#include "prefab/edit/revision.h"

typedef struct DraftSpan {
    uint32_t key; // Both are offsets into the whole text.
    uint32_t start;
    uint32_t size;
    uint32_t revised; // An index plus one.
} DraftSpan;

typedef struct Draft {
    Str name;
    Arena arena;
    Str text;
    bool is_indexed;
    bool has_pieces; // It is JSON, and an object.
    DraftSpan entities;
    VEC(DraftSpan) spans;
    StrVec keys;
    StrMap by_key;
    VEC(Buffer) revised;
    Str head; // The root's piece is these two around "{}".
    Str tail;
    Buffer revised_root;
} Draft;

// Zero is empty. It is the overlay of all its drafts.
typedef struct Drafts {
    Overlay overlay;
    Arena arena;
    VEC(Draft *) list;
    StrMap by_name;
} Drafts;

Overlay *drafts_overlay(Drafts *drafts);
void drafts_free(Drafts *drafts);

// Null if there is none.
Draft *drafts_find(const Drafts *drafts, Str name);
// Adds it, or replaces its text, which is copied. It may be in any encoding.
Draft *drafts_put(Drafts *drafts, Str name, Str bytes);
// So that the file counts again.
void drafts_drop(Drafts *drafts, Str name);

// As UTF-8.
Str draft_text(const Draft *draft, Arena *arena);

// The first use of pieces parses the text, unless this has.
void draft_index(Draft *draft);

// Null if there is none. Valid until that piece changes.
Str draft_piece(Draft *draft, Str key);
// The blanks that start the line of an entity's key.
Str draft_indent(Draft *draft, Str key);
// False if there is no such piece, or if a root's is no object with the same "entities" as before.
bool draft_set_piece(Draft *draft, Piece piece);

// The pieces that make `text` of the draft. False if it differs anywhere else. This parses nothing but those.
bool draft_find_pieces(Draft *draft, Arena *arena, Str text, Pieces *pieces);
