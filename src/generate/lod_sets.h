// Which of a prefab's entities are levels of detail that an artist made, and of which entity.
#pragma once

#include "generate/generator.h"

#define NO_THRESHOLD (-1.0)

typedef struct LodLevel {
    const Placement *placement;
    uint32_t number;
    double threshold;
} LodLevel;

typedef struct LodSet {
    uint32_t holder;
    VEC(LodLevel) levels; // Finest first.
    bool is_group;        // It is one of the scene's LOD groups. Otherwise settings make it.
    bool by_screen_size;
    bool starts_with_holder;
} LodSet;

typedef struct LodSets LodSets;

// The levels whose Lod this entity has. Null if there are none.
const LodSet *lod_set_of(const Subject *subject);

// Such a level starts inactive, so that a game which does not switch levels draws only the finest.
bool is_coarser_level(const Subject *subject);
