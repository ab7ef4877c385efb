// Whether the clips that an Animator names fit its skeleton.
#pragma once

#include "cook/cook.h"

// Adds "CLIP\nSKELETON" for each clip from another file than the skeleton's.
void animator_list_bindings(Arena *arena, const Component *animator, StrMap *seen, StrVec *bindings);

// Binds the cooked files as a game would, and warns of tracks that fit nothing. The request names the clip.
void binding_check(const CookRequest *request, Str clip, Str skeleton_name, Str skeleton);
