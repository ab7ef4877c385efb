// A scene as manifests, scripts and prefabs see it: converted, with its keys, and with what its properties ask for.
#pragma once

#include "generate/manifest.h"
#include "generate/steering.h"
#include "import/engine/rules.h"
#include "prefab/document.h"

struct FoundImage;

typedef struct SceneView SceneView;

// What O3DE's scripts are told of the project.
typedef struct ScriptSetting {
    StrVec module_folders;
    Str platform;
} ScriptSetting;

// The pipeline supplies this, and records what is read.
typedef struct Views {
    Arena *arena;
    Reader *reader;
    Diags *diags;
    const PrefabRules *rules;
    // The same view each time. Null after an error: in `diags` if there is no such scene, else in the job's.
    SceneView *(*open)(struct Views *views, Str name, Place place, Diags *diags);
    bool (*load_geometry)(struct Views *views, SceneView *view);
    const Lineage *(*load_lineage)(struct Views *views, Str name);
    void (*find_image)(struct Views *views, const SceneView *view, const Texture *image, struct FoundImage *found);
    // Whether the rules give an image asset a cutoff of its own.
    bool (*is_cut_out)(struct Views *views, Str image_name);
    const TranslateRules *(*translate_rules)(struct Views *views, Str name);
    ScriptSetting (*script_setting)(struct Views *views);
} Views;

// O3DE's manifest of a scene. assetinfo.h makes layers of it.
typedef struct Assetinfo {
    Json json; // May be missing.
    Str file;
    bool has_defaults; // O3DE's usual groups.
    bool is_pending;
} Assetinfo;

// Filled when a node is first looked for.
typedef struct NodeIndex {
    const Lineage *lineage;
    StrMap by_key;
    StrMap by_first_name; // Both lead into `owners`.
    StrMap by_any_name;
    IndexVec owners;      // A node, or NAME_IS_SHARED.
    Str *paths;           // By node: today's.
    StrVec *former_paths; // By node.
} NodeIndex;

#define NAME_IS_SHARED (NO_INDEX - 1)

struct SceneView {
    Views *views;
    Str name; // As an asset.
    Str file;
    Scene scene; // Its outline, with instances expanded.
    SceneKeys keys;
    Manifest manifest;
    Assetinfo assetinfo;
    Conversion conversion;
    Steerings steerings;
    bool has_geometry;
    // Each is made on first use.
    const Matrix *worlds;
    const Str *paths;
    NodeIndex *index;
    IndexVec *children; // By node.
    struct Fit *fits;   // By mesh.
    StrMap mesh_users;  // From a mesh's key to the first node that draws it.
    StrMap addresses;   // For properties: paths in this export, and names that only one node has.
    StrMap warned;
    struct Absences *absences;
    struct MaterialPlan *material_plan;
    const struct SceneTextures *textures;
};

// Applies the manifest's import options, names and settings. All up to `manifest` must be set.
bool view_prepare(SceneView *view);

const Matrix *view_worlds(SceneView *view);

// As it is in this export. An artist knows a node by that, and not by its key.
Str view_node_path(SceneView *view, uint32_t node);

// True the first time that it is given a topic.
bool view_first_warning(SceneView *view, Str topic);

// The type that plays a built-in's part. Null, with one warning, if a type of the game's has taken its name.
const Type *view_builtin(SceneView *view, const char *name);

static inline bool node_draws_mesh(const Node *node) {
    return node && node->mesh != NO_INDEX && node->instance_count == 0;
}

// select.c. A node is named by any path that it has had, or by a name that only it has had.
const NodeIndex *view_index(SceneView *view);
// NO_INDEX if there is none, and NAME_IS_SHARED if there are several.
uint32_t view_find(SceneView *view, Str text);
// Says why view_find gave no node.
void view_report_lost(SceneView *view, Str text, Place place, Diags *diags);
void view_report_gone(SceneView *view, ThingKind kind, Str text, const KnownPath *gone, Place place, Diags *diags);

// "*" and "?" stop at a slash. A pattern with a slash is for paths, and any other for names.
bool is_node_pattern(Str text);
bool pattern_matches_path(Str pattern, Str path);
// In "house/**", the part before the first wildcard names a node, and follows it.
Str view_pattern_today(SceneView *view, Str pattern);

// The nodes that a manifest's string means, by today's names if it is a pattern. Reports a lost one.
IndexVec view_select(SceneView *view, const ManifestLayer *layer, Json written, bool is_key);
