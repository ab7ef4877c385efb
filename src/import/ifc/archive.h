// The model inside an .ifczip file.
#pragma once

#include "import/import.h"

// It lasts until the import ends.
Str unzip_model(Import *import, Str bytes);
