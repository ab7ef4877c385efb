// Deltas: the few numbers that a revision changes in a cooked prefab, for pc_reload_bytes.
#pragma once

#include "cook/cook.h"
#include "prefab/edit/revision.h"

// Puts the revision into its prefab, and gives the delta, which is empty if no value has changed. False, and the prefab
// is as it was, if more than numbers, booleans and enums differ.
bool cook_delta(const CookRequest *request, Revision *revision, Str *delta);
