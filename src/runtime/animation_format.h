// Cooked skeletons and clips.
//
// A clip knows no skeleton. Each bone has aliases, which are hashes of what another file may know it by, and a track
// goes to the bone that has the first of its own.
#ifndef PRECAST_RUNTIME_ANIMATION_FORMAT_H
#define PRECAST_RUNTIME_ANIMATION_FORMAT_H

#include <precast/animation.h>

#include "runtime/format.h"

typedef struct pcf_bone {
    uint32_t name;
    uint32_t parent;
    uint32_t first_weight;
    uint32_t weight_count;
    uint32_t first_joint;
    uint32_t joint_count;
} pcf_bone;

typedef struct pcf_alias {
    uint64_t hash; // For a name, its FNV-1a.
    uint32_t bone;
    uint32_t unused;
} pcf_alias;

typedef struct pcf_skeleton {
    pcf_span bones;        // pcf_bone
    pcf_span rest;         // pc_pose, by bone.
    pcf_span joints;       // pc_joint
    pcf_span weights;      // float
    pcf_span weight_names; // uint32_t, by weight.
    pcf_span aliases;      // pcf_alias, sorted by hash.
} pcf_skeleton;

typedef struct pcf_track {
    uint32_t kind;
    uint32_t bone;
    uint32_t shape;
    uint32_t first_alias;
    uint32_t alias_count;
    uint32_t first_number; // Its times, and then its values.
    uint32_t key_count;
} pcf_track;

enum { PCF_CLIP_LOOPS = 1, PCF_CLIP_HAS_ROOT_MOTION = 2 };

typedef struct pcf_clip {
    float duration;
    uint32_t flags;
    pcf_span tracks;  // pcf_track. Root motion is the last two.
    pcf_span aliases; // uint64_t
    pcf_span numbers; // float
} pcf_clip;

static inline uint32_t pcf_track_width(uint32_t kind) {
    return kind == PC_TRACK_WEIGHT ? 1 : kind == PC_TRACK_ROTATION ? 4 : 3;
}

// Each view, with what binding needs.
typedef struct pci_skeleton {
    pc_skeleton view;
    const pcf_alias *aliases;
    uint32_t alias_count;
} pci_skeleton;

typedef struct pci_clip {
    pc_clip view;
    const pcf_track *stored;
    const uint64_t *aliases;
} pci_clip;

#endif
