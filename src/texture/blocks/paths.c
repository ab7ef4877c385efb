#include "texture/blocks/paths.h"

BlockEncoder *block_encoder(BlockPath path) {
#ifdef HAS_SSE2_BLOCKS
    if (path == BLOCKS_SSE2)
        return blocks_encode_sse2;
#endif
#ifdef HAS_AVX2_BLOCKS
    if (path == BLOCKS_AVX2 && __builtin_cpu_supports("avx2"))
        return blocks_encode_avx2;
#endif
    return path == BLOCKS_PLAIN ? blocks_encode_plain : NULL;
}

BlockEncoder *block_fastest_encoder(void) {
    BlockEncoder *encoder = NULL;
    for (int path = BLOCK_PATH_COUNT - 1; !encoder; path--)
        encoder = block_encoder((BlockPath)path);
    return encoder;
}
