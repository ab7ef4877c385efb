// Every file below the asset folders, by the name that prefabs know it by.
#pragma once

#include "os/files.h"
#include "pipeline/settings.h"

#define OUTPUT_FOLDER "cooked"

enum { ASSETS_MAX_FILES = 4000000, ASSETS_MAX_DEPTH = 100 };

typedef enum AssetKind {
    ASSET_FILE, // Is not cooked.
    ASSET_SCENE,
    ASSET_PREFAB,
    ASSET_DATA,
    ASSET_TABLE,
    ASSET_COPIED,
    ASSET_MADE // By another program.
} AssetKind;

typedef struct Asset {
    Str name;
    Str file; // From the project's folder.
    AssetKind kind;
    bool is_ambiguous; // Another file has this name too.
} Asset;

typedef VEC(Asset) Assets;

typedef struct AssetTable {
    const Settings *settings;
    Assets list; // By name.
    StrMap by_folded_name;
    VEC(AssetFolder) folders;
} AssetTable;

// Reports folders that cannot be read and names that clash, and lists all else.
void assets_scan(Arena *arena, FileSystem *fs, Str root, const Settings *settings, Diags *diags, AssetTable *table);

// Whatever its case. Null if there is none.
const Asset *assets_find(const AssetTable *table, Str name);

// The names of those that are cooked.
StrVec assets_matching(Arena *arena, const AssetTable *table, Str glob);

// Makes an asset of a file that lies outside the asset folders.
void assets_add(Arena *arena, AssetTable *table, Str name, Str file);

AssetKind asset_kind_of(const Settings *settings, Str name);

// By name.
const Assets *assets_all(const AssetTable *table);

// Where an asset of this name would be: in the folder of `neighbour` if it can. Empty if the scan would not find it.
Str assets_file_for(Arena *arena, const AssetTable *table, Str name, const Asset *neighbour);

static inline bool asset_is_cooked(const Asset *asset) {
    return asset->kind != ASSET_FILE && !asset->is_ambiguous;
}
