// A compiler's list of dependencies.
#include "fuzz/fuzz.h"

#include "pipeline/depfile.h"

bool fuzz_depfile(Arena *arena, Str input) {
    StrVec paths = {0};
    bool is_read = depfile_read(arena, input, &paths);
    for (size_t i = 0; i < paths.count; i++)
        hash_quick(paths.items[i]);
    return is_read;
}
