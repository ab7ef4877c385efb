// What a scene has that prefabs can refer to, each with a signature by which the next export can know it again.
//
// Signatures are rounded, so they survive a trip through text and the noise of another exporter.
#pragma once

#include "scene/bounds.h"

// In the order of their words. A bone is a node.
typedef enum ThingKind { THING_CLIP, THING_MATERIAL, THING_MESH, THING_NODE, THING_SLOT, THING_KIND_COUNT } ThingKind;

// It ends with a null.
extern const char *const THING_WORDS[];

// A hash of zero stands for none.
typedef struct Marks {
    uint64_t shape; // Of geometry, a material's values or a clip's keys.
    uint64_t users; // Of a part: the keys of what uses it. Of a slot: its material's.
    uint64_t properties;
    uint64_t mesh_name;
    uint64_t stamp; // The properties precast.id, GlobalId and MaxHandle.
    uint64_t global_id;
    uint64_t handle;
} Marks;

typedef struct Pose {
    Matrix local;
    Matrix world;
    Bounds box;    // Of its mesh, in its own space.
    uint64_t kind; // A NodeKind.
} Pose;

typedef struct Signature {
    Marks marks;
    const Pose *pose; // Only nodes have one.
} Signature;

typedef struct Thing {
    Str name;        // One step of a path, without a suffix.
    uint32_t parent; // Of a node; a slot's mesh.
    uint32_t uses;   // A node's mesh; a slot's material.
    Signature signature;
} Thing;

typedef VEC(Thing) ThingList;

// Each list is in the scene's order, and slots go mesh by mesh.
typedef struct Things {
    ThingList of[THING_KIND_COUNT];
} Things;

Things things_of_scene(Arena *arena, const Scene *scene);
Str things_save(Arena *arena, const Things *things);
Things things_load(Arena *arena, Str bytes);

Matrix matrix_rounded(Matrix matrix);

// For combining hashes. The order counts.
static inline uint64_t hash_mix(uint64_t a, uint64_t b) {
    uint64_t bits = (a ^ a >> 29) * 0xbf58476d1ce4e5b9ULL + b + 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ bits >> 32) * 0x94d049bb133111ebULL;
    return bits ^ bits >> 31;
}

uint64_t signature_hash(const Signature *signature);
