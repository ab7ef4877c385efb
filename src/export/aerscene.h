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
    bool has_changed_colliders; // So a model's name would not bring them back as they are.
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

// aerscene_roles.c. Gives each row its role, and each object its model and its colliders.
void aer_assign_roles(AerWriting *writing);

// aerscene_components.c
// Where an object keeps a collider. It has room for one of each.
typedef enum ColliderSlot { SLOT_BOX, SLOT_SPHERE, SLOT_CAPSULE, SLOT_MESH, SLOT_BUILTIN, SLOT_NONE } ColliderSlot;
ColliderSlot aer_collider_slot(AerWriting *writing, uint32_t row);
// Whether the name that the object was read with stands for its nested model, or for this row's collider.
bool aer_names_model(AerWriting *writing, uint32_t object);
bool aer_names_collider(AerWriting *writing, uint32_t object, uint32_t row);
// Adds all that exist, and over them what was kept under this prefix.
void aer_write_components(AerWriting *writing, uint32_t row, const char *prefix, Outline *object);
void aer_write_vector(JsonWriter *writer, const double *numbers, size_t count);
// The items of an entity's Properties.values.
Fields aer_properties(AerWriting *writing, uint32_t row);
