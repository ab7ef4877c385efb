// What the modules around meshoptimizer and Qhull offer.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Orders triangles for the vertex cache. `ordered` is another array than `indices`.
typedef void MeshoptOrder(uint32_t *ordered, const uint32_t *indices, size_t index_count, size_t vertex_count);
MeshoptOrder precast_meshopt_order;

typedef struct SimplifyRequest {
    const uint32_t *indices;
    size_t index_count;
    const float *positions;
    size_t vertex_count;
    size_t wanted_count; // Of indices.
    float error;
} SimplifyRequest;

// `kept` has room for all the indices. Returns how many it got.
typedef size_t MeshoptSimplify(const SimplifyRequest *request, uint32_t *kept);
MeshoptSimplify precast_meshopt_simplify;

typedef struct HullRequest {
    double *points; // Within a box of size one.
    uint32_t point_count;
    uint32_t most_points; // Zero for no limit.
    // Gets each face's points in turn round it, either way.
    void (*add_face)(void *user, const uint32_t *points, uint32_t count);
    void *user;
} HullRequest;

typedef bool QhullRun(const HullRequest *request);
QhullRun precast_qhull_run;
