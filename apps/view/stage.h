// A spawned prefab, ready to be drawn: a node for each entity, and trees of their boxes.
//
// The stage is the host that the prefab is spawned into, in front of the built-in world. So it hears of each change
// that a reload makes, and works only on those entities. Play moves nodes alone, and leaves the world as the file has
// it.
#pragma once

#include "view/box_tree.h"
#include "view/store.h"

typedef enum TreeKind { TREE_MESHES, TREE_MARKS, TREE_COLLIDERS, TREE_COUNT } TreeKind;

// What a node waits for. Each also places it anew, with all below it.
typedef enum Dirt {
    DIRT_POSED = 1,  // Play has moved it.
    DIRT_EDITED = 2, // Its components are read again.
    DIRT_MOVED = 4   // Its place in the file counts again.
} Dirt;

typedef struct Level {
    pc_entity entity;
    Model *model; // If the entity is the Lod's own.
    float threshold;
} Level;

typedef struct Levels {
    bool by_screen_size;
    bool names_itself;
    bool has_box;
    ViewBounds box; // Around all levels.
    uint32_t count;
    Level items[];
} Levels;

enum { MOST_LEVELS = 32 };

typedef struct Rig Rig;
typedef struct Bend Bend;

typedef struct Node Node;
struct Node {
    mat4s local;
    mat4s world;             // From its own space, with the platform's axes and unit, to the sources' world.
    ViewBounds box;          // Of its mesh, in the world.
    ViewBounds collider_box; // In its own space.
    Node *parent;
    pc_entity entity;
    uint64_t id;
    uint32_t leaves[TREE_COUNT];
    unsigned dirt;
    bool is_active; // Its own flag.
    bool is_shown;
    bool is_mirrored;
    bool is_camera;
    bool has_rigid_body;
    bool is_driven; // Physics sets `world`.
    bool was_moved; // In the file, when it was last placed.
    Model *model;
    pc_light *light;
    Levels *levels;
    Node *scope;        // The nearest one with levels, from this one up.
    Node *gate;         // The one whose level decides whether this is drawn.
    uint32_t gate_mask; // The levels at which it is.
    pc_entity body;     // The nearest one with a RigidBody, from this one up.
    Rig *rig;
    Bend *bend;
    pc_bone bone;
};

// The way from the sources' space to the platform's, and back.
typedef struct Spaces {
    mat4s to_platform;
    mat4s to_sources;
    float metres_per_unit;
} Spaces;

typedef struct Stage {
    Spaces spaces;
    pc_context *context;
    const Builtins *builtins;
    pc_asset asset;
    pc_instance instance; // Zero if the asset is no prefab.
    struct Specimen *specimen;
    pc_world *world;
    pc_host host;
    pc_host flat_host; // In which nothing has a parent.
    Store store;
    IdTable nodes; // By entity, like the next three.
    IdTable lights;
    IdTable suns;
    IdTable rigged; // Those with an Animator, a Bone or a Skin.
    BoxTree trees[TREE_COUNT];
    Ids dirty;
    bool has_new_poses;
    bool has_new_lights;
    float brightest_lamp; // Candela.
    uint64_t version;     // It grows with every change.
    bool is_playing;
    Ids changed_bodies; // While it plays: for physics to make anew,
    Ids moved_bodies;   // and to put where their nodes are.
} Stage;

// Null if it fails. Then pc_error_message says why, unless `problem` is set.
Stage *stage_spawn(pc_context *context, const Builtins *builtins, const Spaces *spaces, pc_asset asset,
                   const char **problem);
void stage_despawn(Stage *stage);

// After each poll.
void stage_follow(Stage *stage, pc_events events);

void stage_touch(Stage *stage, Node *node, unsigned dirt);

// Does what the nodes wait for.
void stage_settle(Stage *stage);

// Puts all that play has moved back.
void stage_reset(Stage *stage);

static inline Node *stage_node(const Stage *stage, pc_entity entity) {
    return id_table_get(&stage->nodes, entity);
}

// Depth first below `top`, which comes first. Null after the last.
Node *stage_next(const Stage *stage, const Node *node, const Node *top);

// Of the meshes from this one down, or if there are none, of the colliders and origins.
ViewBounds stage_bounds_below(const Stage *stage, const Node *top);
ViewBounds stage_bounds(const Stage *stage);

// An entity's Collider and MoreColliders, one by one. False after the last.
bool stage_collider(const Stage *stage, const Node *node, size_t index, pc_collider *collider);

// ---- stage_host.c
void stage_make_hosts(Stage *stage);

// ---- node.c
void node_read(Stage *stage, Node *node);
void node_place(Stage *stage, Node *node);
void node_free(Stage *stage, Node *node);

// With the sources' axes and unit, as lights and cameras are described.
mat4s node_frame(const Stage *stage, const Node *node);
// How far a light that is not directional reaches, in metres.
float node_light_reach(const Stage *stage, const Node *node);

// Brighter lamps are dimmed to this, with all others in proportion.
#define BRIGHTEST_LAMP 100.0F
