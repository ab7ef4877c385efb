// The files that a tool reads. It reads them itself, so each must be shown to have stayed the same while it ran.
#pragma once

#include "base/map.h"
#include "base/reader.h"
#include "build/run.h"

typedef struct ToolInput {
    Str path;
    FileStamp stamp; // Zero if it is missing.
    bool is_stamped; // Before this run of the tool.
    bool is_repeat;  // Another spelling of the one before.
} ToolInput;

// Set the first five, and leave the rest zero.
typedef struct ToolInputs {
    Arena *arena;
    FileSystem *fs;
    Str root;
    Run *run; // Null outside a build.
    Diags *diags;
    Reader *confines; // Set it if a .blend file may use only what is within this one's reach.
    VEC(ToolInput) files;
    StrMap by_path;
    int64_t start; // When the first file was stamped.
    bool has_seen_change;
    size_t folder_entries; // That have been added.
} ToolInputs;

// Reads a file, as an input of the job.
Found tool_inputs_read(ToolInputs *inputs, Str path);

// A path in the project is kept from the project's folder, however it is written.
void tool_inputs_add(ToolInputs *inputs, Str path);
// Adds a file and reads it now, so that it need not be read again before the tool starts.
Found tool_inputs_add_source(ToolInputs *inputs, Str path);
// Adds the file that an argument names, if there is one. In a build, `takes_folders` adds a folder too.
void tool_inputs_add_argument(ToolInputs *inputs, Str word, bool takes_folders);
// Adds what a depfile lists, except for files in the tool's temporary folder. An absolute path below `fixed` is
// known not to move with the checkout.
void tool_inputs_add_listed(ToolInputs *inputs, const StrVec *paths, Str temporary_folder, Str fixed);

// These go around each run of the tool. The second returns a file that may have changed meanwhile, or nothing.
void tool_inputs_begin(ToolInputs *inputs);
Str tool_inputs_end(ToolInputs *inputs);
