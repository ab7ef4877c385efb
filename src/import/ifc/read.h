// IFC buildings. A program of its own reads them, since a small file can ask for any amount of time and memory.
#pragma once

#include "import/import.h"

bool ifc_recognises(Str bytes);
void ifc_read(Import *import);
