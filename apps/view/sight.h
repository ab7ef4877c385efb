// What a camera or the sun sees of a stage: the nodes in its frustum, at their levels of detail, in batches.
#pragma once

#include "view/stage.h"

typedef struct Eye {
    mat4s place;
    mat4s to_clip; // Upside down, so that the picture's top row comes first.
    vec3s position;
    bool is_orthographic;
    float half_height; // At one metre, unless it is orthographic.
    float near_plane;
    float width; // In pixels.
    float height;
    float pixel_scale;
} Eye;

// Its far plane lies behind all of `bounds`.
Eye eye_of(const ViewFrame *frame, const ViewBounds *bounds);

static inline float eye_depth(const Eye *eye, vec3s point) {
    return glms_vec3_dot(glms_vec3_sub(eye->position, point), m4_column(&eye->place, 2));
}

// Replaces what `found` holds.
void find_in_frustum(const BoxTree *tree, const mat4s *to_clip, Pointers *found);

typedef struct Instance {
    float rows[3][4];
} Instance;

// Nodes that one call draws.
typedef struct Batch {
    Model *model;
    Bend *bend; // Then it has one node.
    bool is_mirrored;
    uint32_t first;
    uint32_t count;
    ViewBounds box;
} Batch;

// It starts as zeros.
typedef struct Sight {
    LIST(Batch) batches;
    LIST(Instance) instances;
    LIST(uint32_t) batch_of_node;
    bool has_levels;
} Sight;

// Keeps those of the nodes that are at their level, and batches them.
void sight_gather(Sight *sight, const Stage *stage, const Eye *eye, Pointers *nodes);
void sight_free(Sight *sight);
