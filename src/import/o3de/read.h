// O3DE's .prefab files.
#pragma once

#include "import/engine/translation.h"

bool o3de_prefab_recognises(Str bytes);
Str o3de_prefab_translate(Translation *translation);
