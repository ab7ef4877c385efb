#include "texture/blocks/paths.h"

#ifdef HAS_AVX2_BLOCKS
// The lanes come first, since the kernel is written in their terms.
#include "texture/blocks/lanes_avx2.h"

#include "texture/blocks/kernel.h"

void blocks_encode_avx2(const BlockSetup *setup, const BlockPixels *blocks, size_t count, uint8_t *bytes) {
    encode_blocks(setup, blocks, count, bytes);
}
#endif
