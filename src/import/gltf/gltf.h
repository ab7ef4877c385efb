// What the parts of the glTF reader share.
//
// Everything is read when a node of the scene first needs it, and only once. Tightly packed floats and indices are
// used where they lie in the file.
#pragma once

#include "import/import.h"
#include "json/json.h"

// One of the file's top-level arrays.
typedef struct GltfList {
    const char *name;
    uint32_t count;
    const JsonNode **items;
    uint32_t *made; // Each item's index in the scene, once it is there.
} GltfList;

typedef struct GltfMeshInfo {
    const uint32_t *materials; // By slot.
    uint32_t joints_needed;
    uint32_t shape_count;
} GltfMeshInfo;

typedef struct Gltf {
    Import *import;
    Scene *scene;
    Json root;
    JsonOptions json_options;
    Str binary_chunk;
    GltfList accessors, views, buffers, nodes, meshes, materials, textures, images, samplers, skins, cameras, lights;
    VEC(Str) loaded; // Buffers' bytes and decompressed views, by their `made`.
    VEC(GltfMeshInfo) mesh_infos;
} Gltf;

// values.c. A value that is missing takes the fallback; one of the wrong kind ends the import.
_Noreturn void gltf_fail(Gltf *gltf, Json at, const char *format, ...) PRINTF_LIKE(3);
Json gltf_member(Gltf *gltf, Json object, const char *key, JsonKind kind);
Json gltf_require(Gltf *gltf, Json object, const char *key, JsonKind kind);
Json gltf_extension(Gltf *gltf, Json object, const char *name);
double gltf_real(Gltf *gltf, Json object, const char *key, double fallback);
uint32_t gltf_size(Gltf *gltf, Json value, uint32_t fallback);
// Returns whether the member is there.
bool gltf_reals(Gltf *gltf, Json object, const char *key, double *values, size_t count);
Str gltf_name(Gltf *gltf, Json object);
GltfList gltf_list(Gltf *gltf, Json owner, const char *name);
// NO_INDEX if the value is missing.
uint32_t gltf_index(Gltf *gltf, Json value, const GltfList *list);
// An accessor or a view lasts only until the import's step is reset.
Json gltf_item(const Gltf *gltf, const GltfList *list, uint32_t index);
void gltf_read_extras(Gltf *gltf, Json object, Properties *properties);

// buffers.c
Str gltf_view_bytes(Gltf *gltf, Json reference, uint32_t *stride);
// Null if the URI is no data URI.
Str gltf_decode_data_uri(Gltf *gltf, Json uri);
Str gltf_uri_path(Gltf *gltf, Json uri);

// accessors.c
typedef struct GltfFloats {
    const float *values;
    uint32_t count;
    uint32_t width;
} GltfFloats;

// A width of zero accepts any.
GltfFloats gltf_floats(Gltf *gltf, Json reference, uint32_t width);
const uint32_t *gltf_indices(Gltf *gltf, Json reference, uint32_t *count);
uint32_t gltf_accessor_width(Gltf *gltf, Json accessor);
// What a stored integer is multiplied by: one, unless the accessor is normalised.
float gltf_accessor_scale(Gltf *gltf, Json accessor);

// primitives.c
enum { GLTF_MAX_ATTRIBUTES = 64 };

typedef struct GltfAttribute {
    Str name;
    GltfFloats floats;
} GltfAttribute;

typedef struct GltfPrimitive {
    Str mesh_name;
    Json json;
    GltfAttribute *attributes;
    uint32_t attribute_count;
    uint32_t vertex_count;
    const uint32_t *triangles;
    uint32_t triangle_count;
    uint32_t first_vertex; // In the mesh.
    bool shares_vertices;  // With the primitive before it.
} GltfPrimitive;

// False for one that has no triangles to give. `previous` may be null.
bool gltf_read_primitive(Gltf *gltf, Str mesh_name, Json json, const GltfPrimitive *previous, GltfPrimitive *primitive);
const GltfFloats *gltf_attribute(const GltfPrimitive *primitive, Str name);

// Each returns an index in the scene.
uint32_t gltf_add_mesh(Gltf *gltf, uint32_t index);
uint32_t gltf_add_material(Gltf *gltf, uint32_t index);
uint32_t gltf_add_light(Gltf *gltf, uint32_t index);
uint32_t gltf_add_camera(Gltf *gltf, uint32_t index);

// animation.c. Both need every node to be in the scene.
void gltf_read_skins(Gltf *gltf);
void gltf_read_clips(Gltf *gltf);
