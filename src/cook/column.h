// The values of one type, as the structs that the game has.
#pragma once

#include "cook/writer.h"

typedef struct Column {
    const Type *type;
    IndexVec rows;
    Buffer values;
    Buffer lists; // Until the column is written, a list's offset counts from the start of this.
} Column;

Column column_begin(const CookWriter *writer, const Type *type);

// `prefab` gives the rows of the entities that the value refers to, and is null for a data asset.
void column_add(CookWriter *writer, Column *column, const Value *value, const Prefab *prefab, Arena *scratch);

// Appends its rows, values and lists to the file, and gives up their memory.
pcf_column column_write(CookWriter *writer, Column *column);
