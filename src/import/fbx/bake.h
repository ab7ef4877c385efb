// Turns a take's curves into plain tracks.
//
// A curve drives one Euler angle or one axis, on one layer, inside pivots; a track is a whole local transform. So the
// take is sampled at every frame and every key.
#pragma once

#include "import/fbx/curves.h"
#include "import/fbx/fbx.h"

// The curves of one property on one layer.
typedef struct FbxDriver {
    uint32_t object;
    Str property;
    FbxCurve curves[3];
    double constants[3]; // For an axis without a curve. NaN leaves it to the layers below.
    double weight;
    FbxCurve weight_curve; // In percent. If it has keys, it stands for `weight`.
    bool additive;
    bool blends_angles; // One by one, and not as whole rotations.
    bool adds_scales;   // And does not multiply them.
    uint32_t order;     // Of its layer and place in the file.
} FbxDriver;

typedef struct FbxTake {
    Str name;
    double start; // Seconds. If the file gives no range, the keys do.
    double stop;
    VEC(FbxDriver) drivers;
} FbxTake;

void fbx_bake_take(Fbx *fbx, FbxTake *take);
