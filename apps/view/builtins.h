// Reads the built-in types as <precast/components.h> declares them, whatever struct the game has put in their place.
#pragma once

#include "view/view.h"

#include <precast/components.h>
#include <precast/world.h>

typedef enum Builtin {
    BUILTIN_MESH,
    BUILTIN_LIGHT,
    BUILTIN_CAMERA,
    BUILTIN_COLLIDER,
    BUILTIN_MORE_COLLIDERS,
    BUILTIN_RIGID_BODY,
    BUILTIN_LOD,
    BUILTIN_ANIMATOR,
    BUILTIN_BONE,
    BUILTIN_SKIN,
    BUILTIN_MATERIAL,
    BUILTIN_SLOT_ITEM, // From here on, the items of those types' lists.
    BUILTIN_COLLIDER_ITEM,
    BUILTIN_LEVEL_ITEM,
    BUILTIN_CLIP_ITEM,
    BUILTIN_COUNT
} Builtin;

typedef struct Builtins Builtins;

// Free it with `free`.
Builtins *builtins_bind(const ViewDesc *desc);

// What a change of the type at this index of the layout table means for drawing and for play.
typedef enum TypeEffect { EFFECT_NONE, EFFECT_CHANGES, EFFECT_MOVES } TypeEffect;
TypeEffect builtins_effect(const Builtins *builtins, uint32_t type);

// A field that the game's struct lacks gets its default. A list's items stay the game's, for builtins_item.
bool builtins_component(const Builtins *builtins, const pc_world *world, pc_entity entity, Builtin builtin, void *out);
// If the asset is no loaded Material, it gives false and all the defaults.
bool builtins_material(const Builtins *builtins, const pc_context *context, pc_asset asset, pc_material *out);
void builtins_item(const Builtins *builtins, Builtin item, const void *items, size_t index, void *out);
