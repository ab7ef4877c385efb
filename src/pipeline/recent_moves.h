// Where prefabs and data assets have lately been moved, so that an editing session that has one open can follow it.
#pragma once

#include "pipeline/sources.h"

// Before the steps are taken. It is only state, so a failure is none of theirs.
void recent_moves_remember(Arena *arena, const Project *project, const SourceSteps *steps);

// Where the moves since that time have taken a file that is now missing. Empty if they have not.
Str recent_moves_follow(Arena *arena, const Project *project, Str file, int64_t since);
