// A .unitypackage as a tree of files. Its archive has a folder for each guid, with "asset", "asset.meta" and
// "pathname".
#pragma once

#include "base/diag.h"
#include "base/map.h"

#define PACKAGE_SUFFIX ".unitypackage"

typedef struct PackageEntry {
    Str path; // Without "Assets/".
    bool is_folder;
    Str bytes;
    IndexVec children;
} PackageEntry;

// The first entry is the top folder, whose path is empty.
typedef struct Package {
    VEC(PackageEntry) entries;
    StrMap by_path;
} Package;

bool package_read(Arena *arena, Str file, Str packed, Diags *diags, Package *package);

// Makes the folders above it. Null if a file has its path, or the path of one of those; a folder can be added again.
PackageEntry *package_add(Arena *arena, Package *package, Str path, bool is_folder);
// Null if there is none.
const PackageEntry *package_find(const Package *package, Str path);
