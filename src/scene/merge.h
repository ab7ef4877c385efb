// Several placed meshes as one.
#pragma once

#include "scene/scene.h"

typedef struct MeshPiece {
    uint32_t mesh;
    Matrix place;
    IndexVec slots; // The merged mesh's slot for each of this one's.
} MeshPiece;

typedef VEC(MeshPiece) MeshPieces;

// It has every attribute set that any piece has, filled up with white or with zeros. Skins and blend shapes are left
// out. False past the limit of 20,000,000 triangles or vertices.
bool scene_merge_meshes(Arena *arena, const Mesh *meshes, const MeshPieces *pieces, uint32_t slot_count, Mesh *merged);
