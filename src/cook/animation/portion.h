// The bones that matter to one clip. A scene may have a clip for each of thousands of props, and none may cost them
// all.
#pragma once

#include "scene/rig.h"

typedef struct Portions {
    const Scene *scene;
    const Rig *rig;
    IndexVec *children; // By bone.
    uint8_t *marks;     // By bone. Zero between clips.
    uint32_t *bone_of;  // By node, for the latest portion. It is stale for the nodes that its clip does not move.
} Portions;

Portions portions_make(Arena *arena, const Scene *scene, const Rig *rig);
// The bones that the clip moves, and all above and below them. It is valid until the next is taken.
Rig portions_take(Portions *portions, Arena *arena, const RigClip *clip);
