// An asset as a game has it. This goes through the runtime, so it shows what was cooked and not what was meant.
#pragma once

#include <precast/world.h>

#include "cook/space.h"
#include "types/unpack.h"

// An entity of a prefab that has been spawned.
typedef struct LoadedRow {
    uint32_t parent;
    uint32_t depth;
    Trs local; // Both in the platform's space.
    Matrix world;
} LoadedRow;

// Set the members up to `space`, and leave the rest zero.
typedef struct LoadedAsset {
    Unpacker unpacker; // Only its arena, which may be reset whenever no value is in use.
    Arena *arena;
    const TypeSet *types;
    Str name;
    StrMap changed_parts; // Only for writing an .aerscene.
    const Space *space;   // That it is cooked in.
    pc_asset asset;
    pc_context *context;
    pc_world *world;
    const pc_prefab *prefab; // From here on, once it is spawned.
    const pc_entity *entities;
    LoadedRow *rows;
    uint32_t row_count;
    IdMap rows_by_entity;
} LoadedAsset;

// Close it whatever this returns. After any failure, loaded_report_failure says why.
bool loaded_open(LoadedAsset *loaded, Str folder);
bool loaded_spawn(LoadedAsset *loaded);
void loaded_report_failure(const LoadedAsset *loaded, Diags *diags);
void loaded_close(LoadedAsset *loaded);

// In the unpacker's arena.
Str loaded_address(const LoadedAsset *loaded, uint32_t row);

// A value that is read by its fields' names, since a game's stand-in for a built-in may lack some, or keep them in
// other types. Every function accepts one that is missing.
typedef struct Fields {
    const Type *type; // Null if it is missing.
    Value value;
} Fields;

// Each is missing unless the type plays that built-in's part.
Fields loaded_component(LoadedAsset *loaded, uint32_t row, const char *type_name);
Fields loaded_data(LoadedAsset *loaded, pc_asset asset, const char *type_name);

Fields fields_get(Fields fields, const char *name);
uint32_t fields_count(Fields list);
Fields fields_item(Fields list, uint32_t index);

// Also of a boolean.
double fields_number(Fields fields, const char *name, double fallback);
// Leaves those that it lacks as they are.
void fields_numbers(Fields fields, const char *name, double *numbers, size_t count);
// A string, or an asset's or an enumerator's name.
Str fields_text(Fields fields, const char *name);
// Of the entity that it refers to, or NO_INDEX.
uint32_t fields_row(Fields entity);
