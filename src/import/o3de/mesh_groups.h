// The mesh groups of an O3DE manifest, as the "meshes" of one of Precast's.
#pragma once

#include "import/o3de/graph.h"
#include "import/o3de/manifest.h"
#include "json/writer.h"

// What follows a group's name in the name of a part. A level of detail has its number too, from 1.
#define O3DE_LOD_ENDING ".lod"
#define O3DE_TRIANGLES_ENDING ".triangles"
#define O3DE_CONVEX_ENDING ".convex"

enum { O3DE_MOST_LODS = 5 };

// Set the first four, and leave the rest zero.
typedef struct MeshGroups {
    Arena *arena;
    const ManifestRequest *request;
    JsonWriter *writer;
    StrVec *unmapped;
    Graph graph;
    const Matrix *worlds;
    StrMap taken;
    bool has_model;
} MeshGroups;

void mesh_groups_add(MeshGroups *groups, Json group);
// What O3DE makes of a scene by itself: one model, and levels of detail and a collider by the endings of names.
void mesh_groups_add_defaults(MeshGroups *groups);
