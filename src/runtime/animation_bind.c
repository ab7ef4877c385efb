// Finds bones by their aliases.
#include "runtime/animation_format.h"

#include <string.h>

static uint32_t bone_with_alias(const pc_skeleton *view, uint64_t hash) {
    const pci_skeleton *skeleton = (const pci_skeleton *)view;
    uint32_t low = 0;
    for (uint32_t high = skeleton->alias_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (skeleton->aliases[middle].hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low < skeleton->alias_count && skeleton->aliases[low].hash == hash ? skeleton->aliases[low].bone
                                                                              : PC_NO_BONE;
}

static const char *past_namespace(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon && colon[1] ? colon + 1 : name;
}

uint32_t pc_find_bone(const pc_skeleton *skeleton, const char *name) {
    uint32_t bone = bone_with_alias(skeleton, pc_asset_from_name(name));
    return bone != PC_NO_BONE ? bone : bone_with_alias(skeleton, pc_asset_from_name(past_namespace(name)));
}

// Tracks mostly come in the order of their weights, so the one after the last is tried first.
static uint32_t weight_called(const pc_skeleton *skeleton, const pc_bone_info *bone, const char *shape, uint32_t next) {
    uint32_t alike = PC_NO_BONE;
    if (next - bone->first_weight < bone->weight_count && strcmp(skeleton->weight_names[next], shape) == 0)
        return next;
    for (uint32_t i = bone->first_weight; i < bone->first_weight + bone->weight_count; i++) {
        if (strcmp(skeleton->weight_names[i], shape) == 0)
            return i;
        if (alike == PC_NO_BONE && strcmp(past_namespace(skeleton->weight_names[i]), past_namespace(shape)) == 0)
            alike = i;
    }
    return alike;
}

uint32_t pc_bind_clip(const pc_clip *clip, const pc_skeleton *skeleton, uint32_t *targets) {
    const pci_clip *whole = (const pci_clip *)clip;
    uint32_t unmatched = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const pcf_track *stored = &whole->stored[i];
        uint32_t target = PC_NO_BONE;
        for (uint32_t k = 0; k < stored->alias_count && target == PC_NO_BONE; k++) {
            target = bone_with_alias(skeleton, whole->aliases[stored->first_alias + k]);
            if (target != PC_NO_BONE && stored->kind == PC_TRACK_WEIGHT && skeleton->bones[target].weight_count == 0)
                target = PC_NO_BONE;
        }
        if (target != PC_NO_BONE && stored->kind == PC_TRACK_WEIGHT)
            target =
                weight_called(skeleton, &skeleton->bones[target], clip->tracks[i].shape, i ? targets[i - 1] + 1 : 0);
        targets[i] = target;
        unmatched += target == PC_NO_BONE;
    }
    return unmatched;
}
