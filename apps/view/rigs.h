// Animators: their poses, the bones that follow them, and the meshes that they bend.
#pragma once

#include "view/stage.h"

// Reads a node's Animator, Bone and Skin. A new rig is at rest.
void rigs_read(Stage *stage, Node *node);
void rigs_forget(Stage *stage, Node *node);

bool rig_uses_any(const Rig *rig, const IdTable *assets);

// Samples each clip at this time since play began, and moves the bones. False if no pose has changed.
bool rigs_play(Stage *stage, double time);

// Gives each skin its rig's newest pose.
void rigs_bend_skins(Stage *stage);

// ---- bend.c. Vertices are bent on the CPU, which has no limit on joints, weights or shapes, and only when drawn.

typedef struct BentVertex {
    float position[3];
    float normal[3];
    float tangent[4];
} BentVertex;

struct Bend {
    pc_skin skin;
    uint64_t pose; // The number of the rig's pose that it has, or zero.
    LIST(float) palette;
    LIST(float) weights;
    ViewBounds box; // In the node's own space.
    GLuint buffer;
    const StoredMesh *buffered; // Null if the buffer is of an older pose.
};

// After a change of the palette or the weights.
void bend_fit(Bend *bend, StoredMesh *mesh);

// Null until it has a pose.
static inline const ViewBounds *bend_bounds(const Bend *bend) {
    return bend->pose ? &bend->box : NULL;
}

// Binds a buffer of BentVertex for the mesh, which may be any of the node's levels.
void bend_bind(Bend *bend, const StoredMesh *mesh);
