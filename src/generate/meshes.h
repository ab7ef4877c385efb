// Which meshes a scene cooks to: its own that something draws, and those of its mesh groups.
#pragma once

#include "generate/view.h"
#include "scene/merge.h"

// What an entity draws.
typedef struct Drawing {
    Str key; // Of the part. Empty for nothing.
    StrVec slots;
    IndexVec materials; // By slot.
    uint32_t node;      // Whose settings choose what takes their place.
    IndexVec nodes;     // The same by slot, for a group.
} Drawing;

typedef struct GroupMesh {
    Drawing drawing;
    MeshPieces pieces;
    IndexVec nodes;
    uint32_t pivot; // The node whose space it is in. NO_INDEX for the scene's.
} GroupMesh;

typedef struct MeshPlan {
    Conversion conversion;
    StrVec keys;   // By mesh of the scene. Empty if only excluded nodes have it.
    StrVec *slots; // By mesh of the scene.
    VEC(GroupMesh) groups;
    StrMap by_key; // Into `groups`. It is not saved.
} MeshPlan;

MeshPlan mesh_plan_make(SceneView *view, const Manifest *manifest, const Steerings *steerings);

// The same meshes, with only this layer's groups. It takes no longer than those do.
MeshPlan mesh_plan_with(SceneView *view, const MeshPlan *plan, const ManifestLayer *layer);

// The node's own mesh. `plan` is null for a scene other than the one that is generated.
Drawing drawing_of_node(const SceneView *view, const MeshPlan *plan, const Node *node);
// A group or a mesh of the scene, with the materials of the first node that has it.
Drawing drawing_called(SceneView *view, const MeshPlan *plan, Str key);

// Only what cooking needs, so that a change to anything else cooks no mesh again.
Str mesh_plan_save(Arena *arena, const MeshPlan *plan);
MeshPlan mesh_plan_load(Arena *arena, Str bytes);
