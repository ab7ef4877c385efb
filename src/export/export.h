// Cooked assets as files that other programs open.
#pragma once

#include "export/loaded.h"
#include "import/engine/rules.h"
#include "prefab/document.h"

typedef enum ExportFormat { EXPORT_GLB, EXPORT_KTX2, EXPORT_PNG, EXPORT_AERSCENE, EXPORT_FORMAT_COUNT } ExportFormat;

// By the name's ending. EXPORT_FORMAT_COUNT if it is none of theirs.
ExportFormat export_format_of(Str file);

// For LoadedAsset.changed_parts: the address of each "~~model" that an override reaches into, and "OBJECT~~collider"
// for each object whose colliders may have been changed.
StrMap export_find_changed_parts(Arena *arena, Arena *scratch, Reader *reader, PrefabRules rules, Str name);

// The bytes live in the asset's arena. Empty after an error. An .aerscene's usual transforms are those that it was read
// with.
Str export_asset(LoadedAsset *loaded, ExportFormat format, TransformSpace transforms, Diags *diags);
