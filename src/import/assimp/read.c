#include "import/assimp/read.h"

#include "base/text.h"
#include "import/child.h"

enum { HEAD_SIZE = 1 << 16, STL_HEADER = 80, STL_TRIANGLE = 50 };

static const ChildReader ASSIMP = {"read-assimp", "Assimp", ASSIMP_FIX};

// The test gets it in lower case, since exporters differ.
static bool head_passes(Str bytes, bool (*test)(Str head)) {
    Arena scratch = {0};
    bool passes = test(folded_copy(&scratch, str_trim(text_decode(&scratch, str_prefix(bytes, HEAD_SIZE)))));
    arena_free(&scratch);
    return passes;
}

static bool is_collada(Str head) {
    return str_find_text(head, STR("<collada")) != NOT_FOUND;
}

static bool is_text(Str head) {
    return head.size && str_find(head, 0) == NOT_FOUND;
}

static bool is_ply(Str head) {
    return str_starts_with(head, "ply");
}

static bool is_text_stl(Str head) {
    return str_starts_with(head, "solid");
}

bool collada_recognises(Str bytes) {
    return head_passes(bytes, is_collada);
}

bool obj_recognises(Str bytes) {
    return head_passes(bytes, is_text);
}

bool ply_recognises(Str bytes) {
    return head_passes(bytes, is_ply);
}

// A binary file has no signature, but its length follows from its count of triangles. Some writers add a line end or
// padding, which can be left out while it is too short to be a triangle.
size_t stl_binary_size(Str bytes) {
    uint32_t count = 0;
    if (bytes.size >= STL_HEADER + sizeof count)
        memcpy(&count, bytes.data + STL_HEADER, sizeof count);
    uint64_t size = STL_HEADER + sizeof count + (uint64_t)count * STL_TRIANGLE;
    return size <= bytes.size && bytes.size - size < STL_TRIANGLE ? (size_t)size : 0;
}

bool stl_recognises(Str bytes) {
    return stl_binary_size(bytes) || head_passes(bytes, is_text_stl);
}

void assimp_read(Import *import) {
    import_in_child(import, &ASSIMP);
}

bool assimp_works(Arena *arena, Str *detail) {
    return child_reader_works(arena, &ASSIMP, detail);
}
