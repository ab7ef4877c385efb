// A scene as the documents that an author could have written: its default prefab, and its materials.
#pragma once

#include "base/reader.h"
#include "scene/keys.h"

typedef struct GenerateRequest {
    Str name; // The scene's, as an asset.
    Str file;
    const Scene *scene; // Its outline is enough. Its instances must be expanded.
    SceneKeys keys;
    Reader *reader;
    Diags *diags;
} GenerateRequest;

// Both return JSON, which is of no use if an error was reported.
Str generate_prefab(Arena *arena, const GenerateRequest *request);
Str generate_material(Arena *arena, const Material *material);

// Warns if a type of the game's has taken the name of a built-in that the scene needs.
bool generate_can_use(const GenerateRequest *request, const char *builtin);
