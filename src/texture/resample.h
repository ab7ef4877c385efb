// Gives an image another size.
#pragma once

#include <precast/components.h>

#include "texture/light.h"

typedef struct Resampling {
    const Image *source;
    const Light *light; // Reads its rows. Null to take the values as they are.
    pc_wrap wrap[2];
    bool is_sharp; // A cubic filter in place of a tent. It overshoots at edges, which only opaque colour can bear.
} Resampling;

// Fills an image of floats.
void resample(Crew *crew, const Resampling *resampling, const Image *target);
