#include "import/gltf/codecs.h"

#include <meshoptimizer.h>

// The library asserts these, and a file must not be able to trip an assertion.
static bool shape_is_allowed(const MeshoptRequest *request) {
    size_t stride = request->stride;
    if (request->mode != MESHOPT_ATTRIBUTES)
        return (stride == 2 || stride == 4) && request->filter == FILTER_NONE &&
               (request->mode == MESHOPT_INDICES || request->count % 3 == 0);
    return stride > 0 && stride <= 256 && stride % 4 == 0 && (request->filter != FILTER_OCTAHEDRAL || stride <= 8) &&
           (request->filter != FILTER_QUATERNION || stride == 8);
}

bool precast_meshopt_decode(const MeshoptRequest *request) {
    int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    void (*const filters[])(void *, size_t, size_t) = {NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                                                       meshopt_decodeFilterExp};
    if (!shape_is_allowed(request) ||
        decoders[request->mode](request->out, request->count, request->stride, (const unsigned char *)request->bytes,
                                request->size) != 0)
        return false;
    if (filters[request->filter])
        filters[request->filter](request->out, request->count, request->stride);
    return true;
}
