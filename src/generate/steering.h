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
    SETTING_PREFAB,
    SETTING_DEFINE,
    SETTING_TAGS,
    SETTING_LAYER,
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
    bool *is_excluded;    // These three count what its ancestors have.
    Str *split;
    uint32_t *definer;             // The node whose prefab it is part of, or NO_INDEX for the scene's own.
    const Steering **of_materials; // By material: what its own properties say. Null if nothing.
} Steerings;

Steerings steerings_from_properties(struct SceneView *view);
// Leaves any other copy of `steerings` as it was.
void steerings_apply(Steerings *steerings, struct SceneView *view, const ManifestLayer *layer);
void steerings_inherit(Steerings *steerings, const struct SceneView *view);

// Whether the property is one of these settings, or the stamp.
bool steering_owns(Str property_name);

static inline bool steering_changes_material(const Steering *steering) {
    return steering && steering->values[SETTING_MATERIAL_VALUES].state != VALUE_UNSET;
}

// What it sets a field of Material to, or null.
const Value *steering_material_value(struct SceneView *view, const Steering *steering, const char *field);

// The "prefab", "tags" and "layer" that it gives an entity, but for those that `said` has. It may be null.
void steering_write_facts(JsonWriter *writer, const struct SceneView *view, const Steering *steering, Json said);

// As a member of a manifest's "nodes".
void steering_write(JsonWriter *writer, struct SceneView *view, const Steering *steering);
