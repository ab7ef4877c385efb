// Drops the keys that a straight line can stand in for.
//
// An error at the hip moves the foot, so each bone gets a share of the clip's error, scaled by the length of all that
// hangs from it. The shares along any chain add up to the whole at most, so the bound holds without trying it out.
#include "cook/animation/motion.h"

#include <math.h>

// Finding the worst key of a stretch takes a look at each, so no stretch is longer.
enum { LONGEST_STRETCH = 256 };

static double distance_between(TrackTarget target, Quat a, Quat b) {
    double square = 0;
    for (int i = 0; i < 4; i++)
        square += (a.v[i] - b.v[i]) * (a.v[i] - b.v[i]);
    // A turn moves a point at a distance of one by twice its quaternion's change at most.
    return sqrt(square) * (target == TRACK_ROTATION ? 2 : 1);
}

static double error_at(const Curve *curve, uint32_t first, uint32_t last, uint32_t key) {
    double along = (curve->times[key] - curve->times[first]) / (curve->times[last] - curve->times[first]);
    Quat line;
    for (int i = 0; i < 4; i++)
        line.v[i] = curve->values[first].v[i] * (1 - along) + curve->values[last].v[i] * along;
    return distance_between(curve->target, curve->target == TRACK_ROTATION ? quat_normalize(line) : line,
                            curve->values[key]);
}

// Adds the keys after `first`, up to `last`.
static void keep_keys(Arena *arena, const Curve *curve, double tolerance, uint32_t first, uint32_t last,
                      IndexVec *kept) {
    // The runtime normalises no more than a half turn well.
    bool is_wide = curve->target == TRACK_ROTATION && quat_dot(curve->values[first], curve->values[last]) < 0;
    uint32_t worst = is_wide && last - first > 1 ? first + (last - first) / 2 : first;
    double worst_error = tolerance;
    for (uint32_t key = first + 1; key < last && !is_wide; key++) {
        double error = error_at(curve, first, last, key);
        if (error > worst_error) {
            worst = key;
            worst_error = error;
        }
    }
    if (worst == first) {
        VEC_PUSH(arena, kept, last);
        return;
    }
    keep_keys(arena, curve, tolerance, first, worst, kept);
    keep_keys(arena, curve, tolerance, worst, last, kept);
}

IndexVec curve_reduce(Arena *arena, const Curve *curve, double tolerance) {
    IndexVec kept = {0};
    bool varies = false;
    VEC_PUSH(arena, &kept, 0);
    for (uint32_t key = 1; key < curve->count && !varies; key++)
        varies = distance_between(curve->target, curve->values[0], curve->values[key]) > tolerance;
    for (uint32_t first = 0; varies && first + 1 < curve->count; first += LONGEST_STRETCH)
        keep_keys(arena, curve, tolerance, first, MIN(first + LONGEST_STRETCH, curve->count - 1), &kept);
    return kept;
}

// The most that is so of a bone at any time.
typedef struct Extent {
    double offset;  // From its parent, in that one's space.
    double scale;   // Of its own.
    double stretch; // From its space to the skeleton's.
    double reach;   // To a point that it carries, in the skeleton's space.
    uint32_t tracks_above;
    uint32_t tracks_below; // With its own.
} Extent;

static uint32_t count_bits(unsigned bits) {
    return bits ? (bits & 1) + count_bits(bits / 2) : 0;
}

static Extent measure(const BoneMotion *bone, const Extent *parent, double reach) {
    Extent extent = {.reach = reach, .tracks_below = count_bits(bone->driven)};
    for (const Trs *pose = bone->poses; pose < bone->poses + bone->count; pose++) {
        const double *scale = pose->scale.v;
        extent.offset = fmax(extent.offset, vec3_length(pose->position));
        extent.scale = fmax(extent.scale, fmax(fmax(fabs(scale[0]), fabs(scale[1])), fabs(scale[2])) *
                                              (1 + vec3_length(pose->shear)));
    }
    extent.stretch = parent->stretch * extent.scale;
    extent.tracks_above = parent->tracks_above + parent->tracks_below;
    return extent;
}

Tolerances *motion_tolerances(const Motion *motion, double error, double reach) {
    size_t count = motion->rig->bones.count;
    Extent *extents = ARENA_RAW(motion->arena, Extent, count + 1);
    Tolerances *tolerances = ARENA_RAW(motion->arena, Tolerances, count + 1);
    extents[count] = (Extent){0, 1, 1, reach, .tracks_below = count_bits(motion->root.driven)};
    for (size_t i = 0; i < count; i++)
        extents[i] = measure(&motion->bones[i], &extents[MIN(motion->rig->bones.items[i].plain.parent, count)], reach);
    // The root motion is above every bone, so it goes last.
    for (size_t step = 0; step <= count; step++) {
        size_t i = step < count ? count - 1 - step : count;
        Extent *own = &extents[i];
        Extent *parent = i < count ? &extents[MIN(motion->rig->bones.items[i].plain.parent, count)] : own;
        double share = error / MAX(own->tracks_above + own->tracks_below, 1);
        tolerances[i][TRACK_POSITION] = share / fmax(parent->stretch, 1e-30);
        tolerances[i][TRACK_ROTATION] = tolerances[i][TRACK_SHEAR] = share / own->reach;
        tolerances[i][TRACK_SCALE] = share / own->reach * own->scale;
        parent->reach = fmax(parent->reach, parent->stretch * own->offset + own->reach);
        parent->tracks_below = MAX(parent->tracks_below, own->tracks_above + own->tracks_below - parent->tracks_above);
    }
    return tolerances;
}
