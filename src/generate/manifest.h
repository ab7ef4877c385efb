// What rules, manifest files and scripts say about a scene: layers of one JSON shape, each over those before it.
#pragma once

#include "scene/convert.h"

#define MANIFEST_SUFFIX ".manifest.json"

typedef enum LayerSource {
    LAYER_IN_RULE,
    LAYER_SHARED,     // A file that a rule names. Like a rule, it may speak of nodes that only some scenes have.
    LAYER_TRANSLATED, // From O3DE's manifest. It has only mesh groups and prefabs, and no lines.
    LAYER_BESIDE,
    LAYER_SCRIPT // Its components are lists of patches.
} LayerSource;

typedef struct ManifestLayer {
    Json json;
    LayerSource source;
    Diags *diags;
} ManifestLayer;

typedef VEC(ManifestLayer) Manifest;

// Such a layer may name what only some of its scenes have.
static inline bool layer_is_for_many(const ManifestLayer *layer) {
    return layer->source == LAYER_IN_RULE || layer->source == LAYER_SHARED;
}

// Checks all that does not depend on the scene.
bool manifest_check(const ManifestLayer *layer);
// The "import" object alone. A rule's may have "fold" and "tolerance" too.
void manifest_check_import(Json import, bool is_in_rule, Diags *diags);

// The last layer's word on a member of "import".
Json manifest_import_option(const Manifest *manifest, const char *key);
// Without its origin, which may be a node.
bool manifest_conversion(const Manifest *manifest, Diags *diags, Conversion *conversion);

// A named member of "meshes" or "prefabs", from the last layer that has it.
typedef struct Group {
    Str name;
    Json json;
    const ManifestLayer *layer;
} Group;

typedef VEC(Group) Groups;

// In the order in which they first appear. One that a later layer sets to null is there, with that null.
Groups manifest_groups(Arena *arena, const Manifest *manifest, const char *key);

// Reports a name that cannot follow "#prefab/", "#mesh/" or "#file/".
bool manifest_check_name(Json member, Diags *diags);
