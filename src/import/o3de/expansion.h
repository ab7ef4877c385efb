// An O3DE prefab with its instances laid out: a level, and beside each entity what O3DE's patches address.
//
// A file's own entities, and those of its instances that it patches, are its touches. Only they are translated; the
// others stay the copies that the level made.
#pragma once

#include "import/engine/level.h"
#include "import/o3de/draft.h"
#include "import/o3de/sources.h"

#define CONTAINER "ContainerEntity"

typedef enum SlotKind {
    SLOT_HELPER, // Precast has added it, for a second collider or the like.
    SLOT_ENTITY,
    SLOT_CONTAINER
} SlotKind;

typedef enum HelperRole { HELPER_MODEL, HELPER_LIGHT, HELPER_CAMERA, HELPER_COLLIDER, HELPER_ROLE_COUNT } HelperRole;

typedef struct Helper {
    uint32_t distance; // From its owner, so that a copy of the level can share it.
    Str scene;         // That it is an instance of, if any.
} Helper;

typedef struct Helpers {
    VEC(Helper) by_role[HELPER_ROLE_COUNT];
} Helpers;

typedef struct Slot {
    SlotKind kind;
    Json json; // As the patches so far have left it.
    Trs pose;  // These two are as O3DE has them, before any entity is dropped or stretched.
    uint32_t parent;
    Vec3 stretch;     // A scale that its children do not get.
    Helpers *helpers; // May be null.
    bool is_deleted;  // By a patch.
    bool is_editor_only;
    bool is_generated; // Its components' keys are not known, so `json` has only what patches say.
} Slot;

typedef struct Touch {
    uint32_t entity;
    Str scope; // The aliases of the instances that lead to it.
    Draft draft;
    Place place;
    bool is_patched;
    bool has_new_components; // Other than its transform and the order of its children.
} Touch;

typedef struct Expansion Expansion;

typedef struct Instance {
    uint32_t root;
    const Expansion *source;
} Instance;

struct Expansion {
    struct Reading *reading;
    Level *level;
    Str from; // The asset whose file it is in.
    VEC(Slot) slots;
    StrMap entity_paths; // Only of what this file adds.
    StrMap instance_paths;
    VEC(Instance) instances;
    VEC(Touch) touches;
    IdMap touch_indices;
    const Helpers *former_helpers; // Of the entity that is being translated again.
    bool is_open;                  // Meeting it again is a loop.
    bool is_sound;
    bool is_missing;
};

// Set the first two, and leave the rest zero.
typedef struct Reading {
    Translation *translation;
    Sources sources;
    StrMap by_name;
    VEC(Expansion *) expansions;
    size_t depth;
    VEC(Json) defaults; // By known component. Each is parsed on first use.
} Reading;

// expansion.c. Null after an error.
const Level *expansion_of_document(Reading *reading, Str name, Str file, Json document);
// By aliases with slashes between them. NO_INDEX if there is none.
uint32_t expansion_find(const Expansion *expansion, Str path);
// The innermost on that path, and null if it has none. Its root counts from this level's.
Instance expansion_instance(const Expansion *expansion, Str path);
// The result is valid until the next call.
Touch *expansion_touch(Expansion *expansion, uint32_t entity, Str scope, Str alias, Place place);
// These return the new entity, or NO_INDEX after an error.
uint32_t expansion_add_entity(Expansion *expansion, Str scope, Str alias, Json json);
uint32_t expansion_add_instance(Expansion *expansion, Str scope, Str alias, Json json);
// Without `scene` it is empty, and with one it is an instance of that scene's prefab.
uint32_t expansion_add_helper(Expansion *expansion, uint32_t owner, Str key, Str name, Str scene);
Str alias_path(Arena *arena, Str scope, Str alias);

// helpers.c. Call these around an entity's translation. The last removes the former helpers that found no use.
void helpers_open(Expansion *expansion, uint32_t owner);
// The entity for the next of that role, or NO_INDEX after an error.
uint32_t helpers_take(Expansion *expansion, uint32_t owner, HelperRole role, Str scene);
void helpers_close(Expansion *expansion, uint32_t owner);

// patches.c
void patches_apply(Expansion *expansion, Str scope, Json patches);

// entities.c. Translates the touches, and places every entity.
void entities_translate(Expansion *expansion);
// NO_INDEX for a null reference, and for one that leads nowhere.
uint32_t entities_follow(const Expansion *expansion, Str scope, Json reference);

// components.c
// The real component, if it is wrapped.
Json component_unwrapped(Json component);
// Its type's name, also if the file gives only the UUID of a known one.
Str component_name(Json component);
// Whether it only says where the entity or its children are.
bool component_is_placing(Json component);
void components_translate(Expansion *expansion, const Touch *touch);
