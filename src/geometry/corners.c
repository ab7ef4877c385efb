#include "geometry/corners.h"

#include "geometry/angles.h"

#include <float.h>

typedef struct Flat {
    float x, y, z;
    float length;
} Flat;

static inline Flat flattened(float vectors[3][CORNERS_AT_ONCE], float normals[3][CORNERS_AT_ONCE], size_t i) {
    float height = vectors[0][i] * normals[0][i] + vectors[1][i] * normals[1][i] + vectors[2][i] * normals[2][i];
    Flat flat = {vectors[0][i] - height * normals[0][i], vectors[1][i] - height * normals[1][i],
                 .z = vectors[2][i] - height * normals[2][i]};
    flat.length = sqrtf(flat.x * flat.x + flat.y * flat.y + flat.z * flat.z);
    return flat;
}

void corners_weigh_ways(Corners *corners) {
    for (size_t i = 0, count = corners->count; i < count; i++) {
        Flat way = flattened(corners->ways, corners->normals, i);
        Flat next = flattened(corners->next_edges, corners->normals, i);
        Flat last = flattened(corners->last_edges, corners->normals, i);
        float lengths = next.length * last.length;
        float angle = angle_of_cosine((next.x * last.x + next.y * last.y + next.z * last.z) / lengths);
        float factor = angle / way.length;
        bool counts = (lengths > 0) & (lengths <= FLT_MAX) & (way.length > 0) & (way.length <= FLT_MAX);
        corners->ways[0][i] = counts ? way.x * factor : 0;
        corners->ways[1][i] = counts ? way.y * factor : 0;
        corners->ways[2][i] = counts ? way.z * factor : 0;
    }
}
