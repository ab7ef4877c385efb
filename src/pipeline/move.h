// What the files that plan a move share.
#pragma once

#include "pipeline/plan.h"

typedef struct Renaming {
    Str from;
    Str to;
} Renaming;

typedef struct Mover {
    Plan *plan;
    Str from; // The name of the asset or folder.
    VEC(Renaming) names;
    StrMap by_name;         // From an old name, into `names`.
    StrMap steps_by_file;   // From a file that moves, into the plan's steps.
    StrMap freed;           // Files that are set aside.
    SourceSteps records;    // Are written last.
    Patterns image_folders; // As the settings will have them.
} Mover;

void mover_move_file(Mover *mover, Str from, Str to);
Str mover_destination(const Mover *mover, Str file);

// move_gltf.c. A .gltf file takes along the buffers that only it uses, and every URI goes on leading to its file.
void mover_take_buffers(Mover *mover);
void mover_mend_uris(Mover *mover);

// move_settings.c
void mover_follow_in_settings(Mover *mover);

// move_tables.c
void mover_warn_of_tables(Mover *mover);

// move_scenes.c
void mover_warn_of_scenes(Mover *mover);

// move_blend.c
void mover_warn_of_blend_files(Mover *mover);
