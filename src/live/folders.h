// The folders that lead to the paths of a graph, each with its watch.
//
// A folder is known by its path, whether or not anything is there. One that is missing needs no watch, because the one
// above it hears when it comes.
#pragma once

#include "base/map.h"
#include "os/watch.h"

typedef struct Folder {
    Str path; // From the root, or absolute.
    uint32_t outer;
    IndexVec inner;
    IndexVec nodes; // Of the graph: the paths directly in it.
    int watch;
    uint64_t identity;
    bool is_deaf;   // It is there, and has no watch.
    bool is_polled; // No watch would tell if its path came to lead elsewhere.
    bool is_listed; // In `polled`.
} Folder;

typedef struct Folders {
    Arena arena;
    Str root;
    WatchQueue queue;
    VEC(Folder) all; // The root is the first.
    StrMap by_path;
    VEC(IndexVec) sharers; // For each watch its folders, which are several if links lead there.
    IdMap by_watch;
    IndexVec polled; // All that are polled or deaf, and some that were.
    size_t watch_count;
    size_t watch_limit;
    Str trouble; // Why the first deaf folder is.
} Folders;

void folders_open(Folders *folders, Str root);
void folders_close(Folders *folders);

// Adds it, with those above it, unless it is known.
uint32_t folders_add(Folders *folders, Str path);

// Watches what its path leads to now. If that is something else, adds it and all below it to `renewed`.
void folders_refresh(Folders *folders, uint32_t folder, Arena *arena, IndexVec *renewed);

// A copy, which a refresh leaves alone.
IndexVec folders_of_watch(const Folders *folders, Arena *arena, int watch);

// A backslash is part of a name here, as it is on the disk.
Str folders_child_path(Arena *arena, Str folder, Str name);
// Absolute, and with a zero at its end.
Str folders_full_path(const Folders *folders, Arena *arena, Str path);
