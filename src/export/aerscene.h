// A spawned prefab as an .aerscene. What the files of its writer share.
#pragma once

#include "export/loaded.h"
#include "export/outline.h"
#include "import/aerscene/format.h"
#include "import/engine/rules.h"

typedef enum RowRole {
    ROW_OBJECT,
    ROW_COLLIDER, // These two belong to their parent's object.
    ROW_MODEL,
    ROW_IN_MODEL
} RowRole;

typedef struct AerRow {
    RowRole role;
    int64_t id;
    Trs world; // In Unity's space, as Unity gives it: without shear.
    IndexVec colliders;
    bool has_model;
} AerRow;

typedef struct AerWriting {
    ValueNames names;
    Arena *arena;
    Arena *scratch; // For one object.
    Diags *diags;
    LoadedAsset *loaded;
    Space to_unity;
    AerRow *rows;
    StrMap spellings; // Into the next.
    StrVec spelt;
} AerWriting;

// aerscene.c. Empty after an error.
Str export_aerscene(LoadedAsset *loaded, TransformSpace transforms, Diags *diags);

// aerscene_components.c
// Adds all that exist, and over them what was kept under this prefix.
void aer_write_components(AerWriting *writing, uint32_t row, const char *prefix, Outline *object);
void aer_write_vector(JsonWriter *writer, const double *numbers, size_t count);
// The items of an entity's Properties.values.
Fields aer_properties(AerWriting *writing, uint32_t row);
