// Reads the flattened picture that a Photoshop file has after its layers.
#pragma once

#include "texture/fault.h"

ImageFault psd_decode(Arena *arena, Str bytes, Image *image);
