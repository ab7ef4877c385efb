// A JSON Schema (draft 7) of prefabs and data assets, so that a text editor can complete and check them.
#pragma once

#include "types/types.h"

// Writes the schema's members into an object that the caller has begun.
void types_write_schema(JsonWriter *writer, const TypeSet *set);
