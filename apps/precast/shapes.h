// The JSON shapes that several commands share.
#pragma once

#include "scene/bounds.h"
#include "json/writer.h"

// Sixteen numbers, row by row.
void write_matrix(JsonWriter *writer, const Matrix *matrix);
// Null for null.
void write_bounds(JsonWriter *writer, const Bounds *bounds);
