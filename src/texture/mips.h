// Makes a texture's levels one after another, each from the last one's unrounded values.
#pragma once

#include "texture/formats.h"
#include "texture/resample.h"

typedef struct Mips {
    const Bench *bench;
    const TexturePlan *plan;
    const Light *light;
    pc_wrap wrap[2];
    bool is_sharp;
    float cutoff;
    double coverage; // The share of the source's pixels whose alpha reaches the cutoff.
    uint32_t made;
    Image source;
    Image values; // Of the last level that was filtered.
    Image level;
} Mips;

// It takes the image over.
Mips mips_begin(const Bench *bench, const TextureRecipe *recipe, const TexturePlan *plan, Image image);

// In the depth that the plan's format is encoded from. It lasts until the next call.
const Image *mips_next(Mips *mips);
