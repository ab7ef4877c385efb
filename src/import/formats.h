// Scene files: bytes in, the neutral scene out.
#pragma once

#include "import/engine/translation.h"

// Whether to take out the scale and quarter turn that Blender's FBX exporter puts on top-level nodes.
typedef enum Folding { FOLD_IF_PRESENT, FOLD_ALWAYS, FOLD_NEVER } Folding;

typedef struct ImportOptions {
    // For prefabs: lights and cameras point along -Z, and `folding` applies. Otherwise nodes keep the file's frames.
    bool for_prefabs;
    Folding folding;
    // As Unity reads an FBX file: meshes keep the file's axes, and a node's origin is its pivot.
    bool as_unity;
    bool ignores_unit;
    bool sorts_by_name;
    double tolerance; // How many metres a facet may lie from a curved surface.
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

// These go by the file's name. An engine's file is translated, and what it stands for is a prefab unless it is data.
bool import_translates(Str file);
bool import_gives_data(Str file);

// The file must have been imported. Both return nothing after an error; the second is for data, and names its type.
Str import_translate(Translation *translation);
Str import_translated_type(Translation *translation);
