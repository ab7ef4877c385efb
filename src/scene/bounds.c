#include "scene/bounds.h"

#include <math.h>

static const Bounds NOTHING = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};

static inline void include_point(Bounds *bounds, Vec3 point) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min.v[axis] = MIN(bounds->min.v[axis], point.v[axis]);
        bounds->max.v[axis] = MAX(bounds->max.v[axis], point.v[axis]);
    }
}

static const bool *mark_used_vertices(Arena *arena, const Mesh *mesh) {
    bool *used = ARENA_ARRAY(arena, bool, mesh->vertex_count);
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++)
        used[mesh_corner_vertex(mesh, mesh->triangles[i])] = true;
    return used;
}

static void include_mesh(Bounds *bounds, const Mesh *mesh, const bool *used, Matrix world) {
    Bounds grown = *bounds;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        if (used[i])
            include_point(&grown, matrix_point(&world, vec3_from_floats(mesh->positions + i * 3)));
    *bounds = grown;
}

Bounds *scene_mesh_bounds(Arena *arena, const Scene *scene, const Matrix *worlds) {
    Arena scratch = {0};
    Bounds *bounds = ARENA_RAW(arena, Bounds, scene->nodes.count);
    const bool **used = ARENA_ARRAY(&scratch, const bool *, scene->meshes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        bounds[i] = NOTHING;
        if (node->mesh == NO_INDEX)
            continue;
        const Mesh *mesh = &scene->meshes.items[node->mesh];
        if (!used[node->mesh])
            used[node->mesh] = mark_used_vertices(&scratch, mesh);
        if (node->instance_count == 0)
            include_mesh(&bounds[i], mesh, used[node->mesh], worlds[i]);
        for (uint32_t k = 0; k < node->instance_count; k++)
            include_mesh(&bounds[i], mesh, used[node->mesh],
                         matrix_multiply(worlds[i], matrix_from_trs(&node->instances[k])));
    }
    arena_free(&scratch);
    return bounds;
}
