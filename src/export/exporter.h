// What the files that fill a GLB share. All that they write is in glTF's space, which is the sources'.
#pragma once

#include <precast/animation.h>
#include <precast/mesh.h>

#include "export/glb.h"
#include "export/loaded.h"

// glTF has no limit, but no viewer reads more.
enum { EXPORT_MAX_UV_SETS = 8 };

typedef struct ExportedMaterial {
    uint32_t index;
    uint32_t uv_set_count; // That a mesh must have for it.
} ExportedMaterial;

typedef struct Attribute {
    Str name;
    uint32_t accessor;
} Attribute;

// The accessors of one cooked mesh, which serve it with any materials.
typedef struct ExportedGeometry {
    VEC(Attribute) attributes;
    uint32_t uv_set_count;
    uint32_t spare_uvs; // For the sets that it lacks. NO_INDEX until a material needs them.
    uint32_t *indices;  // By part.
    Str targets;        // A JSON array.
} ExportedGeometry;

// A prefab's rows are the first nodes.
typedef struct ExportedNode {
    Str name;
    Trs local; // In the platform's space.
    IndexVec children;
    bool is_hidden;
    bool is_split; // It is written as two nodes, and the inner one holds what it has.
    uint32_t inner;
    uint32_t skin; // Both may be NO_INDEX.
    uint32_t rig;
    Quat inner_turn;
} ExportedNode;

typedef struct BoundClip {
    Str name;
    const pc_clip *clip;
    uint32_t *targets;
} BoundClip;

typedef struct ExportedMorph {
    uint32_t node;
    const pc_bone_info *bone;
    const pc_mesh_view *mesh;
} ExportedMorph;

// An Animator.
typedef struct ExportedRig {
    uint32_t row;
    const pc_skeleton *skeleton;
    uint32_t *nodes; // By bone.
    VEC(BoundClip) clips;
    VEC(ExportedMorph) morphs;
} ExportedRig;

typedef struct ExportedSkin {
    const pc_bone_info *bone;
    uint32_t *joints; // Nodes.
} ExportedSkin;

typedef struct Exporter {
    Arena *arena;
    Diags *diags;
    LoadedAsset *loaded;
    Glb *glb;
    Space back; // From the platform's space.
    VEC(ExportedNode) nodes;
    VEC(ExportedRig) rigs;
    VEC(ExportedSkin) skins;
    VEC(ExportedGeometry) geometries;
    VEC(ExportedMaterial) materials;
    // Each leads from a name or a content to what has been written for it.
    StrMap geometry_indices;
    StrMap material_indices;
    StrMap meshes;
    StrMap images;
    StrMap samplers;
    StrMap textures;
} Exporter;

// Loads one that was needed only lazily. Zero after an error, or for an empty name.
pc_asset exporter_acquire(Exporter *exporter, Str name);

// materials.c. One of the game's own type, or none, gives a plain grey.
ExportedMaterial export_material(Exporter *exporter, Str name);

// meshes.c. Each returns a glTF mesh, or NO_INDEX if there are no triangles. `materials` is a Mesh component's list.
uint32_t export_mesh(Exporter *exporter, Str name, Fields materials);
uint32_t export_shape(Exporter *exporter, const pc_shape_view *shape);
// A square, 1 m across, that shows a material.
uint32_t export_swatch(Exporter *exporter, Str material);
// How much of a mesh's shape applies when its channel has this weight.
float blend_shape_weight(const pc_mesh_view *mesh, uint32_t shape, float channel_weight);

// optics.c. Each returns an index, or NO_INDEX if the component is missing.
uint32_t export_light(Exporter *exporter, Fields light);
uint32_t export_camera(Exporter *exporter, Fields camera);
// Brings a colour field into 0 to 1, and returns the factor of at least 1 that makes up for it.
double split_brightness(Fields fields, const char *name, double color[3]);

// nodes.c. The first writes the spawned prefab, with its skins and clips.
void export_nodes(Exporter *exporter);
uint32_t export_add_node(Exporter *exporter, Str name, Trs local, uint32_t parent);
// The outer node's transform in glTF's space, and the inner one's turn.
Trs split_transform(const Exporter *exporter, Trs local, Quat *inner_turn);

static inline uint32_t export_inner_node(const Exporter *exporter, uint32_t node) {
    return exporter->nodes.items[node].is_split ? exporter->nodes.items[node].inner : node;
}

// rigs.c. The first adds nodes, and the second needs them numbered.
void plan_rigs(Exporter *exporter);
void export_skins(Exporter *exporter);
Trs pose_as_trs(const pc_pose *pose);

// clips.c
void export_clips(Exporter *exporter);

static inline double clamped(double value, double low, double high) {
    return value >= low ? MIN(value, high) : low;
}
