// The settings of a node that steer generating and cooking. Properties set them first, then manifests, then scripts.
#pragma once

#include "generate/manifest.h"
#include "types/types.h"

struct SceneView;

typedef enum Setting {
    SETTING_EXCLUDE,
    SETTING_SPLIT,
    SETTING_KEEP_BONE,
    SETTING_LOD,
    SETTING_LOD_DISTANCE,
    SETTING_LOD_RATIOS,
    SETTING_LOD_ERRORS,
    SETTING_LOD_DISTANCES,
    SETTING_COLLIDER,
    SETTING_COLLISION_ONLY,
    SETTING_PHYSICS_MATERIAL,
    SETTING_OPTIMIZE,
    SETTING_MATERIAL,
    SETTING_MATERIAL_VALUES, // Part of a Material.
    SETTING_COUNT
} Setting;

typedef struct Steering {
    Value values[SETTING_COUNT];
} Steering;

// By node.
typedef struct Steerings {
    const Steering **own; // Null if it has none.
    bool *is_excluded;    // These two count what its ancestors have.
    Str *split;
    const Steering **of_materials; // By material: what its own properties say. Null if nothing.
} Steerings;

Steerings steerings_from_properties(struct SceneView *view);
// Leaves any other copy of `steerings` as it was.
void steerings_apply(Steerings *steerings, struct SceneView *view, const ManifestLayer *layer);
void steerings_inherit(Steerings *steerings, const struct SceneView *view);

// Whether the property is one of these settings.
bool steering_owns(Str property_name);

static inline bool steering_changes_material(const Steering *steering) {
    return steering && steering->values[SETTING_MATERIAL_VALUES].state != VALUE_UNSET;
}

// What it sets a field of Material to, or null.
const Value *steering_material_value(struct SceneView *view, const Steering *steering, const char *field);

// As a member of a manifest's "nodes".
void steering_write(JsonWriter *writer, struct SceneView *view, const Steering *steering);
