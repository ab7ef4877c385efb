// Unity's files, and how one names an object in another: by the guid in that one's .meta, and an id within it.
#pragma once

#include "base/map.h"
#include "base/reader.h"
#include "import/unity/yaml.h"

#define META_SUFFIX ".meta"
#define UNITY_ASSETS "Assets"
#define UNITY_PACKAGES "Packages"
#define UNITY_SETTINGS "ProjectSettings"

enum { GUID_SIZE = 32 };

typedef enum UnityClass {
    UNITY_GAME_OBJECT = 1,
    UNITY_TRANSFORM = 4,
    UNITY_CAMERA = 20,
    UNITY_MATERIAL = 21,
    UNITY_MESH_RENDERER = 23,
    UNITY_MESH_FILTER = 33,
    UNITY_MESH = 43,
    UNITY_RIGIDBODY = 54,
    UNITY_MESH_COLLIDER = 64,
    UNITY_BOX_COLLIDER = 65,
    UNITY_ANIMATION_CLIP = 74,
    UNITY_ANIMATOR = 95,
    UNITY_LIGHT = 108,
    UNITY_MONO_BEHAVIOUR = 114,
    UNITY_SPHERE_COLLIDER = 135,
    UNITY_CAPSULE_COLLIDER = 136,
    UNITY_SKINNED_MESH_RENDERER = 137,
    UNITY_CHARACTER_CONTROLLER = 143,
    UNITY_LOD_GROUP = 205,
    UNITY_RECT_TRANSFORM = 224,
    UNITY_PREFAB_INSTANCE = 1001,
    UNITY_SCENE_ROOTS = 1660057539
} UnityClass;

typedef struct UnityReference {
    int64_t id; // Zero is null.
    Str guid;   // Empty within a file.
} UnityReference;

UnityReference unity_reference(const Yaml *value);
bool unity_is_built_in(UnityReference reference);

// The name of the asset that has the guid, which may be missing itself; for one that no .meta has, "missing-GUID".
// If several have it, the nearest to the file that asks.
Str unity_asset_name(Arena *arena, Reader *reader, Str guid, Str asking_file);

// Of a .meta's text. Empty if it has none.
Str unity_meta_guid(Str text);

// Both are false if there is no such asset, and after an error. The second gives the importer's settings.
bool unity_read_asset(Arena *arena, Reader *reader, Str name, Diags *diags, YamlFile *parsed);
bool unity_read_meta(Arena *arena, Reader *reader, Str name, Diags *diags, YamlFile *meta, const Yaml **importer);

// The first of that class. Null if there is none.
const YamlDocument *unity_first_document(const YamlFile *file, UnityClass class_id);
