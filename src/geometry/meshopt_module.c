#include "geometry/modules.h"

#include <meshoptimizer.h>

void precast_meshopt_order(uint32_t *ordered, const uint32_t *indices, size_t index_count, size_t vertex_count) {
    meshopt_optimizeVertexCache(ordered, indices, index_count, vertex_count);
}

size_t precast_meshopt_simplify(const SimplifyRequest *request, uint32_t *kept) {
    return meshopt_simplify(kept, request->indices, request->index_count, request->positions, request->vertex_count,
                            3 * sizeof(float), request->wanted_count, request->error, 0, NULL);
}
