// Writes the KTX 2.0 container.
#pragma once

#include "texture/formats.h"

// Appends all that comes before the levels' bytes, to a buffer whose size is a multiple of 16. Returns the size of the
// whole KTX file, and gives where in it each level belongs.
size_t ktx2_begin(Buffer *out, const TexturePlan *plan, size_t offsets[PCF_TEXTURE_MAX_LEVELS]);
