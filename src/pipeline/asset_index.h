// What assets.c and asset_folders.c share.
#pragma once

#include "base/map.h"
#include "pipeline/assets.h"

// A folder on the disk whose files go into a NameFolder.
typedef struct FolderSource {
    Str path;
    Str prefix;
    Place place;
    uint32_t depth;
    const struct FolderSource *outer;
    bool is_link;
} FolderSource;

typedef VEC(FolderSource) FolderSources;

typedef struct IndexedFolder {
    NameFolder folder;
    StrMap by_folded_name; // Of the last step, like the next.
    StrMap inner_indices;
    VEC(FolderSources) inner_sources;
} IndexedFolder;

typedef struct AssetIndex {
    FileSystem *fs;
    Looks *looks;
    Str root;
    Monitor *lock; // Guards the rest.
    Arena *arena;
    VEC(IndexedFolder *) folders;
    StrMap by_key;
    size_t file_count;
    Assets *all;
} AssetIndex;

// Needs the lock. The key is in lower case.
const IndexedFolder *asset_index_folder(const AssetTable *table, Str key);

int assets_compare(const void *a, const void *b);
