// The built-in components and data types, declared as a game declares its own.
// Axes and units here are the sources'. A platform with a "space" gets them converted.
#ifndef PRECAST_COMPONENTS_H
#define PRECAST_COMPONENTS_H

#include <precast/types.h>

/// Place relative to the parent. World = parent's world x T x R x S. @component Transform
typedef struct pc_transform {
    float position[3]; ///< Metres. @space point
    float rotation[4]; ///< A quaternion: x, y, z, w. @space rotation
    float scale[3];    ///< A mirror is a negative X. @default [1, 1, 1] @space scale
} pc_transform;

/// Applied between R and S: x += xy * y + xz * z, and y += yz * z. @component Shear
typedef struct pc_shear {
    float xy;
    float xz;
    float yz;
} pc_shear;

typedef struct pc_material_slot {
    pc_string slot;
    pc_asset material; ///< A Material, or a data asset of the game's own type. @kind material
} pc_material_slot;

/// Draws a mesh. @component Mesh
typedef struct pc_mesh {
    pc_asset asset;                      ///< @kind mesh
    PC_LIST(pc_material_slot) materials; ///< By slot name. @map slot
} pc_mesh;

typedef enum pc_light_type { PC_LIGHT_POINT, PC_LIGHT_SPOT, PC_LIGHT_DIRECTIONAL, PC_LIGHT_AREA } pc_light_type;

/// Shines along -Z. @component Light
typedef struct pc_light {
    pc_light_type type;
    float color[3];    ///< Linear RGB. @default [1, 1, 1]
    float intensity;   ///< Candela; lux for a directional light. @default 1
    float range;       ///< Metres. Zero is no limit. @min 0 @space length
    float inner_angle; ///< Radians from the axis of a spot light. @min 0
    float outer_angle; ///< Radians from the axis of a spot light. @default 0.7853982 @min 0
} pc_light;

typedef enum pc_projection { PC_PERSPECTIVE, PC_ORTHOGRAPHIC } pc_projection;

/// Looks along -Z, with +Y up. @component Camera
typedef struct pc_camera {
    pc_projection projection;
    float fov_y;       ///< Vertical field of view in radians. @default 0.8 @min 0
    float aspect;      ///< Width over height. Zero leaves it to the viewport. @min 0
    float half_height; ///< Of an orthographic view. @default 1 @space length
    float near_plane;  ///< @default 0.1 @space length
    float far_plane;   ///< Zero is no limit. @space length
} pc_camera;

typedef enum pc_shape { PC_SHAPE_BOX, PC_SHAPE_SPHERE, PC_SHAPE_CAPSULE, PC_SHAPE_HULL, PC_SHAPE_MESH } pc_shape;

/// A shape for the game's physics. @component Collider
typedef struct pc_collider {
    pc_shape shape;
    float center[3];   ///< @space point
    float size[3];     ///< Of a box, side to side. @default [1, 1, 1] @min 0 @space extent
    float radius;      ///< Of a sphere or capsule. @default 0.5 @min 0 @space length
    float height;      ///< Of a capsule, tip to tip. @default 2 @min 0 @space length
    float axis[3];     ///< That a capsule lies along. @default [0, 1, 0] @space direction
    pc_asset mesh;     ///< Of a hull or mesh: a "#hull/" or "#collision/" part. @kind shape
    pc_string surface; ///< The name of its physics material. A mesh has one for each triangle instead.
    bool trigger;      ///< Reports overlaps and stops nothing.
} pc_collider;

/// The shapes after the first, where another engine's object has several. @component MoreColliders
typedef struct pc_more_colliders {
    PC_LIST(pc_collider) colliders;
} pc_more_colliders;

typedef enum pc_motion { PC_MOTION_DYNAMIC, PC_MOTION_KINEMATIC, PC_MOTION_STATIC } pc_motion;

/// A body for the game's physics. @component RigidBody
typedef struct pc_rigid_body {
    pc_motion motion;
    float mass;            ///< Kilograms. @default 1 @min 0
    float linear_damping;  ///< @min 0
    float angular_damping; ///< @min 0
    bool gravity;          ///< @default true
} pc_rigid_body;

typedef struct pc_lod_level {
    pc_entity entity; ///< Drawn only at this level: another entity with its children, or the Lod's own.
    pc_asset mesh;    ///< If not null, the Lod's entity draws it in place of its Mesh's asset. @kind mesh
    float threshold;  ///< Where this level starts: metres, or a fraction of the screen's height.
} pc_lod_level;

/// Levels of detail, finest first. The entities of the coarser ones start inactive. @component Lod
typedef struct pc_lod {
    PC_LIST(pc_lod_level) levels;
    bool by_screen_size; ///< Thresholds are fractions of the screen, not distances.
} pc_lod;

typedef struct pc_named_clip {
    pc_string name;
    pc_asset clip; ///< @kind clip
} pc_named_clip;

/// Has a skeleton, whose space is this entity's, and the clips to play on it. @component Animator
typedef struct pc_animator {
    pc_asset skeleton;            ///< @kind skeleton
    PC_LIST(pc_named_clip) clips; ///< All that the game may play. @map name
    pc_asset clip;                ///< The one to start with. @kind clip
    float speed;                  ///< @default 1
} pc_animator;

/// The entity's Transform is a bone's pose. @component Bone
typedef struct pc_bone {
    pc_entity animator;
    uint32_t index; ///< In the Animator's skeleton.
} pc_bone;

/// Joints or blend shapes bend the entity's mesh. @component Skin
typedef struct pc_skin {
    pc_entity animator;
    uint32_t bone; ///< The one in the Animator's skeleton that lists them.
} pc_skin;

typedef struct pc_property {
    pc_string name;
    pc_value value;
} pc_property;

typedef struct pc_slot_properties {
    pc_string slot;
    PC_LIST(pc_property) values; ///< @map name
} pc_slot_properties;

/// The artist's custom properties that set no component. @component Properties
typedef struct pc_properties {
    PC_LIST(pc_property) values;           ///< The node's; on a prefab's root, the scene's. @map name
    PC_LIST(pc_property) mesh;             ///< The mesh's. @map name
    PC_LIST(pc_slot_properties) materials; ///< The materials', by slot name. @map slot
} pc_properties;

typedef enum pc_alpha_mode { PC_ALPHA_OPAQUE, PC_ALPHA_MASK, PC_ALPHA_BLEND } pc_alpha_mode;

typedef enum pc_wrap { PC_WRAP_REPEAT, PC_WRAP_CLAMP, PC_WRAP_MIRROR } pc_wrap;

/// Where a map is read: at offset + rotation x scale x UV, as in KHR_texture_transform.
typedef struct pc_sampling {
    uint32_t uv_set; ///< Which of the mesh's UV streams, from 0.
    pc_wrap wrap_u;
    pc_wrap wrap_v;
    float offset[2];
    float scale[2]; ///< @default [1, 1]
    float rotation; ///< Radians. It takes (u, v) to (u cos + v sin, v cos - u sin).
    bool nearest;   ///< Magnified without filtering.
} pc_sampling;

/// Metallic-roughness, as in glTF. Each map multiplies its values, and may be null. @asset Material
typedef struct pc_material {
    float base_color[4]; ///< Linear RGBA. @default [1, 1, 1, 1]
    float metallic;      ///< @min 0 @max 1
    float roughness;     ///< @default 1 @min 0 @max 1
    float emissive[3];   ///< Linear RGB.
    pc_alpha_mode alpha_mode;
    float alpha_cutoff;       ///< @default 0.5
    float normal_scale;       ///< Of the normal map's X and Y. @default 1
    float occlusion_strength; ///< @default 1 @min 0 @max 1
    bool double_sided;
    bool unlit; ///< Shows the base colour as it is.

    pc_asset base_color_map;         ///< With opacity in A. @kind texture/color
    pc_asset metallic_roughness_map; ///< Roughness in G, and metallic in B. @kind texture/data
    pc_asset normal_map;             ///< In tangent space. @kind texture/normal
    pc_asset occlusion_map;          ///< In R. @kind texture/data
    pc_asset emissive_map;           ///< @kind texture/color
    pc_sampling base_color_sampling;
    pc_sampling metallic_roughness_sampling;
    pc_sampling normal_sampling;
    pc_sampling occlusion_sampling;
    pc_sampling emissive_sampling;
} pc_material;

#endif
