// The neutral scene: what every reader fills, and all that later steps know of a source file.
//
// It is in metres, right-handed and Y up, with counter-clockwise triangles and UVs from the top left. Parts refer to
// each other by index, and NO_INDEX is none. Arrays may point into the source file's bytes.
#pragma once

#include <precast/components.h>
#include <precast/mesh.h>

#include "base/maths.h"
#include "scene/material.h"

enum { SCENE_MAX_NODES = 1000000, SCENE_MAX_DEPTH = 1000, STREAM_KIND_COUNT = PC_STREAM_WEIGHTS + 1 };

// An attribute set: normals, or one set of tangents, UVs or colours.
typedef struct MeshStream {
    Str name;
    pc_stream_kind kind;
    uint32_t count;
    const float *values;     // stream_width floats each.
    const uint32_t *indices; // By corner. Null if each corner has the value of its own index.
} MeshStream;

typedef struct Influence {
    uint32_t joint; // In the skin of the node that has the mesh.
    float weight;
} Influence;

typedef struct BlendShape {
    Str name;
    uint32_t channel;  // In-between shapes share their channel with the full one.
    float full_weight; // The channel's weight at which this shape applies whole.
    float weight;      // The channel's, at rest.
    uint32_t count;
    const uint32_t *vertices; // Null for all, in order.
    const float *offsets;
    const float *normal_offsets; // May be null.
} BlendShape;

// What a clip drives: one blend shape, or a row of in-between ones.
typedef struct BlendChannel {
    Str name; // Unique in its mesh.
    float weight;
} BlendChannel;

// What only some meshes have.
typedef struct MeshExtras {
    const uint32_t *smoothing_groups; // Bits, by triangle. May be null.
    const uint32_t *hard_edges;       // Pairs of vertices. Null unless smoothing is given by edge.
    uint32_t hard_edge_count;
    const uint32_t *influence_starts; // By vertex, and one more. Null without a skin.
    const Influence *influences;
    uint32_t influence_count;
    VEC(BlendShape) shapes;
} MeshExtras;

// Sources keep a position per vertex and other values per polygon corner, and so does this: nothing is expanded.
typedef struct Mesh {
    Str name;
    uint32_t vertex_count;
    uint32_t corner_count;
    uint32_t triangle_count;
    uint32_t slot_count;
    size_t channel_count;
    BlendChannel *channels;
    const float *positions;
    const uint32_t *corner_vertices; // Null if corners and vertices are the same.
    const uint32_t *triangles;       // Three corners each.
    const uint32_t *triangle_slots;  // Null if all are in the first slot.
    MeshStream *streams;
    size_t stream_count;
    MeshExtras *extras; // May be null.
    Properties properties;
} Mesh;

typedef struct Skin {
    uint32_t joint_count;
    uint32_t *joints;      // Nodes. NO_INDEX for one that stays with the mesh.
    Matrix *inverse_binds; // From the mesh's space to each joint's.
} Skin;

// Its node's children are the levels, finest first.
typedef struct LodGroup {
    bool by_screen_size;
    uint32_t threshold_count;
    const float *thresholds; // Where each level after the first starts.
} LodGroup;

typedef enum TrackTarget { TRACK_POSITION, TRACK_ROTATION, TRACK_SCALE, TRACK_SHEAR, TRACK_WEIGHTS } TrackTarget;
// A cubic key is three values: in tangent, value and out tangent.
typedef enum Interpolation { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC } Interpolation;

typedef struct Track {
    struct {
        uint32_t node;
        TrackTarget target;
        Interpolation interpolation;
        uint32_t first_channel; // Of the blend shapes that a track of weights drives.
        uint32_t width;
        uint32_t key_count;
    } plain;
    const float *times; // Seconds.
    const float *values;
} Track;

typedef struct Clip {
    Str name;
    double duration;
    double start;      // On the artist's timeline. Tracks count from there.
    double frame_rate; // Zero if the file has none.
    VEC(Track) tracks;
    Properties properties;
} Clip;

typedef enum NodeKind {
    NODE_EMPTY,
    NODE_MESH,
    NODE_CAMERA,
    NODE_LIGHT,
    NODE_BONE,
    NODE_LOD_GROUP,
    NODE_OTHER
} NodeKind;

typedef struct Node {
    Str name; // May be empty, and need not be unique.
    Trs local;
    NodeKind kind;
    uint32_t parent;
    uint32_t mesh;
    uint32_t light;
    uint32_t camera;
    uint32_t skin;
    uint32_t lod_group;
    uint32_t material_count;
    uint32_t instance_count; // If not zero, the mesh is drawn at each instance and not at the node.
    bool hidden;
    bool is_sheared_by_clips; // These four are set once the file is read.
    bool is_joint;
    bool is_animated;
    bool is_posed;             // Any of those, a bone, or the holder of a mesh that bends.
    const uint32_t *materials; // By slot of the mesh.
    const Trs *instances;
    Properties properties;
} Node;

typedef struct Scene {
    VEC(Node) nodes; // Depth first, with siblings in the file's order.
    VEC(Mesh) meshes;
    VEC(Material) materials;
    VEC(Texture) textures;
    VEC(pc_light) lights;
    VEC(pc_camera) cameras;
    VEC(Skin) skins;
    VEC(LodGroup) lod_groups;
    VEC(Clip) clips;
    Properties properties;
    Vec3 file_up; // The axis that is up in an FBX file. Otherwise zero.
    // What another engine's import settings ask for.
    struct {
        double scale;    // Zero for none.
        bool keeps_z_up; // Each node has Blender's own axes, and those at the top turn that upright.
        bool has_root;   // The first node is its prefab's root, and `root` is that one's place.
        Trs root;
    } engine;
} Scene;

static inline uint32_t stream_width(pc_stream_kind kind) {
    return kind == PC_STREAM_UV ? 2 : kind <= PC_STREAM_NORMAL ? 3 : 4;
}

static inline uint32_t mesh_corner_vertex(const Mesh *mesh, uint32_t corner) {
    return mesh->corner_vertices ? mesh->corner_vertices[corner] : corner;
}

static inline const float *stream_value(const MeshStream *stream, uint32_t corner) {
    return stream->values + (size_t)(stream->indices ? stream->indices[corner] : corner) * stream_width(stream->kind);
}

// A slot that no node has a material for counts as the first.
static inline uint32_t mesh_triangle_slot(const Mesh *mesh, size_t triangle) {
    uint32_t slot = mesh->triangle_slots ? mesh->triangle_slots[triangle] : 0;
    return slot < mesh->slot_count ? slot : 0;
}

static inline size_t track_numbers_per_key(const Track *track) {
    return (size_t)track->plain.width * (track->plain.interpolation == INTERPOLATE_CUBIC ? 3 : 1);
}

static inline uint32_t node_material(const Node *node, uint32_t slot) {
    return slot < node->material_count ? node->materials[slot] : NO_INDEX;
}

// One with nothing attached.
Node scene_node(Str name, uint32_t parent);
MeshExtras *mesh_extras(Arena *arena, Mesh *mesh);
const char *node_kind_text(NodeKind kind);
bool floats_are_finite(const float *values, size_t count);

// Gives each GPU instance a node of its own, after all the others.
void scene_expand_instances(Arena *arena, Scene *scene);

// By node.
Matrix *scene_world_matrices(Arena *arena, const Scene *scene);
