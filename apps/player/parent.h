// The player's end of the channel to `precast play`.
#pragma once

#include "player/talk.h"

bool parent_read_order(PlayOrder *order);

// Returns the program's exit status.
int parent_report(PlayReport report, const void *bytes);
int parent_report_failure(bool lacks_part, const char *what, const char *why);

// Waits so long at most, and no longer once `handle` has input. It may be negative. False if the parent has gone.
bool parent_wait(intptr_t handle, int milliseconds);
