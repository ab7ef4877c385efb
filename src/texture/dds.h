// Reads the top level of a DirectDraw Surface.
#pragma once

#include "texture/fault.h"

ImageFault dds_decode(Arena *arena, Str bytes, Image *image);
