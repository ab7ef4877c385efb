// Unity's scenes, prefabs, materials and data assets.
#pragma once

#include "import/import.h"

// Binary ones too, so that reading can name the setting to change.
bool unity_recognises(Str bytes);

// The meshes and materials in the file. Each is named by its id.
void unity_read(Import *import);

Str unity_translate_prefab(Translation *translation);
Str unity_translate_data(Translation *translation);
Str unity_data_type(Translation *translation);
