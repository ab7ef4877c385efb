// A stage's meshes, materials and textures as OpenGL has them. Each is uploaded when it is first drawn.
#pragma once

#include "view/boxes.h"
#include "view/builtins.h"
#include "view/containers.h"
#include "view/gl.h"

#include <precast/mesh.h>
#include <precast/texture.h>

typedef enum MapKind { MAP_COLOR, MAP_METAL, MAP_NORMAL, MAP_OCCLUSION, MAP_EMISSIVE, MAP_COUNT } MapKind;

typedef struct StoredTexture {
    pc_asset asset;
    bool is_current;
    GLuint name; // Zero if it is missing, or OpenGL lacks its format.
} StoredTexture;

typedef struct StoredMaterial {
    pc_asset asset;
    bool is_current;
    pc_material values;
    StoredTexture *maps[MAP_COUNT]; // Each may be null.
    pc_sampling samplings[MAP_COUNT];
} StoredMaterial;

typedef struct StoredMesh {
    pc_asset asset;
    const pc_mesh_view *view; // Null if it is missing.
    GLuint buffers[2];        // Of vertices and of indices. Zeros until it is drawn.
    ViewBounds *joint_boxes;  // Around what each joint moves, with any blend shapes. Null until it is bent.
    uint32_t joint_count;
} StoredMesh;

typedef struct ModelSlot {
    pc_asset name; // The hash of the slot's name.
    StoredMaterial *material;
} ModelSlot;

// A mesh with its materials. Entities that have the same one are drawn together.
typedef struct Model {
    StoredMesh *mesh;
    uint32_t batches[2]; // Where it last was in a sight, plain and mirrored.
    size_t slot_count;
    ModelSlot slots[];
} Model;

// Set the first two, and leave the rest zero.
typedef struct Store {
    pc_context *context;
    const Builtins *builtins;
    IdTable models;
    IdTable meshes;
    IdTable materials;
    IdTable textures;
} Store;

// `component` gives the materials.
Model *store_model(Store *store, pc_asset mesh, const pc_mesh *component);

// The entry for an asset. Zero has a plain grey material.
StoredMaterial *store_material(Store *store, pc_asset asset);
StoredTexture *store_texture(Store *store, pc_asset asset);

// These three bring what they give up to date.
const StoredMaterial *store_material_of_part(Store *store, const Model *model, uint32_t part);
GLuint store_texture_name(Store *store, StoredTexture *texture);
void store_bind_mesh(StoredMesh *mesh);

// Forgets what has been reloaded, and what has been unloaded, since that may come back changed.
void store_follow(Store *store, pc_events events);

void store_free(Store *store);

// Zero if OpenGL lacks the format.
GLuint upload_texture(const pc_texture_view *view);
