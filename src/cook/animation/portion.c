#include "cook/animation/portion.h"

enum { IS_TAKEN = 1, HAS_CHILDREN_TAKEN = 2 };

Portions portions_make(Arena *arena, const Scene *scene, const Rig *rig) {
    Portions portions = {scene, rig, ARENA_ARRAY(arena, IndexVec, rig->bones.count),
                         ARENA_ARRAY(arena, uint8_t, rig->bones.count),
                         arena_copy(arena, rig->bone_of, scene->nodes.count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < rig->bones.count; i++)
        if (rig->bones.items[i].plain.parent != NO_INDEX)
            VEC_PUSH(arena, &portions.children[rig->bones.items[i].plain.parent], i);
    return portions;
}

static void take_with_ancestors(Portions *portions, Arena *arena, uint32_t bone, IndexVec *taken) {
    for (; bone != NO_INDEX && !portions->marks[bone]; bone = portions->rig->bones.items[bone].plain.parent) {
        portions->marks[bone] = IS_TAKEN;
        VEC_PUSH(arena, taken, bone);
    }
}

static IndexVec bones_around(Portions *portions, Arena *arena, const Clip *source) {
    IndexVec waiting = {0};
    IndexVec taken = {0};
    for (size_t i = 0; i < source->tracks.count; i++)
        VEC_PUSH(arena, &waiting, portions->rig->bone_of[source->tracks.items[i].plain.node]);
    while (waiting.count) {
        uint32_t bone = waiting.items[--waiting.count];
        if (bone == NO_INDEX || portions->marks[bone] == HAS_CHILDREN_TAKEN)
            continue;
        take_with_ancestors(portions, arena, bone, &taken);
        portions->marks[bone] = HAS_CHILDREN_TAKEN;
        for (size_t i = 0; i < portions->children[bone].count; i++)
            VEC_PUSH(arena, &waiting, portions->children[bone].items[i]);
    }
    return taken;
}

static int compare_bones(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

Rig portions_take(Portions *portions, Arena *arena, const RigClip *clip) {
    const Rig *whole = portions->rig;
    // Root motion carries every bone.
    if (clip->plain.flags & CLIP_MOVES_ROOT)
        return *whole;
    IndexVec taken = bones_around(portions, arena, &portions->scene->clips.items[clip->plain.source]);
    VEC_SORT(&taken, compare_bones);
    Rig portion = {whole->conversion, .aliases = whole->aliases, .bone_of = portions->bone_of};
    for (uint32_t i = 0; i < taken.count; i++) {
        RigBone bone = whole->bones.items[taken.items[i]];
        portions->marks[taken.items[i]] = 0;
        portion.bone_of[bone.plain.node] = i;
        if (bone.plain.parent != NO_INDEX)
            bone.plain.parent = portion.bone_of[whole->bones.items[bone.plain.parent].plain.node];
        VEC_PUSH(arena, &portion.bones, bone);
    }
    return portion;
}
