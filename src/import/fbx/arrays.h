// A record's numbers as an array, however they are stored: packed, deflated, or one value each as in FBX 6.
#pragma once

#include "import/fbx/records.h"

// Each is null for a record that is not there.
float *fbx_floats(const FbxFile *file, Arena *arena, FbxRecord record, uint32_t *count);
double *fbx_doubles(const FbxFile *file, Arena *arena, FbxRecord record, uint32_t *count);
// Negative numbers wrap, so one test catches them and those that are too large.
uint32_t *fbx_indices(const FbxFile *file, Arena *arena, FbxRecord record, uint32_t *count);
// Floats' bits: ASCII files write these as the integers with the same bits.
uint32_t *fbx_float_bits(const FbxFile *file, Arena *arena, FbxRecord record, uint32_t *count);
