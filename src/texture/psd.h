// Reads the flattened picture that a Photoshop file has after its layers.
#pragma once

#include "texture/decode.h"

bool psd_decode(const Bench *bench, const ImageSource *source, Image *image);
