// What the files that fill a GLB share. All that they write is in glTF's space, which is the sources'.
#pragma once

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

typedef struct Exporter {
    Arena *arena;
    Diags *diags;
    LoadedAsset *loaded;
    Glb *glb;
    Space back; // From the platform's space.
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

// nodes.c. Each of the spawned prefab's rows is the node of the same number.
void export_nodes(Exporter *exporter);

static inline double clamped(double value, double low, double high) {
    return value >= low ? MIN(value, high) : low;
}
