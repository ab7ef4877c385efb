// The two compression libraries are C++, so each sits in a small module that loads when a file needs it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoAttribute {
    uint32_t id;
    uint32_t width;
    float *values;   // Set by the decoder, like the next.
    bool normalized; // Whether the values are scaled to one already.
} DracoAttribute;

typedef struct DracoRequest {
    const char *bytes;
    size_t size;
    DracoAttribute *attributes;
    uint32_t attribute_count;
    void *(*alloc)(void *user, uint64_t count, size_t item_size); // May return null.
    void *user;
    uint32_t vertex_count; // Set by the decoder, like the rest.
    uint32_t triangle_count;
    uint32_t *triangles;
    char error[160];
} DracoRequest;

typedef bool DracoDecode(DracoRequest *request);
DracoDecode precast_draco_decode;

typedef enum MeshoptMode { MESHOPT_ATTRIBUTES, MESHOPT_TRIANGLES, MESHOPT_INDICES } MeshoptMode;
typedef enum MeshoptFilter { FILTER_NONE, FILTER_OCTAHEDRAL, FILTER_QUATERNION, FILTER_EXPONENTIAL } MeshoptFilter;

typedef struct MeshoptRequest {
    const char *bytes;
    size_t size;
    size_t count;
    size_t stride;
    MeshoptMode mode;
    MeshoptFilter filter;
    void *out;
} MeshoptRequest;

typedef bool MeshoptDecode(const MeshoptRequest *request);
MeshoptDecode precast_meshopt_decode;

#ifdef __cplusplus
}
#endif
