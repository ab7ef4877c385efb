// Shader programs, each compiled when it is first needed. A material pays only for the features that it has.
#pragma once

#include "view/store.h"

typedef enum Shader { SHADER_SURFACE, SHADER_SKY, SHADER_GRID, SHADER_OUTLINE, SHADER_STROKES, SHADER_SMOOTH } Shader;

// Of the surface shader. The bits below these are one for each MapKind.
typedef enum Feature {
    FEATURE_TINTED = 1 << MAP_COUNT,
    FEATURE_MASKED = FEATURE_TINTED << 1,
    FEATURE_BLENDED = FEATURE_TINTED << 2,
    FEATURE_UNLIT = FEATURE_TINTED << 3,
    FEATURE_FACETED = FEATURE_TINTED << 4,
    FEATURE_LAMPS = FEATURE_TINTED << 5,
    FEATURE_FLAT = FEATURE_TINTED << 6
} Feature;

enum { SHADOW_UNIT = MAP_COUNT };

typedef struct Program {
    GLuint name;
    GLint pass_to_clip;
    GLint unpack;
    GLint uv_rows;
    GLint material;
    GLint lamps;
    GLint lamp_count;
} Program;

// It starts as zeros.
typedef struct Programs {
    IdTable made;
    char problem[512]; // What the compiler said of one that failed.
} Programs;

const Program *programs_use(Programs *programs, Shader shader, unsigned features);
void programs_free(Programs *programs);
