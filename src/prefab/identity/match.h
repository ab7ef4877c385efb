// Which recorded thing each thing of a scene is. A pure function of the two, and never a guess.
#pragma once

#include "prefab/identity/record.h"

// A thing of the scene that a lost entry may have become.
typedef struct Hint {
    uint32_t thing;
    const char *reason;
} Hint;

// What became of an entry.
typedef struct Fate {
    uint32_t thing; // NO_INDEX if it is lost.
    bool by_stamp;
    bool is_in_doubt;
    uint32_t hint_count;
    Hint hints[CANDIDATE_LIMIT];
} Fate;

// Both return a fate for each entry. `shift` becomes the transform that most nodes went through, or null.
Fate *match_nodes(Arena *arena, const Identities *recorded, const ThingList *nodes, const Matrix **shift);
// `scopes` gives each thing what its path starts with, and is null unless they are slots.
Fate *match_parts(Arena *arena, ThingKind kind, const Entries *recorded, const ThingList *parts, const Str *scopes);
