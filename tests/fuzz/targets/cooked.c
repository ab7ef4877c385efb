// A cooked file with its checksum mended: reloaded into a running game, and then loaded by a new one.
#include "fuzz/fuzz.h"

#include "runtime/format.h"

static pc_asset asset_of(Str file) {
    pcf_header header = {0};
    memcpy(&header, file.data, MIN(file.size, sizeof header));
    Str rest = str_skip(file, (size_t)header.strings.offset + header.name);
    return hash_fnv(str_cut(&rest, 0));
}

bool fuzz_cooked(Arena *arena, Str input) {
    Str file = cooked_mended(arena, input);
    Game game = game_open(arena, project_base()->types);
    if (game_play(&game, asset_of(file)) == PC_OK && pc_reload_bytes(game.context, file.data, file.size) == PC_OK)
        game_frame(&game);
    game_close(&game);
    disk_put(str_format(arena, COOKED "/" PCF_FILE_NAME, (unsigned long long)asset_of(file)), file);
    game = game_open(arena, project_base()->types);
    bool is_loaded = game_play(&game, asset_of(file)) == PC_OK;
    // Clips and skeletons are used together, through the level.
    if (is_loaded && !pc_get_prefab(game.context, asset_of(file)))
        game_play(&game, hash_fnv(STR(LEVEL)));
    game_close(&game);
    return is_loaded;
}

void seed_cooked(Arena *arena, StrVec *seeds) {
    StrVec paths = disk_paths(arena, COOKED);
    for (size_t i = 0; i < paths.count; i++)
        VEC_PUSH(arena, seeds, disk_get(paths.items[i]));
}
