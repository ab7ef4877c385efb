// A glTF file: imported, cooked and spawned. Two parts are framed as the chunks of a GLB.
#include "fuzz/fuzz.h"

static void add_chunk(Buffer *out, const char *tag, Str bytes, char padding) {
    uint32_t size = (uint32_t)(bytes.size + 3) / 4 * 4;
    buffer_add_bytes(out, &size, sizeof size);
    buffer_add_bytes(out, tag, 4);
    buffer_add(out, bytes);
    buffer_fill(out, padding, size - bytes.size);
}

bool fuzz_gltf(Arena *arena, Str input) {
    InputParts parts = split_parts(arena, input);
    if (parts.count != 2)
        return project_try_scene(arena, input, "fuzzed.gltf");
    Buffer glb = {.arena = arena};
    buffer_add(&glb, STR("glTF\2\0\0\0size"));
    add_chunk(&glb, "JSON", parts.items[0].bytes, ' ');
    add_chunk(&glb, "BIN", parts.items[1].bytes, 0);
    memcpy(glb.data + 8, &(uint32_t){(uint32_t)glb.size}, sizeof(uint32_t));
    return project_try_scene(arena, str_copy(arena, buffer_text(&glb)), "fuzzed.glb");
}
