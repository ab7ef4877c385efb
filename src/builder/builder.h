// What the builder's files share.
#pragma once

#include <precast/build.h>

#include "live/pace.h"

struct pc_builder {
    Arena arena;
    ProjectOptions options; // Without a root if the description was wrong.
    Str folder;
    Graph graph;
    Lookout lookout;
    Str lock_path; // Stands for the state folder.
    Pace pace;
    Arena report_arena;
    pc_report report;
    Arena save_arena;
    bool has_news;
    bool owes_reload;
};

// builder.c. Cooks all that was saved before the call.
void builder_catch_up(pc_builder *builder);

// report.c
pc_report builder_report_of(Arena *arena, const Diags *diags);
