// Which meshes a scene cooks to: its own that something draws, and those of its mesh groups.
#pragma once

#include "generate/view.h"
#include "geometry/reduction.h"
#include "scene/merge.h"

// What an entity draws.
typedef struct Drawing {
    Str key; // Of the part. Empty for nothing.
    StrVec slots;
    IndexVec materials; // By slot.
    Str whole_key;      // Of the mesh that `key` is a simplified variant of, or else the same.
    uint32_t node;      // Whose settings it follows.
    IndexVec nodes;     // The same by slot, for a group's materials.
    uint32_t mesh;      // The scene's, unless it has pieces.
    MeshPieces pieces;  // A group's.
} Drawing;

typedef struct GroupMesh {
    Drawing drawing;
    IndexVec nodes;
    uint32_t pivot; // The node whose space it is in. NO_INDEX for the scene's.
    Json space;     // If it has one, it is only an asset, and no prefab draws it unasked.
} GroupMesh;

// What the nodes that have one of the scene's meshes ask of it.
typedef struct MeshUse {
    uint32_t node; // The first with a mesh collider, or else the first. Its surfaces are those of "#collision/KEY".
    bool is_collider;
    float keep; // The share of its triangles, if they agree on that; otherwise 1.
} MeshUse;

typedef struct MeshPlan {
    Steerings steerings;
    StrVec keys;   // By mesh of the scene. Empty if only excluded nodes have it.
    MeshUse *uses; // The same.
    VEC(GroupMesh) groups;
    StrMap by_key; // Into `groups`.
} MeshPlan;

MeshPlan mesh_plan_make(SceneView *view, const Manifest *manifest, const Steerings *steerings);

// The same meshes, with only this layer's groups. It takes no longer than those do.
MeshPlan mesh_plan_with(SceneView *view, const MeshPlan *plan, const ManifestLayer *layer);

// The node's own mesh. `plan` is null for a scene other than the one that is generated.
Drawing drawing_of_node(const SceneView *view, const MeshPlan *plan, const Node *node);
// A group or a mesh of the scene, with the materials of the first node that has it.
Drawing drawing_called(SceneView *view, const MeshPlan *plan, Str key);
