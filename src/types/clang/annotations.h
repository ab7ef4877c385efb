// The comments around a declaration, and the @words in them.
//
// Clang gives a declaration one comment, and hands a trailing /// to the next one. So the text is read here: the
// comment above and the one beside both count, in any style.
#pragma once

#include "base/diag.h"

typedef enum AnnotationKind {
    AT_COMPONENT,
    AT_ASSET,
    AT_BUILTIN,
    AT_FLAGS,
    AT_SKIP,
    AT_LAZY,
    AT_DEFAULT,
    AT_MIN,
    AT_MAX,
    AT_KIND,
    AT_KEY,
    AT_MAP,
    AT_SPACE,
    AT_WAS,
    AT_COUNT
} AnnotationKind;

typedef struct Annotations {
    bool has[AT_COUNT];
    Str values[AT_COUNT];
    StrVec former_names;
    Str doc;
    size_t offset; // Of the first comment, to tell whether two declarations share it.
} Annotations;

// `declaration` spans it in its file's text. `diags` may be null.
Annotations annotations_read(Arena *arena, Place declaration, Diags *diags);
