// Paths that a build looks at or lists without reading them. Each is looked at once, so all callers see the same.
#pragma once

#include "os/files.h"

typedef struct Looks Looks;

typedef struct Look {
    int error; // Zero or an errno value.
    FileInfo info;
    bool is_young;
} Look;

// Paths start at `root`. Any thread may ask.
Looks *looks_open(Arena *arena, FileSystem *fs, Str root);

Look looks_at(Looks *looks, Str path);
// In just this spelling, on every system: "Assets" is Unity's, and "assets" is not.
bool looks_has_folder(Looks *looks, Str path);
// Returns zero or an errno value. The folder is stamped before it is listed.
int looks_list(Looks *looks, Str folder, FolderListing *listing);
// The entries of a folder that differ from `name` only in case, or not at all.
FolderListing looks_spellings(Looks *looks, Arena *arena, Str folder, Str name);

// A second write within the clock's grain could leave the same stamp.
bool stamp_is_young(FileStamp stamp, int64_t now);
