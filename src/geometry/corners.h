// What corners add to their points' tangents. Many are worked out side by side, which compilers turn into vector
// instructions; each gets the same bits as it would alone.
#pragma once

#include <stddef.h>

enum { CORNERS_AT_ONCE = 96 };

// By axis, and then by corner.
typedef struct Corners {
    float normals[3][CORNERS_AT_ONCE];
    float next_edges[3][CORNERS_AT_ONCE]; // Both lead away from the corner.
    float last_edges[3][CORNERS_AT_ONCE];
    float ways[3][CORNERS_AT_ONCE];
    size_t count;
} Corners;

// Lays each way into its normal's plane, and makes it as long as the corner's angle in that plane.
void corners_weigh_ways(Corners *corners);
