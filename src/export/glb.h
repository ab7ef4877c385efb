// Writes a GLB file: the lists of its JSON, which grow side by side, and its one buffer.
#pragma once

#include "json/writer.h"

typedef enum GlbList {
    GLB_NODES,
    GLB_MESHES,
    GLB_MATERIALS,
    GLB_TEXTURES,
    GLB_SAMPLERS,
    GLB_IMAGES,
    GLB_CAMERAS,
    GLB_SKINS,
    GLB_ANIMATIONS,
    GLB_ACCESSORS,
    GLB_VIEWS,
    GLB_LIGHTS,
    GLB_LIST_COUNT
} GlbList;

typedef enum GlbComponent { GLB_UINT16 = 5123, GLB_UINT32 = 5125, GLB_FLOAT = 5126 } GlbComponent;
typedef enum GlbTarget { GLB_NO_TARGET, GLB_VERTICES = 34962, GLB_INDICES = 34963 } GlbTarget;

typedef struct Glb {
    Arena *arena;
    Buffer texts[GLB_LIST_COUNT];
    JsonWriter writers[GLB_LIST_COUNT];
    uint32_t counts[GLB_LIST_COUNT];
    StrVec extensions;
    Buffer bytes;
} Glb;

// Numbers without gaps between them.
typedef struct GlbArray {
    const void *numbers; // Null for zeros.
    uint32_t count;      // Of items, and not zero.
    uint32_t width;      // Numbers in each: up to 4, or 16 for a matrix.
    GlbComponent component;
    GlbTarget target;
    bool has_bounds; // For floats. Positions and times need them.
    // If given, `numbers` has only these items, and the others are zero.
    const uint32_t *sparse_items;
    uint32_t sparse_count;
} GlbArray;

Glb *glb_create(Arena *arena);

// Begins the list's next object. Items of other lists may be added before it is ended.
JsonWriter *glb_begin(Glb *glb, GlbList list);
// Each returns the index of what it has added.
uint32_t glb_end(Glb *glb, GlbList list);
uint32_t glb_add_view(Glb *glb, Str bytes, GlbTarget target);
uint32_t glb_add_accessor(Glb *glb, GlbArray array);

// Writes the key of an extension, in an object of "extensions".
JsonWriter *glb_extension(Glb *glb, JsonWriter *writer, const char *name);

// The first node is the scene's root. Empty if it is too large for the format.
Str glb_finish(Glb *glb);

// Whether these are the bytes of a file that this wrote.
bool glb_is_own(Str bytes);
