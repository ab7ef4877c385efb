#include "view/rigs.h"

#include <precast/animation.h>

struct Rig {
    pc_animator animator;
    bool repeats;
    double time;
    uint64_t pose; // A number that no other pose on the stage has had.
    pc_pose *poses;
    float *weights;
    float *matrices;
    uint32_t *targets;
};

static void set_pose(Stage *stage, Rig *rig, const pc_clip *clip, double time) {
    const pc_skeleton *skeleton = pc_get_skeleton(stage->context, rig->animator.skeleton);
    for (uint32_t i = 0; i < skeleton->bone_count; i++)
        rig->poses[i] = skeleton->rest[i];
    for (uint32_t i = 0; i < skeleton->weight_count; i++)
        rig->weights[i] = skeleton->rest_weights[i];
    if (clip)
        pc_sample_clip(clip, rig->targets, time, rig->poses, rig->weights);
    pc_pose_matrices(skeleton, rig->poses, rig->matrices);
    rig->time = clip ? time : NAN;
    rig->pose = ++stage->version;
    stage->has_new_poses = true;
}

// A model that is shown by itself has no clip to start with, so it repeats its first.
static Rig *read_rig(Stage *stage, const Node *node) {
    pc_animator animator;
    if (!builtins_component(stage->builtins, stage->world, node->entity, BUILTIN_ANIMATOR, &animator))
        return NULL;
    const pc_skeleton *skeleton = pc_get_skeleton(stage->context, animator.skeleton);
    if (!skeleton)
        return NULL;
    bool repeats = !animator.clip && animator.clips.count && !node->parent;
    if (repeats) {
        pc_named_clip first;
        builtins_item(stage->builtins, BUILTIN_CLIP_ITEM, animator.clips.items, 0, &first);
        animator.clip = first.clip;
    }
    const pc_clip *clip = pc_get_clip(stage->context, animator.clip);
    Rig *rig = NEW(Rig, 1);
    *rig = (Rig){animator,
                 repeats,
                 .poses = NEW(pc_pose, skeleton->bone_count),
                 .weights = NEW(float, skeleton->weight_count),
                 .matrices = NEW(float, (size_t)skeleton->bone_count * 16),
                 .targets = clip ? NEW(uint32_t, clip->track_count) : NULL};
    if (clip)
        pc_bind_clip(clip, skeleton, rig->targets);
    set_pose(stage, rig, NULL, 0);
    return rig;
}

void rigs_forget(Stage *stage, Node *node) {
    if (node->rig) {
        free(node->rig->poses);
        free(node->rig->weights);
        free(node->rig->matrices);
        free(node->rig->targets);
    }
    if (node->bend) {
        glDeleteBuffers(1, &node->bend->buffer);
        free(node->bend->palette.items);
        free(node->bend->weights.items);
    }
    free(node->rig);
    free(node->bend);
    node->rig = NULL;
    node->bend = NULL;
    node->bone = (pc_bone){0};
    id_table_set(&stage->rigged, node->entity, NULL);
}

void rigs_read(Stage *stage, Node *node) {
    pc_skin skin;
    rigs_forget(stage, node);
    node->rig = read_rig(stage, node);
    builtins_component(stage->builtins, stage->world, node->entity, BUILTIN_BONE, &node->bone);
    if (node->model && builtins_component(stage->builtins, stage->world, node->entity, BUILTIN_SKIN, &skin)) {
        node->bend = NEW(Bend, 1);
        node->bend->skin = skin;
        stage->has_new_poses = true;
    }
    if (node->rig || node->bend || node->bone.animator)
        id_table_set(&stage->rigged, node->entity, node);
}

bool rig_uses_any(const Rig *rig, const IdTable *assets) {
    return id_table_get(assets, rig->animator.skeleton) || id_table_get(assets, rig->animator.clip);
}

// Null unless that entity has a rig with this bone.
static const pc_skeleton *find_rig(const Stage *stage, pc_entity animator, uint32_t bone, const Rig **rig) {
    const Node *owner = stage_node(stage, animator);
    *rig = owner ? owner->rig : NULL;
    const pc_skeleton *skeleton = *rig ? pc_get_skeleton(stage->context, (*rig)->animator.skeleton) : NULL;
    return skeleton && bone < skeleton->bone_count ? skeleton : NULL;
}

static mat4s matrix_of_pose(const pc_pose *pose) {
    static const pc_bone_info LONE = {.parent = PC_NO_BONE};
    float rows[16];
    pc_pose_matrices(&(pc_skeleton){.bone_count = 1, .bones = &LONE}, pose, rows);
    return m4_of_rows(rows);
}

static void play_rig(Stage *stage, Rig *rig, double time) {
    const pc_clip *clip = rig->targets ? pc_get_clip(stage->context, rig->animator.clip) : NULL;
    if (!clip)
        return;
    time *= rig->animator.speed;
    if (!clip->loops)
        time = rig->repeats && clip->duration > 0 ? fmod(time, clip->duration) : fmin(fmax(time, 0), clip->duration);
    if (time != rig->time)
        set_pose(stage, rig, clip, time);
}

bool rigs_play(Stage *stage, double time) {
    uint64_t before = stage->version;
    ID_TABLE_EACH (Node, node, &stage->rigged)
        if (node->rig && node->is_shown)
            play_rig(stage, node->rig, time);
    ID_TABLE_EACH (Node, node, &stage->rigged) {
        const Rig *rig;
        if (!find_rig(stage, node->bone.animator, node->bone.index, &rig) || rig->pose <= before)
            continue;
        node->local = matrix_of_pose(&rig->poses[node->bone.index]);
        stage_touch(stage, node, DIRT_POSED);
    }
    return stage->version != before;
}

void rigs_bend_skins(Stage *stage) {
    ID_TABLE_EACH (Node, node, &stage->rigged) {
        Bend *bend = node->bend;
        const Rig *rig;
        const pc_skeleton *skeleton = bend ? find_rig(stage, bend->skin.animator, bend->skin.bone, &rig) : NULL;
        if (!skeleton || bend->pose == rig->pose || !node->model->mesh->view)
            continue;
        const pc_bone_info *bone = &skeleton->bones[bend->skin.bone];
        LIST_RESERVE(&bend->palette, bend->palette.count = (size_t)bone->joint_count * 16);
        LIST_RESERVE(&bend->weights, bend->weights.count = bone->weight_count);
        pc_skin_matrices(skeleton, bend->skin.bone, rig->matrices, bend->palette.items);
        for (uint32_t i = 0; i < bone->weight_count; i++)
            bend->weights.items[i] = rig->weights[bone->first_weight + i];
        bend->pose = rig->pose;
        bend_fit(bend, node->model->mesh);
        stage_touch(stage, node, DIRT_POSED);
    }
}
