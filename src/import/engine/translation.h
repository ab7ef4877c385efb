// Another engine's file as the document that an author could have written: a prefab, or a data asset.
//
// Such a file is a scene too, for the sake of the meshes and materials in it. It is translated after every scene is
// generated, so it may ask for their parts. It reads the engine's other files itself, and never their documents.
#pragma once

#include "base/reader.h"
#include "import/engine/rules.h"
#include "scene/keys.h"

typedef struct Translation {
    Arena *arena;
    Reader *reader;
    Diags *diags;
    Str name; // As an asset.
    Str file;
    Str bytes;
    const TranslateRules *(*rules_for)(struct Translation *translation, Str name);
    // A scene's nodes as its prefab has them, without geometry. False if it has errors, which are reported.
    bool (*open_scene)(struct Translation *translation, Str name, const Scene **scene, const SceneKeys **keys);
    // JSON, or nothing: under "meshes" a scene's mesh groups with their materials by slot, and its O3DE manifest.
    Str (*read_groups)(struct Translation *translation, Str name);
} Translation;
