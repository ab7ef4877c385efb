// Other engines' files as documents that people edit: their translations, laid out, and on request all that they use.
//
// A dry build's query plans every file, and nothing is written until none of them is in another's way.
#pragma once

#include "pipeline/pipeline.h"

typedef struct Output {
    Str path;      // Absolute.
    Str source;    // The asset or file that it comes from. Empty for settings and types.
    Str bytes;     // Null for a copy.
    Str original;  // Of a copy. Absolute.
    bool is_there; // With these bytes, so it is left alone.
} Output;

typedef VEC(Output) Outputs;

typedef struct ConversionRequest {
    Str file; // A file, a package or a folder. Both are as the user typed them.
    Str out;
    bool with_dependencies;
    ProjectOptions project;
    PipelineOptions pipeline;
} ConversionRequest;

// Returns the files that are now in place. After an error there are none, but for a folder's that had no errors.
Outputs conversion_run(Arena *arena, const ConversionRequest *request, Diags *diags);
