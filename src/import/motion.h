// The last step of every import: leaves skins, blend shapes and clips such that cooking need not check them.
#pragma once

#include "import/import.h"

void import_finish_motion(Import *import);
