// Cooking a mesh has two steps, since its levels of detail share the first.
#pragma once

#include "cook/mesh_options.h"
#include "cook/space.h"
#include "cook/writer.h"
#include "geometry/indexed.h"
#include "runtime/mesh_format.h"

// All that cooking needs to ask for, so that any thread can go on from here without the request's reader.
typedef struct MeshCooker {
    Meshopt meshopt;
    MeshOptions options;
    const Space *space;
    Crew *crew; // Null unless the caller sets it.
} MeshCooker;

// False after an error.
bool mesh_cooker_make(const CookRequest *request, const MeshOptions *options, MeshCooker *cooker);

// Warns of each kind, and of a mesh that is empty now.
void report_repairs(const CookRequest *request, const Mesh *mesh, const Repairs *repairs);

typedef struct PreparedMesh {
    Mesh source;
    const StrVec *slots;
    IndexedMesh indexed; // It may have attributes that are not cooked, but that tangents were made from.
} PreparedMesh;

// Repairs, welds and orders it, and makes what it lacks. `repairs` are those that were made already.
PreparedMesh cook_prepare_mesh(const CookRequest *request, const MeshCooker *cooker, const Mesh *mesh,
                               const StrVec *slots, Repairs repairs);
Cooked cook_prepared_mesh(const CookRequest *request, const MeshCooker *cooker, const PreparedMesh *mesh,
                          Reduction reduction);

// Both steps, for a mesh that stays whole.
Cooked cook_mesh(const CookRequest *request, const MeshOptions *options, const Mesh *mesh, const StrVec *slots);

// vertices.c. `streams` are the cooked ones, in their order. The second fills the bounds too.
void write_stream_table(CookWriter *writer, const MeshOptions *options, const Attributes *streams, pcf_mesh *body);
void write_vertices(CookWriter *writer, const MeshCooker *cooker, const Attributes *streams, pcf_mesh *body);

// blend_shapes.c
void write_blend_shapes(CookWriter *writer, const Space *space, const Mesh *source, const Attributes *streams,
                        pcf_mesh *body);
