// Damage to the ledger and the graph, which must not change what a build makes. The input is a list of changes.
#include "fuzz/fuzz.h"

typedef struct Damage {
    uint8_t file;
    uint8_t byte;
    uint8_t cuts; // If it is 255.
    uint8_t place[3];
} Damage;

static Digest digest_of_cooked(Arena *arena) {
    StrVec paths = disk_paths(arena, COOKED);
    Digest digest = {0};
    VEC_SORT(&paths, str_compare_items);
    for (size_t i = 0; i < paths.count; i++)
        digest = digest_join(digest, digest_of(disk_get(paths.items[i])));
    return digest;
}

bool fuzz_state(Arena *arena, Str input) {
    static const char *const paths[] = {ROOT "/.precast/host/state", ROOT "/.precast/host/graph"};
    Str files[] = {str_copy(arena, disk_get(str_from(paths[0]))), str_copy(arena, disk_get(str_from(paths[1])))};
    Digest before = digest_of_cooked(arena);
    for (; input.size >= sizeof(Damage); input = str_skip(input, sizeof(Damage))) {
        const Damage *damage = (const Damage *)input.data;
        Str *file = &files[damage->file % COUNT_OF(files)];
        size_t place = (size_t)(damage->place[0] | damage->place[1] << 8 | damage->place[2] << 16) % file->size;
        ((uint8_t *)file->data)[place] = damage->byte;
        file->size = damage->cuts == UINT8_MAX ? place + 1 : file->size;
    }
    for (size_t i = 0; i < COUNT_OF(files); i++)
        disk_put(str_from(paths[i]), files[i]);
    // So that jobs are visited, and their records read.
    disk_put(STR(ROOT "/Assets/car.glb"), disk_get(STR(ROOT "/Assets/car.glb")));
    Built built = project_build(arena, NULL);
    assert_true(!built.diags->error_count && digest_equal(before, digest_of_cooked(arena)));
    return built.counts.built == 0;
}
