#include "import/assimp/read.h"

#include "base/text.h"
#include "import/child.h"

enum { HEAD_SIZE = 1 << 16, STL_HEADER = 80, STL_TRIANGLE = 50 };

static const ChildReader ASSIMP = {"read-assimp", "Assimp", ASSIMP_FIX};

// In lower case, since exporters differ.
static Str head_of(Arena *arena, Str bytes) {
    return folded_copy(arena, str_trim(text_decode(arena, str_prefix(bytes, HEAD_SIZE))));
}

static bool head_passes(Str bytes, bool (*test)(Str head, const char *word), const char *word) {
    Arena scratch = {0};
    bool passes = test(head_of(&scratch, bytes), word);
    arena_free(&scratch);
    return passes;
}

static bool has_word(Str head, const char *word) {
    return str_find_text(head, str_from(word)) != NOT_FOUND;
}

static bool is_text(Str head, const char *word) {
    (void)word;
    return head.size && str_find(head, 0) == NOT_FOUND;
}

bool collada_recognises(Str bytes) {
    return head_passes(bytes, has_word, "<collada");
}

bool obj_recognises(Str bytes) {
    return head_passes(bytes, is_text, NULL);
}

bool ply_recognises(Str bytes) {
    return head_passes(bytes, str_starts_with, "ply");
}

// A binary file has no signature, but its length follows from its count of triangles.
bool stl_is_binary(Str bytes) {
    uint32_t count = 0;
    if (bytes.size >= STL_HEADER + sizeof count)
        memcpy(&count, bytes.data + STL_HEADER, sizeof count);
    return bytes.size == STL_HEADER + sizeof count + (uint64_t)count * STL_TRIANGLE;
}

bool stl_recognises(Str bytes) {
    return stl_is_binary(bytes) || head_passes(bytes, str_starts_with, "solid");
}

void assimp_read(Import *import) {
    import_in_child(import, &ASSIMP);
}

bool assimp_works(Arena *arena, Str *detail) {
    return child_reader_works(arena, &ASSIMP, detail);
}
