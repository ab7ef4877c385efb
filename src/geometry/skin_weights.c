// Each vertex's strongest joints, with weights that add up to one in the format that stores them.
#include "geometry/indexed.h"

#include <math.h>

static int compare_joints(const void *a, const void *b) {
    const Influence *first = a;
    const Influence *second = b;
    return first->joint != second->joint ? COMPARE(first->joint, second->joint)
                                         : COMPARE(first->weight, second->weight);
}

static int compare_strengths(const void *a, const void *b) {
    const Influence *first = a;
    const Influence *second = b;
    return first->weight != second->weight ? COMPARE(second->weight, first->weight) : compare_joints(a, b);
}

// A joint that is listed twice counts once, with both weights. Returns how many are left.
static size_t sort_by_strength(Influence *influences, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (influences[i].weight > 0)
            influences[kept++] = (Influence){influences[i].joint, MIN(influences[i].weight, 1e20F)};
    sort_items(influences, kept, sizeof *influences, compare_joints);
    count = 0;
    for (size_t i = 0; i < kept; i++) {
        if (count > 0 && influences[count - 1].joint == influences[i].joint)
            influences[count - 1].weight += influences[i].weight;
        else
            influences[count++] = influences[i];
    }
    sort_items(influences, count, sizeof *influences, compare_strengths);
    return count;
}

// Each is rounded down, and the steps that are left over go to the strongest, so that the order holds.
static void share_out(Influence *influences, size_t count, uint32_t steps) {
    double total = 0;
    double left = steps;
    for (size_t i = 0; i < count; i++)
        total += influences[i].weight;
    for (size_t i = 0; i < count; i++) {
        influences[i].weight = (float)floor(influences[i].weight / total * steps);
        left -= influences[i].weight;
    }
    for (size_t i = 0; i < count; i++)
        influences[i].weight = (influences[i].weight + ((double)i < left ? 1.0F : 0.0F)) / (float)steps;
}

void mesh_add_skin(Arena *arena, const Mesh *mesh, uint32_t most, uint32_t steps, Attributes *attributes) {
    const MeshExtras *extras = mesh->extras;
    uint32_t sets = (most + 3) / 4;
    size_t set_size = (size_t)mesh->vertex_count * 4;
    float *joints = ARENA_ARRAY(arena, float, sets *set_size);
    float *weights = ARENA_ARRAY(arena, float, sets *set_size);
    Influence *all = arena_copy(arena, extras->influences, extras->influence_count, sizeof *all);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        Influence *own = all + extras->influence_starts[vertex];
        size_t count = sort_by_strength(own, extras->influence_starts[vertex + 1] - extras->influence_starts[vertex]);
        count = MIN(count, most);
        share_out(own, count, steps);
        weights[vertex * 4] = 1;
        for (size_t i = 0; i < count && own[i].weight > 0; i++) {
            joints[i / 4 * set_size + vertex * 4 + i % 4] = (float)own[i].joint;
            weights[i / 4 * set_size + vertex * 4 + i % 4] = own[i].weight;
        }
    }
    for (uint32_t set = 0; set < sets; set++) {
        VEC_PUSH(arena, attributes, (Attribute){PC_STREAM_JOINTS, set, joints + set * set_size, mesh->corner_vertices});
        VEC_PUSH(arena, attributes,
                 (Attribute){PC_STREAM_WEIGHTS, set, weights + set * set_size, mesh->corner_vertices});
    }
}
