// Where an entity's values came from.
#pragma once

#include "prefab/resolve.h"

typedef struct Contribution {
    const char *kind; // "default", "scene", "manifest", "script", "placeholder", "prefab" or "override".
    Str file;         // Empty for a built-in default.
    uint32_t line;    // Zero if the file has none.
    Str value;        // JSON.
} Contribution;

typedef struct Explanation {
    VEC(Contribution) layers; // Innermost first.
    Str value;                // JSON of what they come to.
    bool is_removed;
} Explanation;

// `path` is "Health.max", "Health", "name" or the like, or empty for the whole entity. False after an error.
bool prefab_explain(Prefab *prefab, Str address, Str path, Explanation *explanation);
