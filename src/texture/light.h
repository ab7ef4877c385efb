// Turns stored pixels into values that can be averaged, and back: linear light weighted by alpha, or unit vectors.
#pragma once

#include <precast/texture.h>

#include "texture/image.h"

enum { SRGB_BUCKETS = 4096 };

typedef struct Light {
    pc_texture_usage usage;
    bool is_weighted; // A colour counts for as much as its alpha.
    bool flips_green;
    bool lacks_z;               // The stored normals have only X and Y.
    const float *from_srgb;     // For each value of the source's depth.
    float srgb_ends[256];       // The linear value at which each code gives way to the next.
    uint8_t srgb[SRGB_BUCKETS]; // The code at the start of each equal stretch. None holds more than one end.
} Light;

Light *light_create(Arena *arena, pc_texture_usage usage, ImageDepth source_depth);

void light_read_row(const Light *light, const Image *image, size_t y, float *values);
// It changes the values. Colour goes to an image of eight bits as sRGB, and to any other as it is.
void light_write_row(const Light *light, const Image *image, size_t y, float *values);
