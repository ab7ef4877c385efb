// The lanes come first, since the kernel is written in their terms.
#include "texture/blocks/lanes_plain.h"

#include "texture/blocks/kernel.h"
#include "texture/blocks/paths.h"

void blocks_encode_plain(const BlockSetup *setup, const BlockPixels *blocks, size_t count, uint8_t *bytes) {
    encode_blocks(setup, blocks, count, bytes);
}
