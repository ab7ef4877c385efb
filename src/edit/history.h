// Steps that can be undone. Each keeps the diffs of its transactions, so it still applies after a file has been changed
// elsewhere.
#pragma once

#include "edit/draft.h"

typedef VEC(uint64_t) Ids;

static inline Ids ids_copy(Arena *arena, const Ids *ids) {
    return (Ids){arena_copy(arena, ids->items, ids->count, sizeof(uint64_t)), ids->count, ids->count};
}

typedef enum DeedKind {
    DEED_PIECE,
    DEED_TEXT,
    DEED_FILE // Of a source that has no draft, and is written at once. It keeps the bytes, not diffs.
} DeedKind;

typedef enum Direction { FORWARDS, BACKWARDS } Direction;

typedef struct Deed {
    DeedKind kind;
    Str name; // An asset's, or a file's path.
    Str key;
    Str diffs[2]; // By direction.
} Deed;

typedef struct Step {
    Arena arena;
    Str label;
    Str prefab; // These two were open.
    Str asset;
    Ids selections[2]; // That each direction leads to.
    VEC(Deed) deeds;
    IdMap added; // The entities that it made.
} Step;

// A piece that the open step has changed. Its diffs are made once, at the end.
typedef struct Pending {
    Str name;
    Piece before;
} Pending;

typedef VEC(Pending) Pendings;

typedef struct History {
    VEC(Step) steps;
    size_t done_count;
    Step open; // It has no label until something changes.
    Arena pending_arena;
    Pendings pending;
    StrMap pending_by_key;
} History;
