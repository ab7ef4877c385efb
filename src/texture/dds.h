// Reads the top level of a DirectDraw Surface.
#pragma once

#include "texture/decode.h"

bool dds_decode(const Bench *bench, const ImageSource *source, Image *image);
