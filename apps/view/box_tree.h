// A balanced tree of boxes. Moving one costs the logarithm of their number, and a search what it finds.
#pragma once

#include "view/boxes.h"
#include "view/containers.h"

typedef struct BoxBranch {
    ViewBounds box;
    uint32_t parent; // Of a spare one: the next spare one.
    uint32_t children[2];
    uint32_t height; // Zero for a leaf.
    void *item;
} BoxBranch;

// It starts as zeros. Branch zero is none.
typedef struct BoxTree {
    LIST(BoxBranch) branches;
    uint32_t root;
    uint32_t spare;
} BoxTree;

// Adds, moves or, with a box that is not sound, takes out. `leaf` starts at zero, and is the item's to keep.
void box_tree_set(BoxTree *tree, uint32_t *leaf, ViewBounds box, void *item);

ViewBounds box_tree_bounds(const BoxTree *tree);

// Both replace what `found` holds. A plane's normal points inwards.
void box_tree_find_in_planes(const BoxTree *tree, const vec4s planes[6], Pointers *found);
void box_tree_find_in_box(const BoxTree *tree, const ViewBounds *box, Pointers *found);

void box_tree_free(BoxTree *tree);
