// An entry of the cache, sealed anew, and a clean build that finds it. The first byte says whose entry it is.
#include "fuzz/fuzz.h"

#include "base/path.h"
#include "build/local_cache.h"

// In the order of the jobs, which is the same in every version, though their names are not.
static StrVec entry_names(Arena *arena) {
    StrVec names = disk_paths(arena, LOCAL_CACHE "/ac");
    for (size_t i = 0; i < names.count; i++)
        names.items[i] = path_file_name(names.items[i]);
    return names;
}

static Shelf *open_cache(Arena *arena) {
    os_disk()->remove(os_disk(), STR(LOCAL_CACHE "/limit"));
    return local_cache_open(arena, STR(LOCAL_CACHE));
}

bool fuzz_cache(Arena *arena, Str input) {
    StrVec names = entry_names(arena);
    Shelf *shelf = open_cache(arena);
    assert_true(shelf_put_entry(shelf, arena, names.items[(uint8_t)input.data[0] % names.count], str_skip(input, 1)));
    shelf_close(shelf, diags_create(arena));
    StrVec state = disk_paths(arena, ROOT "/.precast");
    for (size_t i = 0; i < state.count; i++)
        os_disk()->remove(os_disk(), state.items[i]);
    Built built = project_build(arena, NULL);
    return built.counts.cached > 0 && built.counts.built == 0 && !built.diags->error_count;
}

void seed_cache(Arena *arena, StrVec *seeds) {
    StrVec names = entry_names(arena);
    Shelf *shelf = open_cache(arena);
    for (size_t i = 0; i < names.count; i++) {
        Buffer seed = {.arena = arena};
        Str entry;
        assert_true(shelf_get_entry(shelf, arena, names.items[i], &entry));
        buffer_add_char(&seed, (char)i);
        buffer_add(&seed, entry);
        VEC_PUSH(arena, seeds, buffer_text(&seed));
    }
    shelf_close(shelf, diags_create(arena));
}
