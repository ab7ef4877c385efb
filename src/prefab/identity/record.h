// A scene's identity file: every node and part that it has ever had, under the key that prefabs know it by.
//
// A path belongs for ever to the first thing that had it. A node's path is its parent's, a slash and its name, so
// the owner of a path's folder is the parent that the node had when it had that path. A slot's path starts with its
// mesh's key.
#pragma once

#include "base/diag.h"
#include "base/map.h"
#include "prefab/identity/things.h"

#define IDENTITY_SUFFIX ".ids"

enum { CANDIDATE_LIMIT = 2 };

// What a thing that is gone may have become.
typedef struct Candidate {
    Str key;
    Str reason;
} Candidate;

typedef struct Entry {
    Str key;
    Str path;      // Today's; of one that is gone, the last.
    StrVec former; // Its other paths, sorted.
    bool is_gone;
    bool is_in_doubt; // Gone, because the evidence points two ways.
    VEC(Candidate) candidates;
    Signature signature;
    struct Entry *rival; // After a merge of two exports, and until the next match: how the other one had it.
} Entry;

typedef VEC(Entry) Entries;

// Zero is empty.
typedef struct Identities {
    Entries of[THING_KIND_COUNT];
    StrMap owners[THING_KIND_COUNT]; // From each path, into the entries.
} Identities;

// False, after an error that says how to recover, if the file is damaged.
bool identities_read(Arena *arena, Str file, Str bytes, Diags *diags, Identities *identities);
Str identities_write(Arena *arena, const Identities *identities);
bool identities_recognised(Str text);

// The line of one entry, without its end.
void entry_write(Buffer *out, ThingKind kind, const Entry *entry);

// Returns the path that another entry owns already, or nothing.
Str identities_add(Arena *arena, Identities *identities, ThingKind kind, Entry entry);

// Null if the path has no owner.
Entry *identities_owner(const Identities *identities, ThingKind kind, Str path);

// Null unless it is the owner's key.
const Entry *identities_called(const Identities *identities, ThingKind kind, Str key);

// Whether anything in it has had another path.
bool identities_have_past(const Identities *identities);

// Makes `path` today's, and keeps the one that was.
void entry_move(Arena *arena, Entry *entry, Str path);

// "a/b~~2" gives "a/b", and 2 in `suffix`, which may be null.
Str path_without_suffix(Str path, uint32_t *suffix);
