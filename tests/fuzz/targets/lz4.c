// Two bytes of size, and an LZ4 block. Whatever liblz4 can read too has to give the same bytes.
#include "fuzz/fuzz.h"

#include "runtime/pack_format.h"

#include <lz4.h>

bool fuzz_lz4(Arena *arena, Str input) {
    if (input.size <= 2)
        return false;
    size_t size = (uint8_t)input.data[0] | (size_t)(uint8_t)input.data[1] << 8;
    size_t block_size = input.size - 2;
    const void *block = arena_copy(arena, input.data + 2, block_size, 1);
    void *ours = arena_alloc(arena, size, 1);
    void *theirs = arena_alloc(arena, size, 1);
    bool is_read = pcp_decompress(block, block_size, ours, size);
    if (is_read && LZ4_decompress_safe(block, theirs, (int)block_size, (int)size) == (int)size)
        assert_memory_equal(ours, theirs, size);
    return is_read;
}
