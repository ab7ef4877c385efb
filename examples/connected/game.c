// A garden that follows the watcher, and sends its own changes back.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)

#include "precast_types.h"

#include <precast/live.h>
#include <precast/world.h>

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { START_MILLISECONDS = 30000, RETRY_MILLISECONDS = 250 };

typedef struct Game {
    pc_live *live;
    pc_context *context;
    pc_world *world;
    pc_instance garden;
} Game;

static void show_plants(const Game *game) {
    pc_query query = {.types = {PC_TYPE_Plant}, .type_count = 1};
    printf("Heights:");
    while (pc_world_next(game->world, &query))
        for (uint32_t i = 0; i < query.count; i++)
            printf(" %g", PC_VALUES(&query, Plant)[i].height);
    printf("\n");
}

// The new height comes back from the watcher, as it does to every other game.
static void grow_oak(const Game *game) {
    pc_entity oak = pc_instance_find(game->context, game->garden, "oak");
    const Plant *plant = PC_GET(game->world, oak, Plant);
    pc_identity identity;
    char height[32];
    if (!plant || pc_identify(game->context, pc_world_host(game->world), oak, &identity) != PC_OK)
        return;
    snprintf(height, sizeof height, "%g", plant->height * 2);
    pc_live_set(game->live, "garden.prefab.json", identity.id, "Plant.height", height);
}

static void run_frame(const Game *game) {
    pc_live_state state = pc_live_poll(game->live, game->context);
    if (state.has_news && !state.is_busy)
        printf("%s%s%s", state.report, state.trouble, *state.trouble ? "\n" : "");
    if (pc_poll(game->context, 0).count)
        show_plants(game);
    fflush(stdout);
}

// A game that draws would just run its frames. This one sleeps until a line or a change comes.
static bool take_input(const Game *game) {
    struct pollfd waits[] = {{0, POLLIN, 0}, {(int)pc_live_handle(game->live), POLLIN, 0}};
    char line[64] = "";
    poll(waits, 2, waits[1].fd < 0 ? RETRY_MILLISECONDS : -1);
    if (waits[0].revents && !fgets(line, sizeof line, stdin))
        return false;
    if (strcmp(line, "grow\n") == 0)
        grow_oak(game);
    else if (strcmp(line, "save\n") == 0)
        pc_live_save(game->live);
    return true;
}

static bool play(Game *game) {
    pc_spawn_desc spawn = {.prefab = ASSET_GARDEN_PREFAB, .host = pc_world_host(game->world)};
    if (!pc_live_wait(game->live, START_MILLISECONDS) || pc_mount(game->context, "live") != PC_OK ||
        pc_acquire(game->context, spawn.prefab) != PC_OK || pc_spawn(game->context, &spawn, &game->garden) != PC_OK) {
        pc_live_state state = pc_live_poll(game->live, NULL);
        fprintf(stderr, "%s%s%s\n", state.report, state.trouble, pc_error_message(game->context));
        return false;
    }
    show_plants(game);
    do
        run_frame(game);
    while (take_input(game));
    return true;
}

int main(int count, char **arguments) {
    Game game = {.live = pc_live_create(
                     &(pc_live_desc){.address = count > 1 ? arguments[1] : NULL, .token = getenv("LIVE_TOKEN")})};
    if (!game.live)
        return 1;
    setvbuf(stdin, NULL, _IONBF, 0);
    game.context = pc_context_create(
        &(pc_context_desc){.types = pc_types(), .type_count = PC_TYPES_COUNT, .files = pc_live_files(game.live)});
    game.world = game.context ? pc_world_create(game.context) : NULL;
    bool played = game.world && play(&game);
    pc_context_destroy(game.context);
    pc_world_destroy(game.world);
    pc_live_destroy(game.live);
    return played ? 0 : 1;
}
