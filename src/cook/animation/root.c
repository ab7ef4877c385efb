// Takes a character's travel out of its bones, so that the game can move the entity by it; and closes loops.
#include "cook/animation/motion.h"

#include <math.h>

// A bone whose position varies by less is only noise.
#define LEAST_TRAVEL 1e-4

static uint32_t parent_of(const Motion *motion, uint32_t bone) {
    return motion->rig->bones.items[bone].plain.parent;
}

static Matrix place_at(const Motion *motion, uint32_t bone, double time) {
    Matrix place = MATRIX_IDENTITY;
    for (; bone != NO_INDEX; bone = parent_of(motion, bone)) {
        Trs local = motion_pose_at(&motion->bones[bone], time);
        place = matrix_multiply(matrix_from_trs(&local), place);
    }
    return place;
}

static bool travels(const Motion *motion, uint32_t index, bool counts_turns) {
    const BoneMotion *bone = &motion->bones[index];
    Matrix above = bone->driven ? place_at(motion, parent_of(motion, index), 0) : MATRIX_IDENTITY;
    for (const Trs *pose = bone->poses; pose < bone->poses + bone->count; pose++)
        if (vec3_length(matrix_direction(&above, vec3_subtract(pose->position, bone->poses->position))) >
                LEAST_TRAVEL ||
            (counts_turns && fabs(quat_dot(pose->rotation, bone->poses->rotation)) < 1 - LEAST_TRAVEL))
            return true;
    return false;
}

// Of several, the one that carries the most bones: a camera or a prop may move too.
static uint32_t find_traveller(const Motion *motion, bool counts_turns) {
    size_t count = motion->rig->bones.count;
    uint32_t *carried = ARENA_ARRAY(motion->arena, uint32_t, count);
    uint32_t best = NO_INDEX;
    for (uint32_t i = (uint32_t)count; i-- > 0;) {
        if (parent_of(motion, i) != NO_INDEX)
            carried[parent_of(motion, i)] += carried[i] + 1;
        if ((best == NO_INDEX || carried[i] >= carried[best]) && travels(motion, i, counts_turns))
            best = i;
    }
    return best;
}

// The part of a turn that is about Y.
static Quat heading_of(const Matrix *now, const Matrix *first_inverse) {
    Matrix change = matrix_multiply(*now, *first_inverse);
    Quat turn = trs_from_matrix(&change).rotation;
    return quat_normalize((Quat){{0, turn.v[1], 0, turn.v[3]}});
}

// It needs a pose wherever it or an ancestor has one.
static BoneMotion with_ancestors_times(const Motion *motion, uint32_t index) {
    VEC(double) times = {0};
    for (uint32_t bone = index; bone != NO_INDEX; bone = parent_of(motion, bone)) {
        for (size_t i = 0; i < motion->bones[bone].count; i++)
            VEC_PUSH(motion->arena, &times, motion->bones[bone].times[i]);
        times.count = times_unite(times.items, times.count);
    }
    return (BoneMotion){1U << TRACK_POSITION | 1U << TRACK_ROTATION, (uint32_t)times.count, times.items,
                        ARENA_RAW(motion->arena, Trs, times.count)};
}

bool motion_extract_root(Motion *motion, const RigClip *clip) {
    bool turns = clip->plain.flags & CLIP_TURNS_ROOT;
    uint32_t index = clip->plain.root != NO_INDEX ? clip->plain.root : find_traveller(motion, turns);
    if (index == NO_INDEX)
        return false;
    BoneMotion root = with_ancestors_times(motion, index);
    BoneMotion rest = {motion->bones[index].driven | (turns ? root.driven : 1U << TRACK_POSITION), root.count,
                       root.times, ARENA_RAW(motion->arena, Trs, root.count)};
    Matrix first = place_at(motion, index, 0);
    Matrix first_inverse = matrix_inverse(first);
    for (size_t i = 0; i < root.count; i++) {
        Matrix now = place_at(motion, index, root.times[i]);
        Trs travel = TRS_IDENTITY;
        travel.rotation = turns ? heading_of(&now, &first_inverse) : QUAT_IDENTITY;
        Matrix turn = matrix_from_quat(travel.rotation);
        travel.position = vec3_subtract(matrix_column(&now, 3), matrix_direction(&turn, matrix_column(&first, 3)));
        travel.position.v[1] *= clip->plain.flags & CLIP_LIFTS_ROOT ? 1 : 0;
        Matrix above =
            matrix_multiply(matrix_from_trs(&travel), place_at(motion, parent_of(motion, index), root.times[i]));
        Matrix local = matrix_multiply(matrix_inverse(above), now);
        root.poses[i] = travel;
        rest.poses[i] = motion_pose_at(&motion->bones[index], root.times[i]);
        rest.poses[i].position = matrix_column(&local, 3);
        if (turns)
            rest.poses[i] = trs_from_matrix(&local);
    }
    motion->root = root;
    motion->bones[index] = rest;
    return true;
}

static void match_bone(BoneMotion *bone, double duration) {
    Trs first = bone->poses[0];
    Trs last = bone->poses[bone->count - 1];
    Quat turn = quat_multiply(quat_conjugate(last.rotation), first.rotation);
    for (size_t i = 1; i < bone->count; i++) {
        Trs *pose = &bone->poses[i];
        double along = bone->times[i] / duration;
        pose->position = vec3_add(pose->position, vec3_scale(vec3_subtract(first.position, last.position), along));
        pose->rotation = quat_multiply(pose->rotation, quat_partway(QUAT_IDENTITY, turn, along));
        pose->scale = vec3_add(pose->scale, vec3_scale(vec3_subtract(first.scale, last.scale), along));
        pose->shear = vec3_add(pose->shear, vec3_scale(vec3_subtract(first.shear, last.shear), along));
    }
}

void motion_match_ends(Motion *motion) {
    for (size_t i = 0; i < motion->rig->bones.count; i++)
        match_bone(&motion->bones[i], motion->duration);
    for (size_t i = 0; i < motion->weights.count; i++) {
        WeightMotion *weight = &motion->weights.items[i];
        double gap = weight->weights[0] - weight->weights[weight->count - 1];
        for (size_t k = 1; k < weight->count; k++)
            weight->weights[k] += gap * weight->times[k] / motion->duration;
    }
}
