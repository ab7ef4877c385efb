// Finds the valid names nearest to a wrong one.
#pragma once

#include "base/str.h"

enum { SUGGESTION_LIMIT = 8 };

// Set `wrong`, and leave the rest zero.
typedef struct Suggestions {
    Str wrong;
    size_t count;
    size_t offered;
    Str names[SUGGESTION_LIMIT]; // Nearest first.
    size_t distances[SUGGESTION_LIMIT];
} Suggestions;

void suggest_offer(Suggestions *suggestions, Str name);
// An asset with the same stem is close, in any folder. One with another stem and another extension is passed over.
void suggest_offer_asset(Suggestions *suggestions, Str name);
void suggest_offer_all(Suggestions *suggestions, const char *const *names);

// Whether the nearest name is a slip of the hand away.
bool suggest_is_close(const Suggestions *suggestions);

// The end of a message: `; did you mean "x"?`, a short list of names, or nothing.
Str suggest_text(Arena *arena, const Suggestions *suggestions);
