// Translating a scene or prefab: every file that it nests is expanded once, as Unity would, and copied where it is
// placed.
#pragma once

#include "import/engine/level.h"
#include "import/unity/files.h"

typedef struct UnityPrefab UnityPrefab;

// A GameObject or one of its components.
typedef struct UnityObject {
    Yaml body; // With every override so far.
    uint32_t class_id;
    uint32_t entity;
    uint32_t instance; // NO_INDEX if it is the file's own.
    bool is_removed;
    bool is_changed; // By this file.
} UnityObject;

// Beside each entity of the level.
typedef struct UnityEntity {
    uint32_t game_object; // Both may be NO_INDEX.
    uint32_t transform;
    uint32_t lod_group; // If it is coarse: the entity whose LODGroup says so.
    bool is_changed;    // Its components are, other than its Transform.
    bool is_renamed;    // By this file.
    bool is_coarse;     // It is a level of detail that starts inactive.
} UnityEntity;

typedef struct UnityInstance {
    const YamlDocument *document;
    const UnityPrefab *source;
    uint32_t first_object;
    uint32_t first_entity;
} UnityInstance;

typedef struct UnityId {
    int64_t id;
    uint32_t object;
} UnityId;

struct UnityPrefab {
    struct Unity *unity;
    Level *level;
    YamlFile file;
    VEC(UnityObject) objects;
    VEC(UnityEntity) entities;
    VEC(UnityInstance) instances;
    IdMap instances_by_id;
    VEC(UnityId) ids; // An object may have several.
    IdMap by_id;
    IdMap copied;  // The lists of items that this file may change, by their addresses.
    IdMap managed; // Where the [SerializeReference] objects are in their lists, for those that overrides reach.
    IdMap documents;
    StrMap warned;
    StrVec parts; // A model's meshes, materials and clips.
    IdMap parts_by_id;
    Str unread; // Its name, if it is in a format that Precast does not read. Its level is then the placeholder.
    bool is_model;
    bool is_open;
    bool is_unknown; // It is missing or has errors, so it is only a root.
    bool has_unknown_ids;
};

typedef struct Unity {
    Translation *translation;
    Arena *arena;
    Reader *reader;
    VEC(UnityPrefab *) prefabs;
    StrMap by_name;
    size_t depth;
    size_t items_left; // For what overrides add to lists.
    bool has_failed;
    bool has_layers;
    StrVec layers;
} Unity;

// load.c
// A prefab or a model, by its name as an asset. Null if it would contain itself.
const UnityPrefab *unity_load(Unity *unity, Str name);

// model_objects.c. Expands a model as Unity imports it. False if it has errors.
bool unity_expand_model(UnityPrefab *prefab);

// expand.c. Fills the level from `file`, and finishes it.
bool unity_expand(UnityPrefab *prefab, bool is_scene);
void unity_add_id(UnityPrefab *prefab, int64_t id, uint32_t object);
// Of an object that this file names. Both give NO_INDEX if there is none.
uint32_t unity_find_object(const UnityPrefab *prefab, const Yaml *reference);
uint32_t unity_find_entity(const UnityPrefab *prefab, const Yaml *reference);

// overrides.c
void unity_apply_overrides(UnityPrefab *prefab, const UnityInstance *instance);
// By an id in its source. NO_INDEX if there is none.
uint32_t unity_object_in(const UnityInstance *instance, int64_t id);

// property_paths.c. The value that a path such as "items.Array.data[2].name" leads to, made ready to be changed.
// Null if it is past the end of a list.
Yaml *unity_open_path(UnityPrefab *prefab, Yaml *body, Str path);
void unity_resize_list(UnityPrefab *prefab, Yaml *list, const Yaml *size);

// hierarchy.c
void unity_link_entities(UnityPrefab *prefab);
// After the level is finished.
void unity_place_rectangles(UnityPrefab *prefab);

// One object that is being translated.
typedef struct UnitySubject {
    UnityPrefab *prefab;
    uint32_t object; // NO_INDEX for a data asset.
    const Yaml *body;
} UnitySubject;

// references.c. A reference counts from the file that wrote it, which may be one that this one nests.
uint32_t unity_entity_of(UnitySubject subject, const Yaml *reference);
// Empty if it is null, or of no use to the game.
Str unity_asset_of(UnitySubject subject, const Yaml *reference, UnityClass expected);
Place unity_place(UnitySubject subject, const Yaml *value);
// Counts it, unless the object is just as a nested file has it.
void unity_count_unmapped(UnitySubject subject, Str what);
// Warns, once, that a placeholder stands in for an asset in a format that Precast does not read.
void unity_report_unread(UnityPrefab *prefab, Str name, Place place);
// True the first time that it is given a topic.
bool unity_first_warning(UnityPrefab *prefab, Str topic);

// entities.c. Gives the level's entities all that their objects say.
void unity_translate_entities(UnityPrefab *prefab);

// The components of one GameObject that Unity would run.
typedef struct UnityComponents {
    UnityPrefab *prefab;
    uint32_t entity;
    IndexVec objects;
} UnityComponents;

UnitySubject unity_subject(UnityPrefab *prefab, uint32_t object);
// Its body is null if there is none.
UnitySubject unity_find_component(const UnityComponents *components, UnityClass class_id);
// Sets a built-in from the fields that `write` gives.
void unity_set(UnitySubject subject, const char *name,
               void (*write)(UnitySubject subject, const void *user, JsonWriter *writer), const void *user);

// visuals.c, physics.c and scripts.c. Each sets what its part of the components come to.
void unity_translate_visuals(const UnityComponents *components);
void unity_translate_physics(const UnityComponents *components);
void unity_translate_script(UnitySubject subject);

// The class's name, or if that is unknown, a text that a rule can map.
Str unity_script_name(UnitySubject subject);
Str unity_script_fields(UnitySubject subject, Str name, const Type *type);
