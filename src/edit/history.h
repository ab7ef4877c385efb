// Steps that can be undone. Each keeps the diffs of its transactions, so it still applies after a file has been changed
// elsewhere.
#pragma once

#include "edit/draft.h"

typedef VEC(uint64_t) Ids;

typedef enum ChangeKind {
    CHANGE_PIECE,
    CHANGE_TEXT,
    CHANGE_FILE // Of a source that has no draft, and is written at once. It keeps the bytes, not diffs.
} ChangeKind;

typedef enum Direction { FORWARDS, BACKWARDS } Direction;

typedef struct Change {
    ChangeKind kind;
    Str name; // An asset's, or a file's path.
    Str key;
    Str diffs[2]; // By direction.
} Change;

typedef struct Step {
    Arena arena;
    Str label;
    Str prefab; // These two were open.
    Str asset;
    Ids selections[2]; // That each direction leads to.
    VEC(Change) changes;
    IdMap added; // The entities that it made.
} Step;

// A piece that the open step has changed. Its diffs are made once, at the end.
typedef struct Pending {
    Str name;
    Piece before;
} Pending;

typedef struct History {
    VEC(Step) steps;
    size_t done_count;
    Step open; // It has no label until something changes.
    VEC(Pending) pending;
    StrMap pending_by_key;
} History;
