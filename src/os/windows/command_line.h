// Within os: a program's arguments and environment, as Windows takes them.
#pragma once

#include "os/windows/win32.h"

typedef struct CommandLine {
    const wchar_t *program; // For a batch file, cmd.exe.
    wchar_t *text;          // Null for a batch file that would take a word for code.
} CommandLine;

// One line that the program's C library splits into `words` again. The first is spelt as `program`.
CommandLine command_line(Arena *arena, const wchar_t *program, const StrVec *words);

// Null for our own.
wchar_t *environment_block(Arena *arena, const StrVec *variables);
