// Views of cooked meshes and collision shapes: plain arrays that a renderer or a physics engine takes as they are.
//
// Seen from the front, triangles and polygons run counter-clockwise; for a left-handed platform, clockwise.
#ifndef PRECAST_MESH_H
#define PRECAST_MESH_H

#include <precast/precast.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Meshes

typedef enum pc_stream_kind {
    PC_STREAM_POSITION, ///< 3 numbers. As PC_VERTEX_UNORM16, 0 to 1 stands for the mesh's `min` to its `max`.
    PC_STREAM_NORMAL,   ///< 3, of unit length.
    PC_STREAM_TANGENT,  ///< 4. As in glTF, the bitangent is cross(normal, xyz) x w, and points up in the image.
    PC_STREAM_UV,       ///< 2, from the image's top left.
    PC_STREAM_COLOR,    ///< 4: RGBA.
    PC_STREAM_JOINTS,   ///< 4 of the skin's joints, the strongest first. A second set has the next four.
    PC_STREAM_WEIGHTS   ///< 4, one for each of those. All sets together add up to 1.
} pc_stream_kind;

/// How each of a stream's numbers is stored. A vertex's numbers are padded with zeros to a multiple of 4 bytes.
typedef enum pc_vertex_format {
    PC_VERTEX_FLOAT32,
    PC_VERTEX_FLOAT16,
    PC_VERTEX_SNORM16, ///< -32767 to 32767 stands for -1 to 1.
    PC_VERTEX_SNORM8,
    PC_VERTEX_UNORM16, ///< 0 to 65535 stands for 0 to 1.
    PC_VERTEX_UNORM8,
    PC_VERTEX_UINT16,
    PC_VERTEX_UINT8
} pc_vertex_format;

/// Vertex `i` starts at byte `offset + i * stride` of the mesh's `vertices`. Both are multiples of 4.
typedef struct pc_mesh_stream {
    pc_stream_kind kind;
    uint32_t set; ///< From 0, among the streams of its kind.
    pc_vertex_format format;
    uint32_t width; ///< Numbers for each vertex.
    uint32_t offset;
    uint32_t stride;
} pc_mesh_stream;

/// The triangles of one material slot. There may be none.
typedef struct pc_mesh_part {
    pc_string slot;
    uint32_t first_index;
    uint32_t index_count;
} pc_mesh_part;

/// Offsets for the vertices that move. In-between shapes share a channel, and are blended with their neighbours.
typedef struct pc_blend_shape {
    pc_string name;
    uint32_t channel;  ///< Which of an animation's weights drives it.
    float full_weight; ///< The channel's weight at which this shape applies whole.
    float rest_weight; ///< The channel's, where nothing animates it.
    uint32_t count;
    const uint32_t *vertices;      ///< Ascending.
    const float *position_offsets; ///< 3 for each of those.
    const float *normal_offsets;   ///< The same, or null.
} pc_blend_shape;

typedef struct pc_mesh_view {
    uint32_t vertex_count;
    uint32_t vertex_bytes; ///< The size of `vertices`, which is one buffer with all streams.
    uint32_t index_count;
    uint32_t index_size; ///< 2 bytes up to 65,535 vertices, and otherwise 4.
    uint32_t stream_count;
    uint32_t part_count;
    uint32_t blend_shape_count;
    const void *vertices;
    const void *indices;
    const pc_mesh_stream *streams; ///< The first holds the positions.
    const pc_mesh_part *parts;
    const pc_blend_shape *blend_shapes;
    float min[3]; ///< Of the positions, before any skin or blend shape moves them.
    float max[3];
} pc_mesh_view;

/// Null unless the asset is a loaded mesh.
const pc_mesh_view *pc_get_mesh(const pc_context *context, pc_asset asset);

/// Null if the mesh has no such stream.
const pc_mesh_stream *pc_mesh_find_stream(const pc_mesh_view *mesh, pc_stream_kind kind, uint32_t set);

/// Reads a vertex of one of the mesh's streams, whatever its format. Numbers past the stream's width are zero.
void pc_mesh_read(const pc_mesh_view *mesh, const pc_mesh_stream *stream, uint32_t vertex, float numbers[4]);

/// Reads one of the mesh's indices, whatever their size.
uint32_t pc_mesh_index(const pc_mesh_view *mesh, uint32_t at);

struct pc_mesh;

/// The material that a Mesh component gives to this part. It goes by the slot's name, and is zero if there is none.
pc_asset pc_mesh_material(const struct pc_mesh *component, const pc_mesh_part *part);

// ---- Collision shapes

/// A face of a convex hull. For every point of the hull, dot(normal, point) <= distance.
typedef struct pc_shape_polygon {
    float normal[3]; ///< Outwards, and of unit length.
    float distance;
    uint32_t first_corner;
    uint32_t corner_count;
} pc_shape_polygon;

/// A convex hull or a triangle mesh. Both have triangles, and no two of their points are the same.
typedef struct pc_shape_view {
    uint32_t point_count;
    uint32_t triangle_count;
    uint32_t polygon_count; ///< Zero unless it is a hull.
    uint32_t corner_count;
    uint32_t surface_count;    ///< Zero for a hull, whose surface is its Collider's.
    const float *points;       ///< 3 numbers each.
    const uint32_t *triangles; ///< 3 points each.
    const pc_shape_polygon *polygons;
    const uint32_t *corners;           ///< The polygons' points.
    const pc_string *surfaces;         ///< The names of the physics materials.
    const uint16_t *triangle_surfaces; ///< One of those for each triangle. Null for a hull.
    float min[3];
    float max[3];
} pc_shape_view;

/// Null unless the asset is a loaded "#hull/" or "#collision/" part.
const pc_shape_view *pc_get_shape(const pc_context *context, pc_asset asset);

#ifdef __cplusplus
}
#endif

#endif
