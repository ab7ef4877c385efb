// Runs tech artists' Python in child processes, which ask for what they need and answer with one more manifest layer.
//
// python/precast/_link.py describes the messages. Nothing but that package speaks them, so they may change.
#pragma once

#include "generate/generate.h"

enum { SCRIPT_USUAL_SECONDS = 60 };

// Idle processes. Threads share it.
typedef struct ScriptPool ScriptPool;

ScriptPool *script_pool_create(Arena *arena, Str project_root);
void script_pool_destroy(ScriptPool *pool);

// The interpreter that scripts will get.
Str script_python(Arena *arena);
// `detail` is its version, or why it cannot be used.
bool script_python_works(Arena *arena, Str *detail);

typedef struct Debugging {
    bool is_interactive; // The script has the terminal, and no time limit.
    bool wants_pdb;
    uint16_t debugpy_port; // Zero for none.
} Debugging;

typedef struct ScriptRequest {
    StrVec scripts;    // From the project's folder. They run in turn.
    size_t o3de_count; // So many of the first are O3DE's. Python tells that of the others by their text.
    bool continues;    // If the last of those returns a manifest that does not load.
    double seconds;
    Debugging debugging;
} ScriptRequest;

typedef struct Emitted {
    Str name;
    Str bytes;
} Emitted;

typedef struct Generated {
    Generation *generation;
    StrVec prefabs; // Their documents, in the order of the generation's.
    VEC(Emitted) files;
} Generated;

// Generates the scene's prefabs, through the scripts if there are any. False after an error.
bool script_generate(ScriptPool *pool, const ScriptRequest *request, SceneView *view, Generated *generated);

// Answers a parent Python process until it closes the channel.
void script_serve(Views *views, Str project_root, Str scene_name);
