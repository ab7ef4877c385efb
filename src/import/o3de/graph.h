// A scene as O3DE's manifests and scripts see it: a tree with dotted paths, in which each node has one content.
#pragma once

#include "base/map.h"
#include "scene/scene.h"

#define O3DE_ROOT "RootNode"

typedef struct GraphNode {
    Str path;
    Str content; // O3DE's name for its type. Empty for the nameless root.
    uint32_t parent;
    uint32_t node; // Of the scene. NO_INDEX for the two roots.
    uint32_t item; // Which material, or which set of UVs or colours.
    bool is_end_point;
    uint32_t twins; // How many later siblings wanted its name.
} GraphNode;

typedef struct Graph {
    VEC(GraphNode) nodes; // A parent precedes its children.
    StrMap by_path;
} Graph;

// It has sets of UVs and colours only if the scene has its geometry.
Graph o3de_graph(Arena *arena, const Scene *scene, bool with_end_points);

static inline bool graph_node_is_mesh(const GraphNode *node) {
    return str_is(node->content, "MeshData");
}
