// One entity's body, and its geoms.
#pragma once

#include "physics/solids.h"
#include "view/stage.h"

typedef struct Body Body;

typedef struct BodyPart {
    Solid solid;
    Body *body;
    pc_entity entity;
    uint32_t leaf;
} BodyPart;

struct Body {
    mat4s offset; // From its node's own space to the body's.
    pc_entity entity;
    dBodyID moving; // Null unless it is dynamic.
    uint64_t step;  // The last one in which it was listed as awake,
    bool is_done;   // and whether its contacts have been found in that.
    LIST(BodyPart) parts;
};

// Null if it has nothing to simulate. Its parts are not in a tree yet.
Body *body_create(const Stage *stage, dWorldID world, const Node *node);
void body_destroy(Body *body, BoxTree *tree);

// For one that is not dynamic: puts its geoms where their nodes are.
void body_follow_nodes(Body *body, const Stage *stage);

void body_update_tree(Body *body, BoxTree *tree);

// Of a dynamic one's node.
mat4s body_world(const Body *body);
