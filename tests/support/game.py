"""Compiles a small game against the runtime and a project's generated header."""
from support import program

SOURCE = """
#include "precast_types.h"
#include <precast/mesh.h>
#include <precast/world.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CHECK(fact) do { if (!(fact)) { puts("not so: " #fact); exit(1); } } while (0)
int main(void) {
    static pc_context_desc desc;
    static pc_spawn_desc spawn;
    pc_instance instance;
    desc.types = pc_types();
    desc.type_count = PC_TYPES_COUNT;
    pc_context *context = pc_context_create(&desc);
    pc_world *world = pc_world_create(context);
    spawn.prefab = pc_asset_from_name("%s");
    spawn.host = pc_world_host(world);
    if (pc_mount(context, "cooked/v1/host") || pc_acquire(context, spawn.prefab) ||
        pc_spawn(context, &spawn, &instance)) {
        printf("cannot spawn: %%s\\n", pc_error_message(context));
        exit(1);
    }
    pc_entity root = pc_instance_find(context, instance, ".");
    CHECK(root);
    %s
    pc_context_destroy(context);
    pc_world_destroy(world);
}
"""


def compile_and_run(project, prefab, checks, language="c", flags=(), before_running=lambda: None):
    project.build()
    project.run("types", "--header", "-o", "precast_types.h").succeeds()
    source = project.write("check.c" if language == "c" else "check.cpp", SOURCE % (prefab, checks))
    compiler = ["cc", "-std=c11"] if language == "c" else ["c++", "-std=c++17"]
    sanitizers = program.sanitizer_flags()
    program.output_of(*compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", *flags, *sanitizers, source,
                      "-o", "check", f"-I{program.ROOT}/include", program.built("libprecast.a"), cwd=project.root)
    before_running()
    program.output_of("./check", cwd=project.root)
