// A game on the built-in world, which reads all that it loads.
#include "fuzz.h"

#include "unit/touching.h"

#include "runtime/format.h"

static bool file_size(void *user, const char *path, size_t *size) {
    (void)user;
    *size = disk_get(str_from(path)).size;
    return disk_get(str_from(path)).data != NULL;
}

static bool read_part(void *user, const char *path, uint64_t offset, void *bytes, size_t size) {
    (void)user;
    Str file = disk_get(str_from(path));
    if (!file.data || offset > file.size || size > file.size - offset)
        return false;
    memcpy(bytes, file.data + offset, size);
    return true;
}

Game game_open_bare(Arena *arena, const pc_type *types, uint32_t count) {
    pc_context *context =
        pc_context_create(&(pc_context_desc){types, count, .files = {file_size, .read_part = read_part}});
    assert_int_equal(pc_mount(context, COOKED), PC_OK);
    return (Game){NULL, context, pc_world_create(context), .arena = arena};
}

Game game_open(Arena *arena, const TypeSet *types) {
    Game game = game_open_bare(arena, types_runtime_table(arena, types), (uint32_t)types->table.count);
    game.types = types;
    return game;
}

static void touch_loaded(const Game *game, pc_asset asset) {
    Toucher toucher = {{game->arena, touch_entity, touch_asset}, game->context, .types = game->types};
    size_t size = 0;
    const char *bytes = pc_get_file(game->context, asset, &size);
    hash_quick((Str){bytes, bytes ? size : 0});
    touch_asset(&toucher.unpacker, asset);
    for (uint32_t i = 0; i < game->types->table.count; i++)
        if (pc_get_data(game->context, asset, i))
            value_unpack(&toucher.unpacker, game->types->table.items[i], pc_get_data(game->context, asset, i));
}

pc_status game_play(Game *game, pc_asset asset) {
    pc_status status = pc_acquire(game->context, asset);
    if (status == PC_OK)
        touch_loaded(game, asset);
    if (status != PC_OK || !pc_get_prefab(game->context, asset))
        return status;
    // The first takes the world's shortcut, and the second its callbacks.
    for (int is_gradual = 0; is_gradual < 2 && status == PC_OK; is_gradual++) {
        pc_instance instance;
        status = pc_spawn(game->context, &(pc_spawn_desc){asset, pc_world_host(game->world), .is_gradual = is_gradual},
                          &instance);
        VEC_PUSH(game->arena, &game->instances, instance);
    }
    return status != PC_OK || game_frame(game) ? status : PC_ERROR_HOST;
}

bool game_frame(Game *game) {
    pc_events events = pc_poll(game->context, 0);
    bool is_fine = true;
    for (uint32_t i = 0; i < events.count; i++) {
        is_fine &= events.items[i].kind != PC_EVENT_FAILED;
        if (events.items[i].kind == PC_EVENT_CHANGED)
            touch_loaded(game, events.items[i].asset);
    }
    for (size_t i = 0; i < game->instances.count; i++)
        touch_instance(game->types, game->context, game->world, game->instances.items[i]);
    return is_fine;
}

void game_close(Game *game) {
    pc_context_destroy(game->context);
    assert_int_equal(pc_world_count(game->world), 0);
    pc_world_destroy(game->world);
}

Str cooked_mended(Arena *arena, Str bytes) {
    pcf_header *header = arena_copy(arena, bytes.data, bytes.size, 1);
    if (bytes.size >= sizeof *header) {
        header->size = (uint32_t)bytes.size;
        header->checksum = pcf_checksum(header, bytes.size);
    }
    return (Str){(const char *)header, bytes.size};
}
