// From the names and ids of O3DE's products to the assets that they are made from.
#pragma once

#include "base/map.h"
#include "import/engine/translation.h"

typedef struct SceneGroups {
    Json json;
    VEC(Json) meshes;
    StrMap by_name; // In lower case, as a hint has it.
} SceneGroups;

typedef struct Model {
    Str asset;      // The part; or if there is none, a name that is missing. Empty for a null reference.
    Str scene;      // Only if it has no such part, and its prefab can stand in.
    Json materials; // By slot. The name is empty where generating fills it in.
    StrVec levels;  // The meshes of the coarser levels of detail.
    bool is_hull;
} Model;

// Set `translation`, and leave the rest zero.
typedef struct Sources {
    Translation *translation;
    bool is_listed;
    StrVec names;
    StrMap by_guid;
    StrMap groups_by_scene;
    VEC(SceneGroups) groups;
    StrMap by_folder; // From a folder's own name, in lower case, to `folders`.
    VEC(StrVec) folders;
    StrMap by_reference; // To `models`, since a search may go through a whole folder.
    VEC(Model) models;
} Sources;

// By a path from an asset root, in any case. A folder above `from` may be that root. Empty if there is no such asset.
Str sources_find(Sources *sources, Str from, Str path);

// Of an .azmodel, or of a .pxmesh.
Model sources_model(Sources *sources, Str from, Json reference, bool is_shape);

// Empty if nothing stands for it.
Str sources_material(Sources *sources, Str from, Json reference);
// Of any kind. Empty for a null reference, and for a file that is not cooked.
Str sources_asset(Sources *sources, Str from, Json reference);

typedef struct Procedural {
    Str scene; // If it is missing, the name that it would have.
    bool is_missing;
    Str name; // Both are a PrefabGroup's, and nothing for the default prefab.
    Json document;
} Procedural;

Procedural sources_procedural(Sources *sources, Str from, Str path);
