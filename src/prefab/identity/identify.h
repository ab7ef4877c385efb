// Gives everything in a scene its key, and brings the record up to date.
#pragma once

#include "prefab/identity/record.h"
#include "scene/keys.h"

typedef enum ChangeKind {
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_DOUBTFUL,
    CHANGE_RESTORED,
    CHANGE_RENAMED,
    CHANGE_MOVED,  // To another parent, whatever its name.
    CHANGE_CARRIED // Its path is new only because an ancestor's is.
} ChangeKind;

typedef struct Change {
    ThingKind thing;
    ChangeKind kind;
    uint32_t entry;
    Str former_path;
    bool by_stamp;
} Change;

typedef struct Identified {
    Things things;
    Identities identities;
    uint32_t *entries[THING_KIND_COUNT]; // By thing.
    VEC(Change) changes;
} Identified;

// It takes over the record, which must be in the same arena. Doing it again changes nothing.
Identified identify(Arena *arena, Identities recorded, const Things *things);

SceneKeys identified_keys(Arena *arena, const Identified *identified);

// Whether any key is not today's path.
bool identified_has_renames(const Identified *identified);

// relink.c. Records that what had the path `former` is now the thing at `present`. Returns that entry's new key, or
// nothing if the scene has no such thing.
Str identified_relink(Arena *arena, Identified *identified, ThingKind kind, Str former, Str present);

// unite.c. Returns the text of the merged record, which has git's markers if `has_conflict`.
Str identities_unite(Arena *arena, const Identities *base, const Identities *ours, const Identities *theirs,
                     bool *has_conflict);
