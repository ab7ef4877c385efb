// A clip's values at a time.
#include <precast/animation.h>

#include <stddef.h>

static const pc_pose UNMOVED = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, {0, 0, 0}};

// Newton's method spares the game libm. Between two keys the length's square is from a half to one.
static void normalize(float *rotation) {
    float square = 0;
    for (int i = 0; i < 4; i++)
        square += rotation[i] * rotation[i];
    float factor = 1.5F - 0.5F * square;
    for (int step = 0; step < 3; step++)
        factor *= 1.5F - 0.5F * square * factor * factor;
    for (int i = 0; i < 4; i++)
        rotation[i] *= factor;
}

static void sample_track(const pc_track *track, float time, float *value) {
    uint32_t before = 0;
    uint32_t after = track->key_count - 1;
    while (after - before > 1) {
        uint32_t middle = before + (after - before) / 2;
        before = track->times[middle] <= time ? middle : before;
        after = track->times[middle] <= time ? after : middle;
    }
    float start = track->times[before];
    float end = track->times[after];
    float along = time >= end ? 1 : time > start ? (time - start) / (end - start) : 0;
    const float *from = track->values + (size_t)before * track->width;
    const float *to = track->values + (size_t)after * track->width;
    for (uint32_t i = 0; i < track->width; i++)
        value[i] = from[i] * (1 - along) + to[i] * along;
    if (track->kind == PC_TRACK_ROTATION && after != before)
        normalize(value);
}

// Returns how many whole loops lie before the time, and leaves the rest of it.
static int64_t split_time(const pc_clip *clip, double *time) {
    double loops = clip->loops && clip->duration > 0 ? *time / clip->duration : 0;
    int64_t whole = loops > -1e15 && loops < 1e15 ? (int64_t)loops : 0;
    whole -= loops < (double)whole;
    *time -= (double)whole * clip->duration;
    *time = *time > clip->duration ? clip->duration : *time > 0 ? *time : 0;
    return whole;
}

void pc_sample_clip(const pc_clip *clip, const uint32_t *targets, double time, pc_pose *poses, float *weights) {
    static const size_t offsets[] = {offsetof(pc_pose, position), offsetof(pc_pose, rotation), offsetof(pc_pose, scale),
                                     offsetof(pc_pose, shear)};
    split_time(clip, &time);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const pc_track *track = &clip->tracks[i];
        if (targets[i] != PC_NO_BONE && track->kind != PC_TRACK_WEIGHT)
            sample_track(track, (float)time, (float *)(void *)((char *)&poses[targets[i]] + offsets[track->kind]));
        else if (targets[i] != PC_NO_BONE && weights)
            sample_track(track, (float)time, &weights[targets[i]]);
    }
}

// `second` is seen from `first`. Neither has a scale.
static pc_pose follow(pc_pose first, pc_pose second) {
    const float *a = first.rotation;
    const float *b = second.rotation;
    const float *p = second.position;
    pc_pose both = first;
    float twice[3];
    for (int i = 0; i < 3; i++)
        twice[i] = 2 * (a[(i + 1) % 3] * p[(i + 2) % 3] - a[(i + 2) % 3] * p[(i + 1) % 3]);
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        both.position[i] += p[i] + a[3] * twice[i] + a[j] * twice[k] - a[k] * twice[j];
        both.rotation[i] = a[3] * b[i] + a[i] * b[3] + a[j] * b[k] - a[k] * b[j];
    }
    both.rotation[3] = a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2];
    normalize(both.rotation);
    return both;
}

static pc_pose reversed(pc_pose motion) {
    pc_pose turn = UNMOVED;
    pc_pose step = UNMOVED;
    turn.rotation[3] = motion.rotation[3];
    for (int i = 0; i < 3; i++) {
        turn.rotation[i] = -motion.rotation[i];
        step.position[i] = -motion.position[i];
    }
    return follow(turn, step);
}

static pc_pose root_at(const pc_clip *clip, double time) {
    pc_pose pose = UNMOVED;
    sample_track(&clip->root_motion[0], (float)time, pose.position);
    sample_track(&clip->root_motion[1], (float)time, pose.rotation);
    return pose;
}

pc_pose pc_root_motion(const pc_clip *clip, double from, double to) {
    if (!clip->root_motion)
        return UNMOVED;
    int64_t loops = split_time(clip, &to) - split_time(clip, &from);
    pc_pose motion = reversed(root_at(clip, from));
    pc_pose stride = loops < 0 ? reversed(root_at(clip, clip->duration)) : root_at(clip, clip->duration);
    for (int64_t left = loops < 0 ? -loops : loops; left; left /= 2, stride = follow(stride, stride))
        motion = left % 2 ? follow(motion, stride) : motion;
    return follow(motion, root_at(clip, to));
}
