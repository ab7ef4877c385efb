// Results go to standard output; diagnostics and progress go to standard error, unless the result is JSON.
#pragma once

#include "precast/command.h"

void output_begin(Call *call);

// Prints what has gathered if that is much, so that a long result does not sit in memory.
void output_flush_some(Call *call);

// Returns the exit status.
int output_end(Call *call);

// Text for people, in which a name cannot steer the terminal.
void output_line(Call *call, size_t indent, const char *format, ...) PRINTF_LIKE(3);

// "s", unless the count is one.
const char *plural(size_t count);
