// Animation curves: one number over time, with constant, linear or Bezier segments.
#pragma once

#include "import/fbx/records.h"

#define FBX_TICKS_PER_SECOND 46186158000.0

typedef enum FbxSegment { SEGMENT_CONSTANT, SEGMENT_CONSTANT_NEXT, SEGMENT_LINEAR, SEGMENT_CUBIC } FbxSegment;

// A key describes the segment that follows it.
typedef struct FbxKey {
    double time; // Seconds.
    float value;
    FbxSegment segment;
    float slopes[2];  // At the segment's start and end, per second. NaN where the neighbours decide.
    float weights[2]; // How far along the segment each handle reaches.
} FbxKey;

// What a curve does beyond one of its ends.
typedef struct FbxExtrapolation {
    char mode;      // R repeats, M mirrors, A repeats from where it got to, and K keeps the slope. Any other holds.
    double repeats; // Negative for ever.
} FbxExtrapolation;

typedef struct FbxCurve {
    const FbxKey *keys;
    uint32_t count;
    FbxExtrapolation before;
    FbxExtrapolation after;
} FbxCurve;

// From an AnimationCurve object.
FbxCurve fbx_read_curve(const FbxFile *file, Arena *arena, FbxRecord record);
// From a Channel record of an FBX 6 take.
FbxCurve fbx_read_take_curve(const FbxFile *file, Arena *arena, FbxRecord channel);

// It must have a key.
double fbx_evaluate(FbxCurve curve, double time);
bool fbx_curve_varies(FbxCurve curve);
bool fbx_extrapolates(FbxExtrapolation end);
