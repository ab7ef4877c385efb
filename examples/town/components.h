// The game's components. Precast reads this header, so there is nothing else to keep in step with it.
#pragma once

#include <precast/types.h>

typedef enum Team { TEAM_BLUE, TEAM_RED } Team;

/// Can be damaged. @component
typedef struct Health {
    float max;       ///< Hit points at spawn. @default 100 @min 0 @was hp
    Team team;       ///< @default TEAM_BLUE
    pc_entity guard; ///< Who answers an attack.
    pc_asset wreck;  ///< Spawned in its place. @kind prefab
} Health;

/// Lies over the whole level. @component
typedef struct Weather {
    float rain; ///< @min 0 @max 1
} Weather;
