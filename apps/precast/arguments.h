// The command line, and the help that describes it.
#pragma once

#include "precast/command.h"

// Options may come before or after the command and its operands. Reports the first thing that is wrong.
void arguments_parse(Call *call, StrVec arguments);

// Of the call's command, or of the whole program if it has none.
Str arguments_help(const Call *call);
