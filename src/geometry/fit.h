// The box, the sphere and the capsule that hold some placed meshes. The box and the capsule lie along the axes.
#pragma once

#include "scene/merge.h"

typedef struct Fit {
    bool has_points;
    Vec3 center; // Of the box and the sphere.
    Vec3 size;
    double radius;
    struct {
        size_t axis; // The box's longest.
        Vec3 center;
        double radius;
        double height; // Tip to tip.
    } capsule;
} Fit;

Fit fit_meshes(const Mesh *meshes, const MeshPieces *pieces);
