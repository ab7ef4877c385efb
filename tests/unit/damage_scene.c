// Imports a scene cut at thousands of lengths, and with seeded changes. Each try must give a scene that cooks, or an
// error. Usage: damage_scene FILE CHANGES. Prints the shortest cut that was taken for a whole file.
#include "unit.h"

#include "cook/mesh.h"
#include "import/formats.h"
#include "pipeline/plain_files.h"
#include "prefab/identity/identify.h"
#include "scene/bounds.h"
#include "scene/store.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_CUTS = 3000 };

static void use(Arena *arena, Diags *diags, const Scene *scene) {
    Things things = things_of_scene(arena, scene);
    Identified identified = identify(arena, (Identities){0}, &things);
    SceneKeys keys = identified_keys(arena, &identified);
    identities_write(arena, &identified.identities);
    scene_mesh_bounds(arena, scene, scene_world_matrices(arena, scene));
    for (SceneSection section = 0; section < SECTION_COUNT; section++)
        scene_save(arena, scene, section);
    for (size_t i = 0; i < scene->meshes.count; i++)
        cook_mesh(&(CookRequest){arena, NULL, diags, STR("mesh"), .file = STR("file")}, &(MeshOptions){0},
                  &scene->meshes.items[i], &keys.slots[i]);
}

static bool imports(Str path, Str bytes) {
    Arena arena = {0};
    Diags diags = {.arena = &arena};
    PlainReader plain = plain_reader(&arena, os_disk(), (Str){0});
    Scene scene;
    ImportRequest request = {path, str_copy(&arena, bytes), {.for_prefabs = true}, &plain.reader, .diags = &diags};
    bool is_read = import_scene(&arena, &request, &scene);
    assert_true(is_read == (diags.error_count == 0));
    if (is_read)
        use(&arena, &diags, &scene);
    arena_free(&arena);
    return is_read;
}

// Digits stay digits half of the time, so that a text file gets past its parser.
static void change(char *bytes, size_t size, uint64_t *seed) {
    for (uint64_t left = 1 + next_random(seed) % 4; left > 0; left--) {
        size_t at = next_random(seed) % size;
        bool wants_digit = next_random(seed) % 2;
        for (size_t end = MIN(size - 1, at + 64); wants_digit && at < end && !char_is_digit(bytes[at]);)
            at++;
        bytes[at] = (char)(wants_digit && char_is_digit(bytes[at]) ? '0' + next_random(seed) % 10 : next_random(seed));
    }
}

int main(int count, char **arguments) {
    Arena arena = {0};
    Str path = str_from(arguments[1]);
    Str whole = {0};
    assert_true(count == 3 && os_disk()->read(os_disk(), &arena, path, &whole) == 0 && imports(path, whole));
    size_t shortest_read = whole.size;
    for (size_t size = 0; size < whole.size; size += 1 + whole.size / MOST_CUTS)
        if (imports(path, str_prefix(whole, size)))
            shortest_read = MIN(shortest_read, size);
    char *copy = ARENA_RAW(&arena, char, whole.size);
    for (uint64_t round = strtoull(arguments[2], NULL, 10); round > 0 && whole.size; round--) {
        uint64_t seed = round;
        change(memcpy(copy, whole.data, whole.size), whole.size, &seed);
        imports(path, (Str){copy, whole.size});
    }
    printf("%zu\n", shortest_read);
    arena_free(&arena);
}
