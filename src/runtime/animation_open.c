// Checks cooked skeletons and clips, and gives their views.
#include "runtime/animation_format.h"
#include "runtime/opening.h"

#include <float.h>

static bool lies_within(uint64_t first, uint64_t count, pcf_span span) {
    return first + count <= span.count;
}

static bool open_bones(const pci_opening *opening, const pcf_skeleton *body, const pcf_bone *stored,
                       const pc_joint *joints, pc_bone_info *bones) {
    for (uint32_t i = 0; i < body->bones.count; i++) {
        const pcf_bone *bone = &stored[i];
        if (!pci_is_string(opening, bone->name) || (bone->parent >= i && bone->parent != PC_NO_BONE) ||
            !lies_within(bone->first_weight, bone->weight_count, body->weights) ||
            !lies_within(bone->first_joint, bone->joint_count, body->joints))
            return false;
        bones[i] = (pc_bone_info){pci_string(opening->load, bone->name),
                                  bone->parent,
                                  bone->first_weight,
                                  bone->weight_count,
                                  bone->joint_count,
                                  joints + bone->first_joint};
    }
    for (uint32_t i = 0; i < body->joints.count; i++)
        if (joints[i].bone >= body->bones.count)
            return false;
    return true;
}

static bool open_names(const pci_opening *opening, const pci_skeleton *skeleton, const uint32_t *stored,
                       const char **names) {
    for (uint32_t i = 0; i < skeleton->view.weight_count; i++) {
        if (!pci_is_string(opening, stored[i]))
            return false;
        names[i] = pci_string(opening->load, stored[i]);
    }
    for (uint32_t i = 0; i < skeleton->alias_count; i++)
        if (skeleton->aliases[i].bone >= skeleton->view.bone_count)
            return false;
    return true;
}

pc_status pci_open_skeleton(pci_opening *opening) {
    const pcf_skeleton *body = PCI_CLAIM_BODY(opening, pcf_skeleton);
    if (!body)
        return pci_damaged(opening, "its tables");
    const pcf_bone *stored = PCI_CLAIM(opening, body->bones, pcf_bone);
    const pc_pose *rest = PCI_CLAIM(opening, body->rest, pc_pose);
    const pc_joint *joints = PCI_CLAIM(opening, body->joints, pc_joint);
    const float *weights = PCI_CLAIM(opening, body->weights, float);
    const uint32_t *stored_names = PCI_CLAIM(opening, body->weight_names, uint32_t);
    const pcf_alias *aliases = PCI_CLAIM(opening, body->aliases, pcf_alias);
    if (!stored || !rest || !joints || !weights || !stored_names || !aliases || body->rest.count != body->bones.count ||
        body->weight_names.count != body->weights.count)
        return pci_damaged(opening, "its tables");
    pc_status status = pci_allocate_tables(opening, sizeof(pci_skeleton) + body->bones.count * sizeof(pc_bone_info) +
                                                        body->weights.count * sizeof(char *));
    if (status != PC_OK)
        return status;
    pci_skeleton *skeleton = (pci_skeleton *)opening->load->tables;
    pc_bone_info *bones = (pc_bone_info *)(void *)(skeleton + 1);
    const char **names = (const char **)(void *)(bones + body->bones.count);
    *skeleton = (pci_skeleton){
        {body->bones.count, body->weights.count, bones, rest, weights, names}, aliases, body->aliases.count};
    bool is_sound =
        open_bones(opening, body, stored, joints, bones) && open_names(opening, skeleton, stored_names, names);
    return is_sound ? PC_OK : pci_damaged(opening, "its bones");
}

static bool open_track(const pci_opening *opening, const pcf_clip *body, const pcf_track *stored, const float *numbers,
                       pc_track *track) {
    uint32_t width = pcf_track_width(stored->kind);
    if (stored->kind > PC_TRACK_WEIGHT || !pci_is_string(opening, stored->bone) ||
        !pci_is_string(opening, stored->shape) || stored->key_count == 0 ||
        !lies_within(stored->first_alias, stored->alias_count, body->aliases) ||
        !lies_within(stored->first_number, (uint64_t)stored->key_count * (1 + width), body->numbers))
        return false;
    const float *times = numbers + stored->first_number;
    *track = (pc_track){(pc_track_kind)stored->kind,
                        width,
                        stored->key_count,
                        pci_string(opening->load, stored->bone),
                        pci_string(opening->load, stored->shape),
                        times,
                        times + stored->key_count};
    return true;
}

pc_status pci_open_clip(pci_opening *opening) {
    const pcf_clip *body = PCI_CLAIM_BODY(opening, pcf_clip);
    if (!body)
        return pci_damaged(opening, "its tables");
    const pcf_track *stored = PCI_CLAIM(opening, body->tracks, pcf_track);
    const uint64_t *aliases = PCI_CLAIM(opening, body->aliases, uint64_t);
    const float *numbers = PCI_CLAIM(opening, body->numbers, float);
    uint32_t root_count = body->flags & PCF_CLIP_HAS_ROOT_MOTION ? 2 : 0;
    if (!stored || !aliases || !numbers || body->tracks.count < root_count ||
        !(body->duration >= 0 && body->duration <= FLT_MAX))
        return pci_damaged(opening, "its tables");
    pc_status status = pci_allocate_tables(opening, sizeof(pci_clip) + body->tracks.count * sizeof(pc_track));
    if (status != PC_OK)
        return status;
    pci_clip *clip = (pci_clip *)opening->load->tables;
    pc_track *tracks = (pc_track *)(void *)(clip + 1);
    for (uint32_t i = 0; i < body->tracks.count; i++)
        if (!open_track(opening, body, &stored[i], numbers, &tracks[i]))
            return pci_damaged(opening, "its tracks");
    uint32_t count = body->tracks.count - root_count;
    const pc_track *root = root_count ? tracks + count : NULL;
    if (root && (root[0].kind != PC_TRACK_POSITION || root[1].kind != PC_TRACK_ROTATION))
        return pci_damaged(opening, "its root motion");
    *clip = (pci_clip){{body->duration, (body->flags & PCF_CLIP_LOOPS) != 0, count, tracks, root}, stored, aliases};
    return PC_OK;
}

const pc_skeleton *pc_get_skeleton(const pc_context *context, pc_asset asset) {
    return (const pc_skeleton *)pci_find_view(context, asset, PCF_SKELETON);
}

const pc_clip *pc_get_clip(const pc_context *context, pc_asset asset) {
    return (const pc_clip *)pci_find_view(context, asset, PCF_CLIP);
}
