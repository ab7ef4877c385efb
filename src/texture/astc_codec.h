// ASTC, through a module that is loaded on first use.
#pragma once

#include "texture/formats.h"

#define ASTC_FIX "install astcenc (Debian: libastcenc-dev), and build Precast again"

typedef struct Astc Astc;

// Null or false after an error.
Astc *astc_open(const Bench *bench, const TexturePlan *plan, Effort effort);
bool astc_encode(Astc *astc, const Image *level, uint8_t *bytes);
void astc_close(Astc *astc);

bool astc_decode(const Bench *bench, const pc_texture_view *texture, const pc_texture_level *level, const Image *image);

bool astc_works(Arena *arena, Str *detail);
