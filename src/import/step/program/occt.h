// What OpenCASCADE makes of a STEP file, as plain data that lasts until the program ends.
//
// Lengths are in millimetres, with the file's axes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct OcctColour {
    bool is_set;
    float linear[4];
} OcctColour;

typedef struct OcctFace {
    OcctColour colour; // Its own, or its solid's.
    size_t vertex_count;
    size_t triangle_count;
    const double *positions;
    const float *normals;
    const uint32_t *triangles;
} OcctFace;

typedef struct OcctUse {
    const struct OcctPart *part;
    const char *name;
    OcctColour colour;
    double place[3][4];
} OcctUse;

// An assembly has uses, and any other part has faces. One that is no product has null for its texts.
typedef struct OcctPart {
    const char *name;
    const char *number;
    const char *description;
    OcctColour colour;
    const OcctUse *uses;
    size_t use_count;
    const OcctFace *faces;
    size_t face_count;
} OcctPart;

typedef struct OcctModel {
    const char *error;      // Null if it was read.
    const char *other_file; // One that holds some of its parts. Then nothing is read.
    const OcctUse *roots;
    size_t root_count;
    size_t lost_faces; // They could not be tessellated.
    size_t faults;     // Entities that could not be read.
} OcctModel;

OcctModel occt_read(const char *text, size_t size, double tolerance, double widest_facet);

#ifdef __cplusplus
}
#endif
