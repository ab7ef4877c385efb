"""Compiles a game with the builder linked in, and runs it from outside its project."""
from support import program

SOURCE = r"""
#define _POSIX_C_SOURCE 200809L
#include "precast_types.h"
#include <precast/animation.h>
#include <precast/build.h>
#include <precast/mesh.h>
#include <precast/world.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#define CHECK(fact) do { if (!(fact)) { printf("not so: %s\n%s", #fact, said); exit(1); } } while (0)
#define GET(address, name) PC_GET(world, at(address), name)
#define ADD(entity, name) ((PC_STRUCT_##name *)pc_world_add(world, entity, PC_TYPE_##name))
#define UNTIL(fact) for (int left = 5000; frame(), !(fact); left--) CHECK(left && #fact)
#define SAVE(...) save((pc_save_desc){.instance = instance, __VA_ARGS__})
#define SAYS(words) (strstr(said, words) != NULL)
pc_builder *builder;
pc_context *context;
pc_world *world;
pc_instance instance;
char said[1 << 14];
int changes, news;
// The builder has names of its own like these.
int arena_alloc, diag_report, project_open;
pc_entity at(const char *address) { return pc_instance_find(context, instance, address); }
void frame(void) {
    if (pc_builder_poll(builder, context)) {
        snprintf(said, sizeof said, "%s", pc_builder_report(builder).text);
        news++;
    }
    pc_events events = pc_poll(context, 0);
    for (uint32_t i = 0; i < events.count; i++)
        changes += events.items[i].kind == PC_EVENT_CHANGED;
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}
// sed saves by renaming.
void edit(const char *file, const char *script) {
    char command[1024];
    snprintf(command, sizeof command, "sed -i '%s' project/%s", script, file);
    CHECK(system(command) == 0);
}
pc_report save(pc_save_desc desc) {
    pc_report report = pc_builder_save(builder, context, &desc);
    snprintf(said, sizeof said, "%s", report.text);
    return report;
}
pc_instance spawn(const char *name, const void *transform) {
    pc_spawn_desc desc = {.prefab = pc_asset_from_name(name), .host = pc_world_host(world), .transforms = transform};
    pc_instance made = 0;
    if (pc_acquire(context, desc.prefab) || pc_spawn(context, &desc, &made))
        snprintf(said, sizeof said, "%s%s", pc_builder_report(builder).text, pc_error_message(context));
    return made;
}
int main(void) {
    builder = pc_builder_create(&(pc_builder_desc){.project = "project", OPTIONS});
    context = pc_context_create(
        &(pc_context_desc){.types = pc_types(), .type_count = PC_TYPES_COUNT, .files = pc_builder_files(builder)});
    world = pc_world_create(context);
    CHECK(pc_mount(context, pc_builder_folder(builder)) == PC_OK);
    CHECK(instance = spawn("level.prefab.json", NULL));
    BODY
    pc_context_destroy(context);
    pc_world_destroy(world);
    pc_builder_destroy(builder);
}
"""


def compile_game(source, output, *flags, compiler=("cc", "-std=c11")):
    sanitizers = program.sanitizer_flags()
    library = program.built("lib")
    program.output_of(*compiler, "-Wall", "-Wextra", "-Werror", *sanitizers, *flags, source, "-o", output,
                      f"-I{program.ROOT}/include", f"-L{library}", f"-Wl,-rpath,{library}", "-lprecast_build",
                      program.built("libprecast.a"), "-lm")


def compile_play(project, body, options="", arguments=(), flags=()):
    """The game has spawned level.prefab.json when `body` starts. Nothing is cooked before it runs."""
    folder = project.root.parent
    project.run("types", *arguments, "--header", "-o", folder / "precast_types.h").succeeds()
    project.forget()
    (folder / "game.c").write_text(SOURCE.replace("OPTIONS", options).replace("BODY", body))
    compile_game(folder / "game.c", folder / "game", *flags)
    return folder / "game"


def play(project, *arguments, **options):
    done = program.execute(compile_play(project, *arguments, **options), cwd=project.root.parent)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout
