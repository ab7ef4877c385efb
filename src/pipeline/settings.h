// precast.json, read and checked.
#pragma once

#include "cook/mesh_options.h"
#include "cook/space.h"
#include "import/formats.h"
#include "pipeline/tables.h"
#include "pipeline/textures.h"
#include "pipeline/tools.h"
#include "prefab/document.h"
#include "script/script.h"
#include "types/clang/read.h"
#include "json/json.h"

#define SETTINGS_FILE "precast.json"
#define TYPES_SUFFIX ".types.json"
#define DEFAULT_PLATFORM "host"

typedef struct AssetFolder {
    Str path;
    Str prefix;
    Place place;
} AssetFolder;

typedef struct Pattern {
    Str glob;
    Place place;
} Pattern;

typedef VEC(Pattern) Patterns;

typedef struct Rule {
    Patterns match;
    bool sets_folding;
    Folding folding;
    bool sets_identity;
    bool has_identity;
    double tolerance;       // Zero if it sets none.
    Digest manifest_digest; // Of its "import" and "manifest". Zero if it has neither.
    Str manifest_file;
    bool sets_scripts;
    StrVec scripts;
    bool sets_schemas;
    Patterns schemas;       // Plain paths. None clears those of earlier rules.
    double time_limit;      // Zero if it sets none.
    StrVec platforms;       // If it names any, it is only for those.
    const TableRule *table; // Any of these may be null.
    const ToolRule *tool;
    const TextureRule *texture;
    const MeshRule *mesh;
    const TranslateRules *translate;
} Rule;

typedef struct Platform {
    Str name;
    Str target;
    StrVec defines;
    const Space *space; // Null for the sources' own.
    TextureFamily textures;
} Platform;

typedef struct CacheChoice {
    Str address;
    bool is_read_only;
} CacheChoice;

// What o3de_project.h finds out about the folder.
typedef struct O3deLayout {
    bool is_project;
    bool has_roots; // They are the asset folders. Of two files with one name, the earlier folder's counts.
    StrVec skipped; // Folders inside those that they do not include.
    StrVec gems;
} O3deLayout;

typedef struct Settings {
    Str text;
    bool lists_types;
    bool lists_assets;
    bool lists_roots;
    StrVec engine_folders; // Those that are another engine's, so no identity files are put there unasked.
    StrVec type_files;     // Those that are not headers.
    HeaderRequest headers; // All that does not depend on the platform or the job.
    VEC(AssetFolder) asset_folders;
    Patterns image_folders; // Plain paths.
    Patterns roots;
    VEC(Rule) rules;
    PrefabRules prefab_rules;
    VEC(Platform) platforms;
    Json json;       // For the main thread only.
    StrVec checkout; // A command that makes a file writable.
    CacheChoice cache;
    O3deLayout o3de;
} Settings;

// `root` is missing for a project without the file.
bool settings_read(Arena *arena, Json root, Diags *diags, Settings *settings);

bool patterns_match(const Patterns *patterns, Str name);
ImportOptions settings_import_options(const Settings *settings, Str scene_name);
bool settings_records_identity(const Settings *settings, Str scene_name, Str file);
TranslateRules settings_translate_rules(Arena *arena, const Settings *settings, Str name);
ScriptRequest settings_scripts(const Settings *settings, Str scene_name);
MeshOptions settings_mesh_options(const Settings *settings, Str scene_name);
// Zero for the default.
uint32_t settings_hull_points(const Settings *settings, Str scene_name);
