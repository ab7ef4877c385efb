// What a prefab needs to know of a scene's past: where each path that is not simply a key leads.
#pragma once

#include "prefab/identity/identify.h"

typedef struct KnownPath {
    Str path;
    Str key;
    Str today;
    Str bearer;     // Today's path of another thing, which is now called this in the scene.
    StrVec closest; // For one that is gone: paths and reasons, in turn.
    struct {
        bool is_gone;
        bool is_in_doubt;
        bool has_moved; // The path is from under a former parent.
    } plain;
} KnownPath;

typedef struct Lineage {
    VEC(KnownPath) paths[THING_KIND_COUNT];
    StrMap by_path[THING_KIND_COUNT];
} Lineage;

Str lineage_save(Arena *arena, const Identified *identified);
Lineage lineage_load(Arena *arena, Str bytes);

// Null if the path has no past.
const KnownPath *lineage_find(const Lineage *lineage, ThingKind kind, Str path);

// How commands spell a thing: a node by its path, and a part as "#mesh/tire" or "#slot/tire/rubber".
Str thing_label(Arena *arena, ThingKind kind, Str path);
Str thing_from_label(Str label, ThingKind *kind);
