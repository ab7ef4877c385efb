// Within os: a program's arguments and environment, as Windows takes them.
#pragma once

#include "os/windows/win32.h"

// One line that the program's C library splits into `words` again. The first is spelt as `program`. Null for a batch
// file that would take one for code.
wchar_t *command_line(Arena *arena, const wchar_t *program, const StrVec *words);

// Null for our own.
wchar_t *environment_block(Arena *arena, const StrVec *variables);
