// The objects of a Unity file that become parts of a scene.
#pragma once

#include "import/import.h"
#include "import/unity/files.h"

// Each adds one to the scene, or says why not.
void unity_read_mesh(Import *import, const YamlFile *file, const YamlDocument *mesh);
void unity_read_material(Import *import, const YamlFile *file, const YamlDocument *material);

// Whether Material can stand for it. Of any other, the properties with the usual names are read.
bool unity_knows_shader(UnityReference shader);

Str unity_part_key(Arena *arena, int64_t id);
