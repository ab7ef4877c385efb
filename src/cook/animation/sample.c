// A source's tracks, of any interpolation, as poses.
#include "base/steady.h"
#include "cook/animation/motion.h"

#include <math.h>

enum { MOST_STEPS = 64 };

#define STEPS_PER_SECOND 120
// Over so small a turn, a straight line that is normalised stays within a millionth of a radian of the arc.
#define RADIANS_PER_STEP 0.05
// Cooked tracks are linear, so a step becomes a ramp that is too short to see.
#define JUMP_SECONDS 0.0005

typedef struct Sampler {
    Motion *motion;
    double start;
    double end;
    VEC(double) times; // Of one bone or weight, in the source.
    uint64_t samples;
} Sampler;

// `part` is 0 for a cubic key's in tangent, 1 for the value and 2 for its out tangent.
static const float *key_part(const Track *track, size_t key, size_t part) {
    size_t skipped = track->plain.interpolation == INTERPOLATE_CUBIC ? part : 0;
    return track->values + key * track_numbers_per_key(track) + skipped * track->plain.width;
}

static Quat key_rotation(const Track *track, size_t key) {
    const float *value = key_part(track, key, 1);
    return quat_normalize((Quat){{value[0], value[1], value[2], value[3]}});
}

// The last that is not later, or else the first.
static size_t key_at(const Track *track, double time) {
    size_t low = 0;
    for (size_t high = track->plain.key_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(track->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static double number_between(const Track *track, size_t key, double along, size_t index) {
    double from = key_part(track, key, 1)[index];
    if (along == 0)
        return from;
    double to = key_part(track, key + 1, 1)[index];
    if (track->plain.interpolation != INTERPOLATE_CUBIC)
        return from + (to - from) * along;
    double span = track->times[key + 1] - track->times[key];
    double left = 1 - along;
    double slopes = key_part(track, key, 2)[index] * left - key_part(track, key + 1, 0)[index] * along;
    return from + (to - from) * along * along * (3 - 2 * along) + slopes * span * along * left;
}

// Four of its numbers at most, from `first` on.
static Quat track_value(const Track *track, double time, size_t first) {
    size_t key = key_at(track, time);
    bool holds = key + 1 == track->plain.key_count || time <= track->times[key] ||
                 track->plain.interpolation == INTERPOLATE_STEP;
    double along = holds ? 0 : (time - track->times[key]) / ((double)track->times[key + 1] - track->times[key]);
    if (track->plain.target == TRACK_ROTATION && !holds && track->plain.interpolation == INTERPOLATE_LINEAR)
        return quat_partway(key_rotation(track, key), key_rotation(track, key + 1), along);
    Quat value = {0};
    for (size_t i = first; i < MIN(track->plain.width, first + 4); i++)
        value.v[i - first] = number_between(track, key, along, i);
    return track->plain.target == TRACK_ROTATION ? quat_normalize(value) : value;
}

static void add_time(Sampler *sampler, double time) {
    if (time > sampler->start && time < sampler->end && sampler->samples + sampler->times.count <= CLIP_MAX_SAMPLES)
        VEC_PUSH(sampler->motion->arena, &sampler->times, time);
}

static double steps_after(const Track *track, size_t key) {
    if (track->plain.interpolation == INTERPOLATE_CUBIC)
        return fmin(fmax(ceil(((double)track->times[key + 1] - track->times[key]) * STEPS_PER_SECOND), 4), MOST_STEPS);
    if (track->plain.target != TRACK_ROTATION || track->plain.interpolation == INTERPOLATE_STEP)
        return 1;
    double cosine = fabs(quat_dot(key_rotation(track, key), key_rotation(track, key + 1)));
    return ceil(2 * steady_atan2(sqrt(fmax(1 - cosine * cosine, 0)), cosine) / RADIANS_PER_STEP);
}

static void add_times(Sampler *sampler, const Track *track) {
    size_t count = track->plain.key_count;
    for (size_t key = key_at(track, sampler->start); key < count && track->times[key] < sampler->end; key++) {
        double time = track->times[key];
        add_time(sampler, time);
        if (key + 1 == count)
            break;
        double next = track->times[key + 1];
        if (track->plain.interpolation == INTERPOLATE_STEP || next == time)
            add_time(sampler, next - JUMP_SECONDS);
        for (int step = 1, steps = (int)steps_after(track, key); step < steps; step++)
            add_time(sampler, time + (next - time) * step / steps);
    }
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

// Times that a float could not tell apart count as one, and the last stays.
uint32_t times_unite(double *times, size_t count) {
    sort_items(times, count, sizeof *times, compare_times);
    uint32_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (times[i] - times[kept - 1] > 1e-6 + fabs(times[i]) * 5e-7)
            times[kept++] = times[i];
        else if (i + 1 == count && kept > 1)
            times[kept - 1] = times[i];
    }
    return kept;
}

// Ends the list of times, and starts the next. Returns how many of the list's items count.
static uint32_t end_times(Sampler *sampler) {
    Arena *arena = sampler->motion->arena;
    VEC_PUSH(arena, &sampler->times, sampler->start);
    VEC_PUSH(arena, &sampler->times, sampler->end);
    bool fits = sampler->samples + sampler->times.count <= CLIP_MAX_SAMPLES;
    uint32_t count = times_unite(sampler->times.items, fits ? sampler->times.count : 1);
    sampler->samples += fits ? count : CLIP_MAX_SAMPLES + 1;
    sampler->times.count = 0;
    return count;
}

// They still count from the source's start.
static double *take_times(Sampler *sampler, uint32_t *count) {
    *count = end_times(sampler);
    return arena_copy(sampler->motion->arena, sampler->times.items, *count, sizeof(double));
}

static void sample_weights(Sampler *sampler, const Track *track, uint32_t bone) {
    for (uint32_t i = 0; i < track->plain.width && sampler->samples <= CLIP_MAX_SAMPLES; i++) {
        WeightMotion motion = {bone, .channel = track->plain.first_channel + i};
        add_times(sampler, track);
        motion.times = take_times(sampler, &motion.count);
        motion.weights = ARENA_RAW(sampler->motion->arena, double, motion.count);
        for (size_t k = 0; k < motion.count; k++) {
            motion.weights[k] = track_value(track, motion.times[k], i).v[0];
            motion.times[k] -= sampler->start;
        }
        VEC_PUSH(sampler->motion->arena, &sampler->motion->weights, motion);
    }
}

typedef const Track *BoneTracks[TRACK_WEIGHTS];

static Trs pose_at(const BoneTracks tracks, Trs pose, double time) {
    Vec3 *vectors[TRACK_WEIGHTS] = {&pose.position, NULL, &pose.scale, &pose.shear};
    for (size_t target = 0; target < TRACK_WEIGHTS; target++) {
        Quat value = tracks[target] ? track_value(tracks[target], time, 0) : (Quat){0};
        if (tracks[target] && vectors[target])
            *vectors[target] = VEC3(value.v[0], value.v[1], value.v[2]);
        else if (tracks[target])
            pose.rotation = value;
    }
    return pose;
}

// Returns a bit for each target that has a track.
static uint32_t add_bone_times(Sampler *sampler, const BoneTracks tracks) {
    uint32_t driven = 0;
    for (size_t target = 0; target < TRACK_WEIGHTS; target++) {
        if (tracks[target])
            add_times(sampler, tracks[target]);
        driven |= tracks[target] ? 1U << target : 0;
    }
    return driven;
}

// The poses of a clip that is too long would take gigabytes, so one that may be is first counted without them.
static bool bones_fit(Sampler counter, BoneTracks *tracks, size_t bone_count) {
    uint64_t most = counter.samples;
    for (size_t i = 0; i < bone_count; i++)
        for (size_t target = 0; target < TRACK_WEIGHTS; target++)
            most += tracks[i][target] ? (uint64_t)tracks[i][target]->plain.key_count * (MOST_STEPS + 1) : 0;
    for (size_t i = 0; most > CLIP_MAX_SAMPLES && i < bone_count && counter.samples <= CLIP_MAX_SAMPLES; i++) {
        add_bone_times(&counter, tracks[i]);
        end_times(&counter);
    }
    return counter.samples <= CLIP_MAX_SAMPLES;
}

static BoneMotion sample_bone(Sampler *sampler, const Scene *scene, uint32_t node, const BoneTracks tracks) {
    BoneMotion bone = {.driven = add_bone_times(sampler, tracks)};
    bone.times = take_times(sampler, &bone.count);
    bone.poses = ARENA_RAW(sampler->motion->arena, Trs, bone.count);
    for (size_t i = 0; i < bone.count; i++) {
        bone.poses[i] = pose_at(tracks, scene->nodes.items[node].local, bone.times[i]);
        bone.times[i] -= sampler->start;
    }
    scene_convert_poses(&sampler->motion->rig->conversion, scene, node, bone.poses, bone.count);
    return bone;
}

bool motion_sample(Arena *arena, const Scene *scene, const Rig *rig, const RigClip *clip, Motion *motion) {
    const Clip *source = &scene->clips.items[clip->plain.source];
    Sampler sampler = {motion, clip->plain.start, .end = clip->plain.end};
    BoneTracks *tracks = ARENA_ARRAY(arena, BoneTracks, rig->bones.count);
    *motion =
        (Motion){arena, rig, sampler.end - sampler.start, .bones = ARENA_RAW(arena, BoneMotion, rig->bones.count)};
    for (size_t i = 0; i < source->tracks.count; i++) {
        const Track *track = &source->tracks.items[i];
        uint32_t bone = rig->bone_of[track->plain.node];
        if (bone != NO_INDEX && track->plain.target == TRACK_WEIGHTS)
            sample_weights(&sampler, track, bone);
        else if (bone != NO_INDEX)
            tracks[bone][track->plain.target] = track;
    }
    if (!bones_fit(sampler, tracks, rig->bones.count))
        return false;
    for (size_t i = 0; i < rig->bones.count && sampler.samples <= CLIP_MAX_SAMPLES; i++)
        motion->bones[i] = sample_bone(&sampler, scene, rig->bones.items[i].plain.node, tracks[i]);
    return sampler.samples <= CLIP_MAX_SAMPLES;
}

static Vec3 vector_between(Vec3 from, Vec3 to, double along) {
    return vec3_add(from, vec3_scale(vec3_subtract(to, from), along));
}

Trs motion_pose_at(const BoneMotion *bone, double time) {
    size_t low = 0;
    for (size_t high = bone->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(bone->times[middle] <= time ? &low : &high) = middle;
    }
    const Trs *from = &bone->poses[low];
    if (low + 1 == bone->count || time <= bone->times[low])
        return *from;
    double along = (time - bone->times[low]) / (bone->times[low + 1] - bone->times[low]);
    return (Trs){vector_between(from->position, from[1].position, along),
                 quat_partway(from->rotation, from[1].rotation, along),
                 vector_between(from->scale, from[1].scale, along), vector_between(from->shear, from[1].shear, along)};
}
