// Scene files: bytes in, the neutral scene out.
#pragma once

#include "base/reader.h"
#include "scene/scene.h"

// Whether to take out the scale and quarter turn that Blender's FBX exporter puts on top-level nodes.
typedef enum Folding { FOLD_IF_PRESENT, FOLD_ALWAYS, FOLD_NEVER } Folding;

typedef struct ImportOptions {
    // For prefabs: lights and cameras point along -Z, and `folding` applies. Otherwise nodes keep the file's frames.
    bool for_prefabs;
    Folding folding;
} ImportOptions;

typedef struct ImportRequest {
    Str file; // Its extension names the format, and other files are looked for beside it.
    Str bytes;
    ImportOptions options;
    Reader *reader;
    Diags *diags;
    Str converted_to; // The extension that goes with the bytes, if a converter made them from the file.
} ImportRequest;

bool import_knows(Str file);
// The one that reads such a file. Empty if Precast does.
Str import_library(Str file);

// The scene may point into the request's bytes. Returns false after reporting an error.
bool import_scene(Arena *arena, const ImportRequest *request, Scene *scene);
