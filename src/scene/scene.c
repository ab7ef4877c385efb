#include "scene/scene.h"

#include "scene/keys.h"

Node scene_node(Str name, uint32_t parent) {
    return (Node){.name = name,
                  .local = TRS_IDENTITY,
                  .parent = parent,
                  .mesh = NO_INDEX,
                  .light = NO_INDEX,
                  .camera = NO_INDEX,
                  .skin = NO_INDEX,
                  .lod_group = NO_INDEX};
}

MeshExtras *mesh_extras(Arena *arena, Mesh *mesh) {
    if (!mesh->extras)
        mesh->extras = ARENA_NEW(arena, MeshExtras);
    return mesh->extras;
}

const char *node_kind_text(NodeKind kind) {
    static const char *const names[] = {"empty", "mesh", "camera", "light", "bone", "lod_group", "other"};
    return names[kind];
}

Matrix *scene_world_matrices(Arena *arena, const Scene *scene) {
    Matrix *worlds = ARENA_RAW(arena, Matrix, scene->nodes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        Matrix local = matrix_from_trs(&node->local);
        worlds[i] = node->parent == NO_INDEX ? local : matrix_multiply(worlds[node->parent], local);
    }
    return worlds;
}

void scene_expand_instances(Arena *arena, Scene *scene) {
    for (uint32_t i = 0, count = (uint32_t)scene->nodes.count; i < count; i++) {
        const Node node = scene->nodes.items[i];
        for (uint32_t k = 0; k < node.instance_count; k++) {
            Node copy = scene_node(str_format(arena, "%.*s_%u", STR_ARG(scene_node_name(scene, &node)), k), i);
            copy.local = node.instances[k];
            copy.mesh = node.mesh;
            copy.materials = node.materials;
            copy.material_count = node.material_count;
            VEC_PUSH(arena, &scene->nodes, copy);
        }
    }
}

bool floats_are_finite(const float *values, size_t count) {
    uint32_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        carries |= (bits & 0x7f800000) + 0x00800000;
    }
    return carries >> 31 == 0;
}
