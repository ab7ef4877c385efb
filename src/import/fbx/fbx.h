// What the parts of the FBX reader share.
//
// Units and axes are baked in by giving every node a frame: the matrix from its space in the scene to its space in
// the file. A local transform becomes (parent's frame)^-1 x local x frame, and a mesh is multiplied by frame^-1.
// Turning lights to -Z and folding away Blender's quarter turn are then only other frames.
#pragma once

#include "import/fbx/objects.h"

typedef enum FbxInherit { FBX_INHERIT_RrSs, FBX_INHERIT_RSrs, FBX_INHERIT_Rrs } FbxInherit;

// What animation can change.
typedef struct FbxPose {
    Vec3 translation;
    Quat rotation;
    Vec3 scaling;
} FbxPose;

// What it cannot.
typedef struct FbxPivots {
    Vec3 rotation_offset;
    Vec3 rotation_pivot;
    Vec3 scaling_offset;
    Vec3 scaling_pivot;
    Quat pre_rotation;
    Quat post_rotation;
} FbxPivots;

typedef enum FbxFrameKind { FRAME_ROOT, FRAME_PLAIN, FRAME_BONE, FRAME_LIGHT, FRAME_CAMERA, FRAME_COUNT } FbxFrameKind;

// Beside each node of the scene.
typedef struct FbxNode {
    FbxObject *model;
    FbxObject *attribute; // In FBX 6, the model itself. May be null.
    FbxPose pose;
    Vec3 euler;
    const char *rotation_order;
    const FbxPivots *pivots; // Null if it has none.
    const Matrix *geometric; // Likewise.
    FbxInherit inherit;
    FbxFrameKind frame;
} FbxNode;

// A blend shape channel, and the object and property that curves drive it by.
typedef struct FbxChannel {
    const FbxObject *object;
    Str name;
    uint32_t mesh;
    uint32_t index;
    float weight;
} FbxChannel;

typedef struct Fbx {
    FbxGraph graph;
    const FbxFile *file;
    Import *import;
    Scene *scene;
    FbxProperties properties; // Of the object being read.
    VEC(FbxNode) nodes;
    VEC(FbxChannel) channels;
    Matrix frames[FRAME_COUNT];
    Matrix inverse_frames[FRAME_COUNT];
    double unit; // In metres.
    double frame_rate;
    bool from_blender;
    IdMap meshes_by_source; // By geometry and the matrix baked into it.
    IndexVec mesh_skins;
    StrMap textures_by_path;
} Fbx;

// The scale that a node hands down, for children that inherit it in one of the odd ways.
typedef struct FbxScales {
    Vec3 carried; // What it took from above.
    Vec3 effective;
} FbxScales;

// space.c
void fbx_read_settings(Fbx *fbx);
void fbx_choose_frames(Fbx *fbx);
// From a node's space in the scene to its space in the file, and back. The second takes NO_INDEX for the root.
Matrix fbx_frame(const Fbx *fbx, uint32_t index);
Matrix fbx_inverse_frame(const Fbx *fbx, uint32_t index);

// transform.c
void fbx_read_transform(Fbx *fbx, FbxNode *node);
FbxScales fbx_scales(FbxInherit inherit, Vec3 scaling, const FbxScales *parent);
// In the scene's space. `parent` is null at the top.
Trs fbx_local_transform(const Fbx *fbx, uint32_t node, const FbxPose *pose, const FbxScales *parent);

// attributes.c
void fbx_read_light(Fbx *fbx, uint32_t node);
void fbx_read_camera(Fbx *fbx, uint32_t node);
void fbx_read_lod_group(Fbx *fbx, uint32_t node);

// materials.c
void fbx_read_materials(Fbx *fbx, uint32_t node);
// Their values depend on their maps, which any node may add to.
void fbx_finish_materials(Fbx *fbx);

// mesh.c
void fbx_read_mesh(Fbx *fbx, uint32_t node);

typedef struct FbxNamedRecord {
    Str name;
    FbxRecord record;
} FbxNamedRecord;

// A mesh as it is read. `bake` takes the file's vertices to the scene's.
typedef struct FbxMesh {
    const FbxObject *geometry;
    Mesh mesh;
    Matrix bake;
    uint32_t polygon_count;
    const uint32_t *polygon_starts; // And one more.
    Arena *temporary;
    VEC(FbxNamedRecord) records; // The geometry's children, which are asked for many times.
} FbxMesh;

FbxRecord fbx_mesh_record(const FbxMesh *building, Str name);

// layers.c
void fbx_read_layers(Fbx *fbx, FbxMesh *building);

// deformers.c. The first returns the skin's index.
uint32_t fbx_read_skin(Fbx *fbx, FbxMesh *building, uint32_t node);
void fbx_read_blend_shapes(Fbx *fbx, FbxMesh *building, const FbxObject *model);

// clips.c
void fbx_read_clips(Fbx *fbx);
