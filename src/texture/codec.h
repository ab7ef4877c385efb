// Between a level's pixels and its bytes in a cooked format.
#pragma once

#include "texture/formats.h"

typedef struct Encoder {
    const Bench *bench;
    const TexturePlan *plan;
    Effort effort;
    float alpha_cutoff;
    struct Astc *astc;
} Encoder;

// Both return false after an error. Close an encoder that has opened.
bool encoder_open(Encoder *encoder);
bool encoder_encode(const Encoder *encoder, const Image *level, uint8_t *bytes);
void encoder_close(Encoder *encoder);

// As a GPU samples it, in the depth that the format is encoded from. False after an error.
bool level_decode(const Bench *bench, const pc_texture_view *texture, uint32_t index, Image *image);
