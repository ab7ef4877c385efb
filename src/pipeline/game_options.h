// How a game names its project to the builder and to the editing tools.
#pragma once

#include <precast/build.h>

#include "pipeline/project.h"

// Every path is made absolute, since the game may change its folder later. After an error there is no root.
void game_options_read(Arena *arena, const pc_builder_desc *desc, Diags *diags, ProjectOptions *options);
