// What rules choose about cooked meshes and hulls.
#pragma once

#include "scene/scene.h"
#include "json/json.h"

enum { MESH_MOST_STREAMS = 16 };

typedef enum Interleaving { INTERLEAVE_NONE, INTERLEAVE_ALL, INTERLEAVE_ATTRIBUTES } Interleaving;

typedef struct StreamChoice {
    uint8_t kind;
    uint8_t set;
} StreamChoice;

// Zero is the default, and there is no padding, so that its bytes can be compared.
typedef struct MeshOptions {
    uint8_t stream_count; // Zero for all that the source has, with normals, and with tangents if it has UVs.
    StreamChoice streams[MESH_MOST_STREAMS];
    uint8_t formats[STREAM_KIND_COUNT];
    uint8_t interleaving;
    uint8_t weights;
} MeshOptions;

typedef struct MeshRule MeshRule;

// A rule's "mesh". Null if it is missing.
const MeshRule *mesh_rule_read(Arena *arena, Json json, Diags *diags);
// Each sets what the rule says, over what earlier ones said.
void mesh_rule_apply(const MeshRule *rule, MeshOptions *options);
void mesh_rule_apply_to_hulls(const MeshRule *rule, uint32_t *hull_points);

pc_vertex_format mesh_options_format(const MeshOptions *options, pc_stream_kind kind);

// As a rule spells them. A set after the first has its number, as in "uv1".
const char *stream_kind_text(pc_stream_kind kind);
Str stream_name(Arena *arena, pc_stream_kind kind, uint32_t set);
const char *vertex_format_text(pc_vertex_format format);
