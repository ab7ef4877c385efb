// What the files that match nodes share.
//
// Matching goes from sure evidence to weak. Stamps and exact places come first. Then each matched pair settles its
// children, by their local transforms and then by their names. What is left is scored against the few nodes that are
// near it or named like it, and is matched only with a clear margin. Each match is evidence for the next round.
#pragma once

#include "prefab/identity/buckets.h"
#include "prefab/identity/match.h"

// No search looks at more nodes than this, which keeps the cost linear. In a larger crowd, that evidence is unused.
enum { CROWD = 32 };

typedef struct Item {
    const Marks *marks;
    const Pose *pose;
    Str name;
    uint64_t name_hash;
    uint64_t subtree;       // Of its own and its descendants' local signatures.
    uint64_t named_subtree; // The same, with names.
    uint64_t stack;         // Of its own, and of the empties that sit right on it.
    uint32_t parent;
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t child_count;
    uint32_t partner;
    uint32_t first_edge; // Of a recorded node, its edges are in a row; of a new one, in a chain.
    uint32_t edge_count;
    bool is_gone;
    bool is_stacked; // An empty that is in the same place as an empty parent or child.
    bool is_held;    // It is in a path match that is in doubt.
} Item;

// Its root is one more item, after the nodes.
typedef struct Tree {
    Item *items;
    uint32_t count;
    IndexVec order; // Parents first, from the root.
} Tree;

// The evidence that a recorded node is a new one.
typedef struct Edge {
    uint32_t before;
    uint32_t after;
    uint32_t next;  // Of the same new node.
    float likeness; // Of the signatures alone.
    float score;    // With names.
    float place;
    bool is_exact;
    bool is_anchored; // By more than looking alike, which identical props do too.
    bool fits_well;   // By its likeness.
    bool has_its_path;
    const char *reason;
} Edge;

typedef struct Tallies {
    Buckets names;
    Buckets shapes;
    Buckets mesh_names;
} Tallies;

typedef struct NodeMatcher {
    Arena arena;
    Arena round; // For the indices and edges of one round.
    Arena scratch;
    Tree before;
    Tree after;
    Fate *fates;
    IndexVec unvisited; // Matched nodes of `before`, whose children are next.
    size_t match_count;
    Matrix shift;
    bool has_shift;
    double extent;
    double tolerance;
    bool has_tallies;
    Tallies tallies[2]; // Of the live nodes before, and of those after.
    Buckets index;      // Of the unmatched new nodes.
    IdMap reach_levels; // By shape.
    IdMap affixes;      // That matched nodes have gained or lost.
    VEC(Edge) edges;
} NodeMatcher;

static inline bool is_unmatched(const Item *item) {
    return item->partner == NO_INDEX;
}

static inline Vec3 position_of(const Item *item) {
    return matrix_column(&item->pose->world, 3);
}

// An add-on gives every new object a new stamp, so only the path can outweigh one.
static inline bool have_other_stamps(const Item *old, const Item *new) {
    return old->marks->stamp && new->marks->stamp && old->marks->stamp != new->marks->stamp;
}

#define EACH_CHILD(child, tree, parent)                                           \
    for (uint32_t child = (tree)->items[parent].first_child; (child) != NO_INDEX; \
         (child) = (tree)->items[child].next_sibling)

// trees.c
Tree tree_of_record(Arena *arena, const Identities *recorded);
Tree tree_of_scene(Arena *arena, const ThingList *nodes);
double tree_extent(const Tree *tree);

// places.c
void grid_add(Arena *arena, Buckets *grid, uint64_t salt, double cell, Vec3 point, uint32_t index);
// Adds those within half a cell of the point, and others. False, and nothing added, in a crowd.
bool grid_search(Arena *arena, const Buckets *grid, uint64_t salt, double cell, Vec3 point, double radius,
                 IndexVec *found);
bool is_same_place(const Matrix *a, const Matrix *b, double tolerance);
uint64_t shape_salt(const Item *item);
void find_shift(NodeMatcher *matcher);
void match_exactly(NodeMatcher *matcher, bool takes_gone);

bool is_believable(const NodeMatcher *matcher, uint32_t before, uint32_t after);

// evidence.c
#define FITS_WELL 7.0F
const Tallies *tallies_of(NodeMatcher *matcher);
// A hash of the prefix or suffix that tells two names apart. Zero if they differ otherwise, or not at all.
uint64_t affix_between(Str a, Str b);
// Both are fractions of the children: those that are matched to the other's, and those that only look like them.
typedef struct Kinship {
    double matched;
    double alike;
} Kinship;
Kinship kinship_of(const NodeMatcher *matcher, uint32_t before, uint32_t after);
void index_unmatched(NodeMatcher *matcher);
// Finds the node's candidates, and weighs each.
void survey(NodeMatcher *matcher, uint32_t before);

// nodes.c
void pair_up(NodeMatcher *matcher, uint32_t before, uint32_t after);
