// A clip on its way to being cooked: for each bone, whole poses at so many times that straight lines join them.
#pragma once

#include "cook/animation/animation.h"

enum { CLIP_MAX_SAMPLES = 20000000 };

typedef struct BoneMotion {
    unsigned driven; // A bit for each TrackTarget.
    uint32_t count;  // At least one.
    double *times;
    Trs *poses;
} BoneMotion;

typedef struct WeightMotion {
    uint32_t bone;
    uint32_t channel;
    uint32_t count;
    double *times;
    double *weights;
} WeightMotion;

typedef struct Motion {
    Arena *arena;
    const Rig *rig;
    double duration;
    BoneMotion *bones;
    VEC(WeightMotion) weights;
    BoneMotion root; // It has no poses unless there is root motion.
} Motion;

// sample.c. With the manifest's conversion applied. False past the limit.
bool motion_sample(Arena *arena, const Scene *scene, const Rig *rig, const RigClip *clip, Motion *motion);
Trs motion_pose_at(const BoneMotion *bone, double time);
// Sorts them, and returns how many are left without repeats.
uint32_t times_unite(double *times, size_t count);

// root.c. False if no bone travels.
bool motion_extract_root(Motion *motion, const RigClip *clip);
// Spreads the difference between the last pose and the first over the whole clip.
void motion_match_ends(Motion *motion);

// reduce.c
typedef struct Curve {
    TrackTarget target;
    uint32_t count;
    const double *times;
    const Quat *values; // Those past its width are zero.
} Curve;

// The indices of the keys that keep it within the tolerance, which is a distance or an angle.
IndexVec curve_reduce(Arena *arena, const Curve *curve, double tolerance);

// By bone, and then for the root motion: the tolerance of each target but the weights, such that no point within
// `reach` of a bone strays by more than `error`.
typedef double Tolerances[TRACK_WEIGHTS];
Tolerances *motion_tolerances(const Motion *motion, double error, double reach);
