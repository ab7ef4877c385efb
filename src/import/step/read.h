// Mechanical STEP, through OpenCASCADE. The rest of this folder is the program that links it.
#pragma once

#include "import/import.h"

#define STEP_FIX "install OpenCASCADE (Debian: libocct-data-exchange-dev), and build Precast again"

void step_read(Import *import);
bool step_works(Arena *arena, Str *detail);
