// Draws a sight's meshes.
#pragma once

#include "view/lighting.h"
#include "view/programs.h"

// One instance of a part that is blended.
typedef struct Pane {
    float depth;
    uint32_t batch;
    uint32_t instance;
    uint32_t part;
} Pane;

typedef struct Surfaces {
    Programs *programs;
    GLuint vertex_array;
    GLuint instances;
    GLuint samplers[3][3][2]; // By the wraps in U and V, and by whether it is magnified without filtering.
    LIST(Pane) panes;
} Surfaces;

typedef enum PassKind { PASS_COLOR, PASS_SHADOW, PASS_MASK } PassKind;

typedef struct Pass {
    PassKind kind;
    Store *store;
    const Sight *sight;
    const mat4s *to_clip;
    const Eye *eye; // These three are for PASS_COLOR.
    const Lighting *lighting;
    ViewCounts *counts;
} Pass;

void surfaces_create(Surfaces *surfaces, Programs *programs);
void surfaces_free(Surfaces *surfaces);

// What is blended casts no shadow. In colour it is left to the next function, which draws it from back to front.
void surfaces_draw(Surfaces *surfaces, const Pass *pass);
void surfaces_draw_blended(Surfaces *surfaces, const Pass *pass);
