// The running program: where it is installed, its terminal, and the libraries that it loads on first use.
#pragma once

#include "base/str.h"

#include <stdio.h>

// Call it first in main. Returns the arguments in UTF-8, and makes the standard streams pass bytes as they are.
StrVec os_start(Arena *arena, int count, char **arguments);

// Of the environment, in UTF-8. Its data is null if it is not set.
Str os_variable(Arena *arena, const char *name);

Str os_program_path(Arena *arena);

// A path below the folder that holds bin/, so that an installation can move.
Str os_installed_path(Arena *arena, const char *path);

// Zero unless the stream is a terminal that understands escape codes.
size_t os_terminal_width(FILE *stream);

typedef struct Library Library;
typedef void (*AnyFunction)(void);

// A library stays loaded for good. On failure `reason` says why.
Library *os_library_open(Arena *arena, const char *name, Str *reason);
AnyFunction os_library_function(Library *library, const char *name);

// The first page of a shared library, which holds its build id. If it is not loaded yet, it is looked for where the
// loader would, without loading it; `folder` is where it was when Precast was built. Empty if there is none.
Str os_library_head(Arena *arena, const char *name, const char *folder);

// A function of one of Precast's own optional modules.
AnyFunction os_module_function(Arena *arena, const char *module, const char *name, Str *reason);

// Different in every process and on every call.
uint64_t os_random(void);
