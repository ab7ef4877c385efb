// Which prefabs a scene gives, and which node each of their entities is made from.
#pragma once

#include "generate/meshes.h"

typedef struct Placement {
    Str key;
    SceneView *view; // Null unless it is made from a node.
    uint32_t node;
    uint32_t parent;        // A placement, or NO_INDEX for the root.
    Json json;              // What a manifest or a script says of it. May be missing.
    const Drawing *drawing; // What a mesh group draws in place of the node's own mesh. May be null.
} Placement;

typedef struct Blueprint {
    Str name;  // Empty for the default prefab.
    Json json; // Both are missing for one that comes from the scene alone.
    const ManifestLayer *layer;
    VEC(Placement) placements;
    StrMap by_key;            // Only of one that has `json`.
    IdMap by_node;            // Filled on first use.
    struct LodSets *lod_sets; // The same.
    bool has_root;            // The first placement is its root.
    bool is_excerpt;          // It has only what is needed to read one entity, so its references may lead outside it.
} Blueprint;

typedef VEC(Blueprint) Blueprints;

// The default prefab is the first.
Blueprints blueprints_make(SceneView *view, const Manifest *manifest, const Steerings *steerings,
                           const MeshPlan *meshes);

Blueprint blueprint_as_written(SceneView *view, const Group *group);

// The first that is made from this node, or null.
const Placement *blueprint_find_node(Blueprint *blueprint, const SceneView *view, uint32_t node);

// The entity that an address starts with, or NO_INDEX. `rest` is the address inside that entity's own prefab.
uint32_t blueprint_find(const Blueprint *blueprint, SceneView *view, Str address, Str *rest);

// A node stays where it is, seen from the nearest entity above that comes from the same scene, or else from the root.
Trs placement_local(const Blueprint *blueprint, const Placement *placement);
