"""Plays a small C game against several cooked versions of a project, each in a folder of its own."""
import shutil

from support import program

SOURCE = """
#define _POSIX_C_SOURCE 200809L
#include "precast_types.h"
#include "unit/counting.h"
#include <precast/mesh.h>
#include <precast/world.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#define CHECK(fact) do { if (!(fact)) { printf("line %%d, not so: %%s (%%s)\\n", __LINE__, #fact, \\
    context ? pc_error_message(context) : ""); exit(1); } } while (0)
#define AT(address) pc_instance_find(context, level, address)
#define OF(address, type) PC_GET(world, AT(address), type)
#define ID(name) pc_asset_from_name(name)
#define LEVEL ID("level.prefab.json")
#define SPAWN(out, ...) pc_spawn(context, &(pc_spawn_desc){.prefab = LEVEL, .host = host, __VA_ARGS__}, out)

static Counter counter;
static pc_context *context;
static pc_world *world;
static pc_host *host;
static pc_instance level;

static bool open_game(pc_files files) {
    context = pc_context_create(&(pc_context_desc){pc_types(), PC_TYPES_COUNT, {counted_alloc, counted_free,
          &counter}, files});
    world = context ? pc_world_create(context) : NULL;
    host = world ? pc_world_host(world) : NULL;
    return world && pc_mount(context, "stage0") == PC_OK;
}

static void close_game(void) {
    pc_context_destroy(context);
    context = NULL;
    pc_world_destroy(world);
    CHECK(counter.live_bytes == 0);
}

static void start(void) {
    CHECK(open_game((pc_files){0}) && pc_acquire(context, LEVEL) == PC_OK && SPAWN(&level, .key = 7) == PC_OK);
}

static pc_events reload(int stage) {
    char folder[20];
    sprintf(folder, "stage%%d", stage);
    pc_mount(context, folder);
    pc_reload(context, 0);
    return pc_poll(context, 0);
}

static bool is_only(pc_events events, pc_event_kind kind, pc_asset asset) {
    return events.count == 1 && events.items[0].kind == kind && events.items[0].asset == asset;
}

static uint32_t random_below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(state >> 33) %% limit;
}
%s
int main(void) {
    %s
    if (context)
        close_game();
}
"""


class Stages:
    def __init__(self, project):
        self.project, self.count = project, 0

    def keep(self):
        self.project.build()
        shutil.copytree(self.project.root / "cooked/v1/host", self.project.root / f"stage{self.count}")
        self.count += 1
        return self.project.root / f"stage{self.count - 1}"

    def level(self, **document):
        self.project.prefab("level", **document)
        return self.keep()

    def play(self, body, top="", flags=()):
        root = self.project.root
        self.project.run("types", "--header", "-o", "precast_types.h").succeeds()
        self.project.write("game.c", SOURCE % (top, body))
        sanitizers = program.sanitizer_flags()
        program.output_of("cc", "-std=c11", "-Wall", "-Werror", "-Wno-unused", *flags, *sanitizers, "game.c",
                          "-o", "game", f"-I{program.ROOT}/include", f"-I{program.ROOT}/tests",
                          program.built("libprecast.a"), "-lm", cwd=root)
        return program.output_of("./game", cwd=root)
