// A game's end of the live link. A part is a message of the watcher, with any cooked file in it mended.
#include "fuzz/fuzz.h"

#include <precast/live.h>

#include <stdlib.h>

enum { LARGEST_STRUCT = 1 << 16 };

// As a tool without a header would: it loads with these layouts, and reads fields by their names.
static void use_types(Arena *arena, const pc_live_types *types) {
    for (uint32_t i = 0; i < types->type_count; i++) {
        const pc_member *type = &types->structs[i];
        const void *value = type->size <= LARGEST_STRUCT ? ARENA_ARRAY(arena, char, type->size) : NULL;
        for (uint32_t k = 0; k < type->part_count; k++)
            pc_member_number(pc_member_find(type, type->parts[k].name), value, k % 4, 0);
    }
    Game game = game_open_bare(arena, types->types, types->type_count);
    pc_instance instance;
    if (pc_acquire(game.context, hash_fnv(STR(LEVEL))) == PC_OK)
        pc_spawn(game.context, &(pc_spawn_desc){hash_fnv(STR(LEVEL)), .host = pc_world_host(game.world)}, &instance);
    game_close(&game);
}

bool fuzz_live_client(Arena *arena, Str input) {
    InputParts parts = split_parts(arena, input);
    Network network = {0};
    network_use(arena, &network);
    Game game = game_open(arena, project_base()->types);
    pc_live *live = pc_live_create(&(pc_live_desc){.address = "127.0.0.1:1", .token = "secret"});
    assert_int_equal(game_play(&game, hash_fnv(STR(LEVEL))), PC_OK);
    pc_live_get_types(live);
    bool is_fine = true;
    for (Part *part = parts.items; part < parts.items + parts.count; part++) {
        bool is_asset = str_starts_with(part->name, "asset");
        socket_deliver(&network.sockets[0],
                       (Part){part->name, is_asset ? cooked_mended(arena, part->bytes) : part->bytes});
        pc_live_state state = pc_live_poll(live, game.context);
        hash_quick(str_from(state.report));
        is_fine = state.is_connected && !state.trouble[0];
        is_fine &= !is_asset || game_frame(&game);
    }
    is_fine &= str_find_text(input, STR("types")) == NOT_FOUND || pc_live_get_types(live);
    if (pc_live_get_types(live))
        use_types(arena, pc_live_get_types(live));
    game_close(&game);
    pc_live_destroy(live);
    return is_fine;
}

static Str as_parts(Arena *arena, Str messages) {
    Buffer parts = {.arena = arena};
    while (messages.size) {
        Str argument = str_cut(&messages, '\n');
        Str verb = str_cut(&argument, ' ');
        size_t size = strtoul(str_cut(&argument, ' ').data, NULL, 10);
        buffer_format(&parts, PART_MARK "%.*s %.*s\n", STR_ARG(verb), STR_ARG(argument));
        buffer_add(&parts, str_prefix(messages, size));
        messages = str_skip(messages, size);
    }
    return buffer_text(&parts);
}

// What the real server answers.
void seed_live_client(Arena *arena, StrVec *seeds) {
#define SET(path, json) \
    PART_MARK "set " LEVEL "\n[{\"entity\": \"hero\", \"path\": \"" path "\", \"json\": \"" json "\"}]"
    static const char *const scripts[] = {PART_MARK "types\n",
                                          PART_MARK "follow report\n" PART_MARK "have 0 " LEVEL
                                                    "\n" SET("Health.max", "7") SET("Health.max", "8"),
                                          PART_MARK "have 0 " LEVEL "\n" SET("Bag", "null")};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        Str answers = live_serve(arena, str_from(scripts[i]));
        VEC_PUSH(arena, seeds, answers);
        VEC_PUSH(arena, seeds, as_parts(arena, answers));
    }
}
