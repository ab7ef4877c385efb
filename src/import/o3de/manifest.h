// O3DE's scene manifests, from an .assetinfo file or from a script, as a layer of Precast's own.
#pragma once

#include "import/engine/translation.h"

#define ASSETINFO_SUFFIX ".assetinfo"

// Missing after an error. `is_the_files` says that the bytes have lines in `file`.
Json o3de_manifest_parse(Arena *arena, Str file, Str bytes, bool is_the_files, Diags *diags);

typedef struct ScriptRule {
    Json path;
    bool continues; // If the manifest that the script returns does not load.
} ScriptRule;

typedef VEC(ScriptRule) ScriptRules;

ScriptRules o3de_manifest_scripts(Arena *arena, Json manifest, Diags *diags);

typedef struct ManifestRequest {
    Json json; // May be missing.
    Str scene_name;
    const Scene *scene;
    const SceneKeys *keys;
    Diags *diags;
    bool has_defaults; // Unless it has a model, the scene gets O3DE's usual one.
} ManifestRequest;

// Both return a layer's JSON. The first adds what has no mapping to `unmapped`, and the second reports that. Prefabs
// name meshes, so the translation's `read_groups` must know the first one's result.
Str o3de_manifest_meshes(Arena *arena, const ManifestRequest *request, StrVec *unmapped);
Str o3de_manifest_prefabs(Translation *translation, Json manifest, const StrVec *unmapped);

// A group's name without what a part's cannot have.
Str o3de_part_name(Arena *arena, Str name);

// Missing unless it is a PrefabGroup with a document.
Json o3de_prefab_group_document(Json group);
Str o3de_prefab_group_name(Arena *arena, Json group);
