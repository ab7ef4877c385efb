// IFC buildings. The rest of this folder is the program that reads them, since cutting solids has no bound on its cost.
#pragma once

#include "import/import.h"

bool ifc_is_zipped(Str bytes);
bool ifc_recognises(Str bytes);
void ifc_read(Import *import);
