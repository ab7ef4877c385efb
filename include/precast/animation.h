// Skeletons and clips, and the way from a time to the matrices that bend a mesh. Nothing here allocates.
//
// A matrix is 16 floats, row by row, with the translation at 3, 7 and 11.
#ifndef PRECAST_ANIMATION_H
#define PRECAST_ANIMATION_H

#include <precast/precast.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PC_NO_BONE UINT32_MAX

/// A bone's place relative to its parent: the fields of Transform, and then those of Shear.
typedef struct pc_pose {
    float position[3];
    float rotation[4];
    float scale[3];
    float shear[3];
} pc_pose;

/// What a value of a mesh's joints stream stands for.
typedef struct pc_joint {
    uint32_t bone;
    float inverse_bind[16];
} pc_joint;

typedef struct pc_bone_info {
    const char *name;
    uint32_t parent;       ///< An earlier bone, or PC_NO_BONE.
    uint32_t first_weight; ///< If it has a mesh with blend shapes: where that mesh's channels are among the weights.
    uint32_t weight_count;
    uint32_t joint_count; ///< If it has a skinned mesh.
    const pc_joint *joints;
} pc_bone_info;

/// All of a scene's nodes that clips can move or skins rest on, with their ancestors.
typedef struct pc_skeleton {
    uint32_t bone_count;
    uint32_t weight_count;
    const pc_bone_info *bones;
    const pc_pose *rest;
    const float *rest_weights;
    const char *const *weight_names;
} pc_skeleton;

/// Null unless the asset is a loaded skeleton.
const pc_skeleton *pc_get_skeleton(const pc_context *context, pc_asset asset);

/// By any name that the bone has had, with or without its namespace. A joint goes before a mesh of its name.
/// PC_NO_BONE if there is none, or several.
uint32_t pc_find_bone(const pc_skeleton *skeleton, const char *name);

typedef enum pc_track_kind {
    PC_TRACK_POSITION,
    PC_TRACK_ROTATION,
    PC_TRACK_SCALE,
    PC_TRACK_SHEAR,
    PC_TRACK_WEIGHT
} pc_track_kind;

/// Values go from key to key in a straight line. A rotation is then normalised, and its keys have matching signs.
typedef struct pc_track {
    pc_track_kind kind;
    uint32_t width; ///< Floats in a value.
    uint32_t key_count;
    const char *bone;  ///< As the clip's own file calls it.
    const char *shape; ///< Empty unless it is a weight.
    const float *times;
    const float *values;
} pc_track;

typedef struct pc_clip {
    float duration; ///< Seconds.
    bool loops;
    uint32_t track_count;
    const pc_track *tracks;
    const pc_track *root_motion; ///< A position and a rotation, or null.
} pc_clip;

/// Null unless the asset is a loaded clip.
const pc_clip *pc_get_clip(const pc_context *context, pc_asset asset);

/// Gives each track its bone or weight in `targets`, or PC_NO_BONE, and returns how many have none.
/// Do it once for a clip and a skeleton, and again when either has changed.
uint32_t pc_bind_clip(const pc_clip *clip, const pc_skeleton *skeleton, uint32_t *targets);

/// Writes what the clip drives and leaves the rest, so start from a copy of the skeleton's `rest` and `rest_weights`.
/// Outside its duration a clip repeats if it loops, and otherwise holds. `weights` may be null.
void pc_sample_clip(const pc_clip *clip, const uint32_t *targets, double time, pc_pose *poses, float *weights);

/// The position and rotation at `to`, seen from the place at `from`. Put it after the Animator's own transform.
pc_pose pc_root_motion(const pc_clip *clip, double from, double to);

/// A matrix for each bone, from its space to that of the Animator's entity.
void pc_pose_matrices(const pc_skeleton *skeleton, const pc_pose *poses, float *matrices);

/// From those, a matrix for each joint of the mesh on `bone`. A vertex is their weighted sum times its position, and is
/// then drawn with its entity's world transform, like any other.
void pc_skin_matrices(const pc_skeleton *skeleton, uint32_t bone, const float *matrices, float *palette);

#ifdef __cplusplus
}
#endif

#endif
