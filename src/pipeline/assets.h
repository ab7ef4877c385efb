// Every file below the asset folders, by the name that prefabs know it by.
//
// A folder is listed when a name in it is first asked for, so a small build of a large project lists little.
#pragma once

#include "build/looks.h"
#include "pipeline/settings.h"

#define OUTPUT_FOLDER "cooked"

enum { ASSETS_MAX_FILES = 4000000, ASSETS_MAX_DEPTH = 100 };

typedef enum AssetKind {
    ASSET_FILE, // Is not cooked.
    ASSET_SCENE,
    ASSET_PREFAB,
    ASSET_DATA,
    ASSET_TABLE,
    ASSET_IMAGE,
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

// The names that differ only after their last slash, case aside. Several folders on the disk may add to it.
typedef struct NameFolder {
    Str key;       // That part of the names, in lower case.
    Assets assets; // By name.
    StrVec inner;  // The keys of those right below it.
    StrVec paths;  // What on the disk can change it, besides what can change the outer one.
    const struct NameFolder *outer;
    Diags *problems; // Folders that cannot be read, and names that clash.
    Digest digest;
    Digest cooked_digest; // Of the names of the assets that are cooked.
    Digest inner_digest;  // Of the folders on the disk that make those right below it.
} NameFolder;

// Any thread may ask.
typedef struct AssetTable {
    const Settings *settings;
    VEC(AssetFolder) folders;
    struct AssetIndex *index;
    Assets added;
} AssetTable;

void assets_open(Arena *arena, FileSystem *fs, Looks *looks, Str root, const Settings *settings, AssetTable *table);

// Whatever its case. Null if there is none.
const Asset *assets_find(const AssetTable *table, Str name);
// An empty one if there is none. `name` may be in any case.
const NameFolder *assets_folder(const AssetTable *table, Str name);
// Of the folder that would hold this asset.
Str assets_folder_key(Arena *arena, Str asset_name);

// Reports the package that may have this asset, if that cannot be read. Returns whether it did.
bool assets_report_package(const AssetTable *table, Str name, Diags *diags);

// By name. It lists every folder.
const Assets *assets_all(const AssetTable *table);

// The names of those that are cooked, sorted. `paths`, if given, gets all on the disk that can change the answer.
StrVec assets_matching(Arena *arena, const AssetTable *table, Str glob, StrVec *paths);

// Makes an asset of a file that lies outside the asset folders.
void assets_add(Arena *arena, AssetTable *table, Str name, Str file);

AssetKind asset_kind_of(const Settings *settings, Str name);

// Where an asset of this name would be: in the folder of `neighbour`, which may be null, if it can. Empty if it would
// not be found there.
Str assets_file_for(Arena *arena, const AssetTable *table, Str name, const Asset *neighbour);

static inline bool asset_is_cooked(const Asset *asset) {
    return asset->kind != ASSET_FILE && !asset->is_ambiguous;
}

// Whether it is the "Assets" of a Unity project.
bool is_unity_folder(Looks *looks, Str path);

// Another engine's file.
bool asset_is_translated(const Settings *settings, const Asset *asset);

static inline bool asset_is_data(const Asset *asset) {
    return asset->kind == ASSET_DATA || (asset->kind == ASSET_SCENE && import_gives_data(asset->name));
}

// Whether a build of everything makes it. Engines keep much in their data files that no game needs.
static inline bool asset_is_made_unasked(const Asset *asset) {
    return asset_is_cooked(asset) && !(asset->kind == ASSET_SCENE && asset_is_data(asset));
}
