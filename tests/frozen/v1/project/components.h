#pragma once

#include <precast/types.h>
#include <vectors.h>

typedef enum Team {
    TEAM_BLUE,
    TEAM_RED ///< @was TEAM_CRIMSON
} Team;

/// @flags
typedef enum Senses { SEES = 1, HEARS = 2 } Senses;

/// Can be damaged. @component @was Life
typedef struct Health {
    float max; ///< Hit points. @default 100 @min 0 @max 1000 @was hp
    Team team;
    pc_entity guard;
    pc_asset wreck; ///< @kind prefab @lazy
} Health;

typedef struct Item {
    pc_string name;
    int32_t count; ///< @default 1
} Item;

/// @component Bag
typedef struct GameBag {
    PC_LIST(Item) items; ///< @key name
    PC_LIST(pc_entity) friends;
    uint8_t sizes[SLOTS];
    char label[8];
    Senses senses;
    uint64_t serial;
    double weight;
    bool is_open;
    Vec3 offset; ///< @space point
    pc_value extra;
    pc_asset weapon; ///< @kind Weapon
    uint32_t cache;  ///< @skip
} GameBag;

/// @asset
typedef struct Weapon {
    pc_string title;
    int32_t damage; ///< @default 5
    float chance;
} Weapon;
