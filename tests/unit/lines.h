// For the programs that a test drives through their standard input.
#pragma once

#include "base/str.h"

#include <stdio.h>

// Empty at the end.
static inline Str read_line(Arena *arena) {
    Buffer line = {.arena = arena};
    for (int next = 0; next != '\n' && (next = getchar()) != EOF;)
        buffer_add_char(&line, (char)next);
    return buffer_text(&line);
}
