// What is to be cooked of a scene's motion: which nodes are its skeleton's bones, and which clips there are.
#pragma once

#include "base/wire.h"
#include "scene/convert.h"

typedef struct RigBone {
    Str name;
    struct {
        uint32_t node;
        uint32_t parent; // A bone.
        uint32_t first_alias;
        uint32_t alias_count;
    } plain;
    bool can_move; // This file's clips, or another's, are likely to move it. It is not saved.
} RigBone;

enum { CLIP_LOOPS = 1, CLIP_MATCHES_ENDS = 2, CLIP_MOVES_ROOT = 4, CLIP_TURNS_ROOT = 8, CLIP_LIFTS_ROOT = 16 };

typedef struct RigClip {
    Str key;
    struct {
        double start; // Seconds into its source.
        double end;
        double error;    // Metres.
        uint32_t source; // A clip of the scene.
        uint32_t root;   // The bone that root motion is taken from. NO_INDEX for the first that travels.
        uint64_t flags;
    } plain;
} RigClip;

typedef struct Rig {
    Conversion conversion;
    VEC(RigBone) bones;    // Parents first. None for a scene that has no skeleton.
    VEC(uint64_t) aliases; // No two bones share one, and each has its surest first.
    VEC(RigClip) clips;
    uint32_t *bone_of; // By node. It is not saved.
} Rig;

Str rig_save(Arena *arena, const Rig *rig);
Rig rig_load(Arena *arena, Str bytes, size_t node_count);
