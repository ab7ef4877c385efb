// New texts for a few of a document's entities, put into a resolved prefab without resolving it again.
//
// That works as long as they say nothing new of the tree. So the cost of a drag follows what is dragged.
#pragma once

#include "prefab/resolve.h"

// The object of one of a document's own entities. The root has an empty key, and its text is the whole file's but
// with an empty "entities".
typedef struct Piece {
    Str key;
    Str text;
} Piece;

typedef VEC(Piece) Pieces;

// Where a document is laid out in a prefab.
typedef struct Occurrence {
    uint32_t offset;
    uint32_t depth;
} Occurrence;

typedef VEC(Occurrence) Occurrences;

Occurrences prefab_find_occurrences(Arena *arena, const Prefab *prefab, const Document *document);

typedef struct LayerSwap {
    Layer *slot;
    Layer other;
} LayerSwap;

typedef struct MemberSwap {
    Member *member;
    Json other;
} MemberSwap;

// Set the members up to `occurrences`, of which there is at least one, and leave the rest zero.
typedef struct Revision {
    Arena *arena; // Holds what the new layers point to.
    Diags *diags;
    Prefab *prefab;
    Document *document;
    Occurrences occurrences;
    VEC(LayerSwap) layers;
    VEC(MemberSwap) members;
    IndexVec touched; // The entities whose values may differ.
} Revision;

// False if the piece has errors, which it reports, or if the prefab has to be resolved again for it.
bool revision_add(Revision *revision, Piece piece);

// Puts the pieces in. The next call takes them out again.
void revision_swap(Revision *revision);
