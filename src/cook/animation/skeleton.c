// A scene's bones at rest, with the joints and blend shapes of the meshes on them.
#include "cook/animation/animation.h"
#include "cook/space.h"
#include "cook/space_values.h"
#include "cook/writer.h"
#include "runtime/animation_format.h"

typedef struct SkeletonWriter {
    CookWriter file;
    const Scene *scene;
    const Rig *rig;
    const Space *space;
    VEC(pc_joint) joints;
    VEC(float) weights;
    IndexVec weight_names;
} SkeletonWriter;

static void store_floats(float *floats, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)numbers[i] + 0.0F;
}

static bool fits_floats(const SkeletonWriter *writer, const RigBone *bone, const Matrix *matrix) {
    const CookRequest *request = writer->file.request;
    if (!matrix_is_sound(matrix))
        diag_report(request->diags, DIAG_OUT_OF_RANGE, place_of_file(request->file),
                    "the bone \"%.*s\" has numbers that are too large for floats", STR_ARG(bone->name));
    return matrix_is_sound(matrix);
}

static pc_pose rest_of(const SkeletonWriter *writer, const RigBone *bone) {
    Trs local = writer->scene->nodes.items[bone->plain.node].local;
    pc_pose pose = {0};
    scene_convert_poses(&writer->rig->conversion, writer->scene, bone->plain.node, &local, 1);
    local = writer->space ? space_pose(writer->space, &local) : local;
    Matrix matrix = matrix_from_trs(&local);
    if (!fits_floats(writer, bone, &matrix))
        return pose;
    store_floats(pose.position, local.position.v, 3);
    store_floats(pose.rotation, quat_normalize(local.rotation).v, 4);
    store_floats(pose.scale, local.scale.v, 3);
    store_floats(pose.shear, local.shear.v, trs_is_sheared(&local) ? 3 : 0);
    return pose;
}

// A joint without a node leaves its vertices where they are in the mesh.
static void add_joints(SkeletonWriter *writer, uint32_t holder, const Skin *skin) {
    for (uint32_t i = 0; i < skin->joint_count && cook_spend(&writer->file, sizeof(pc_joint)); i++) {
        uint32_t node = skin->joints[i];
        pc_joint joint = {node == NO_INDEX ? holder : writer->rig->bone_of[node], {[15] = 1}};
        Matrix bind = node == NO_INDEX
                          ? MATRIX_IDENTITY
                          : scene_convert_bind(&writer->rig->conversion, writer->scene, node, skin->inverse_binds[i]);
        bind = writer->space ? space_matrix(writer->space, bind) : bind;
        if (!fits_floats(writer, &writer->rig->bones.items[joint.bone], &bind))
            return;
        for (size_t row = 0; row < 3; row++)
            store_floats(joint.inverse_bind + 4 * row, bind.m[row], 4);
        VEC_PUSH(writer->file.request->arena, &writer->joints, joint);
    }
}

static pcf_bone add_bone(SkeletonWriter *writer, uint32_t index) {
    Arena *arena = writer->file.request->arena;
    const RigBone *bone = &writer->rig->bones.items[index];
    const Node *node = &writer->scene->nodes.items[bone->plain.node];
    const Mesh *mesh = node->mesh == NO_INDEX ? &(Mesh){0} : &writer->scene->meshes.items[node->mesh];
    pcf_bone stored = {cook_string(&writer->file, bone->name), bone->plain.parent, (uint32_t)writer->weights.count,
                       (uint32_t)mesh->channel_count, .first_joint = (uint32_t)writer->joints.count};
    for (size_t i = 0; i < mesh->channel_count && cook_spend(&writer->file, 2 * sizeof(float)); i++) {
        VEC_PUSH(arena, &writer->weights, mesh->channels[i].weight);
        VEC_PUSH(arena, &writer->weight_names, cook_string(&writer->file, mesh->channels[i].name));
    }
    if (node->skin != NO_INDEX)
        add_joints(writer, index, &writer->scene->skins.items[node->skin]);
    stored.joint_count = (uint32_t)writer->joints.count - stored.first_joint;
    return stored;
}

static int compare_aliases(const void *a, const void *b) {
    return COMPARE(((const pcf_alias *)a)->hash, ((const pcf_alias *)b)->hash);
}

static pcf_span write_aliases(CookWriter *file, const Rig *rig) {
    pcf_span span = COOK_RESERVE(file, pcf_alias, rig->aliases.count);
    pcf_alias *aliases = COOK_AT(file, pcf_alias, span);
    for (uint32_t i = 0; i < rig->bones.count; i++)
        for (size_t k = 0, first = rig->bones.items[i].plain.first_alias; k < rig->bones.items[i].plain.alias_count;
             k++)
            aliases[first + k] = (pcf_alias){rig->aliases.items[first + k], i, 0};
    sort_items(aliases, span.count, sizeof *aliases, compare_aliases);
    return span;
}

Cooked cook_skeleton(const CookRequest *request, const Scene *scene, const Rig *rig) {
    SkeletonWriter writer = {cook_begin(request, sizeof(pcf_skeleton)), scene, rig, .space = cook_space(request)};
    CookWriter *file = &writer.file;
    pcf_skeleton body = {.bones = COOK_RESERVE(file, pcf_bone, rig->bones.count)};
    body.rest = COOK_RESERVE(file, pc_pose, rig->bones.count);
    for (uint32_t i = 0; i < rig->bones.count; i++) {
        COOK_AT(file, pcf_bone, body.bones)[i] = add_bone(&writer, i);
        COOK_AT(file, pc_pose, body.rest)[i] = rest_of(&writer, &rig->bones.items[i]);
    }
    body.joints = COOK_APPEND(file, pc_joint, writer.joints.items, writer.joints.count);
    body.weights = COOK_APPEND(file, float, writer.weights.items, writer.weights.count);
    body.weight_names = COOK_APPEND(file, uint32_t, writer.weight_names.items, writer.weight_names.count);
    body.aliases = write_aliases(file, rig);
    return cook_finish(file, PCF_SKELETON, &body, sizeof body);
}
