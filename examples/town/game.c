// Spawns the town, and prints what the game then has.
#include "precast_types.h"

#include <precast/mesh.h>
#include <precast/world.h>

#include <stdio.h>

#ifndef PRECAST_COOKED_DIR
#define PRECAST_COOKED_DIR "cooked/v1/host"
#endif

static pc_entity_info info_of(const pc_world *world, pc_entity entity) {
    uint32_t row;
    const pc_prefab *prefab = pc_world_origin(world, entity, &row);
    return pc_prefab_entity(prefab, row);
}

static void print_entity(const pc_context *context, const pc_world *world, pc_entity entity) {
    for (pc_entity above = pc_world_parent(world, entity); above; above = pc_world_parent(world, above))
        printf("  ");
    printf("%s", info_of(world, entity).name);
    if (!info_of(world, entity).active)
        printf(", inactive");

    const Weather *weather = pc_world_get(world, entity, PC_TYPE_Weather);
    const pc_mesh *mesh = pc_world_get(world, entity, PC_TYPE_Mesh);
    const pc_light *light = pc_world_get(world, entity, PC_TYPE_Light);
    const Health *health = pc_world_get(world, entity, PC_TYPE_Health);
    if (weather)
        printf(", rain %g", weather->rain);
    if (mesh && mesh->asset)
        printf(", %u triangles", pc_get_mesh(context, mesh->asset)->index_count / 3);
    if (light)
        printf(", shining");
    if (health)
        printf(", health %g", health->max);
    if (health && health->guard)
        printf(", guarded by %s", info_of(world, health->guard).name);
    printf("\n");
}

static bool play(pc_context *context, pc_world *world) {
    pc_spawn_desc spawn = {.prefab = ASSET_LEVELS_TOWN_PREFAB, .host = pc_world_host(world)};
    pc_instance town;
    if (pc_mount(context, PRECAST_COOKED_DIR) != PC_OK || pc_acquire(context, spawn.prefab) != PC_OK ||
        pc_spawn(context, &spawn, &town) != PC_OK) {
        fprintf(stderr, "%s\n", pc_error_message(context));
        return false;
    }
    uint32_t count;
    const pc_entity *entities = pc_instance_entities(context, town, &count);
    for (uint32_t i = 0; i < count; i++)
        print_entity(context, world, entities[i]);
    printf("Spawned %u entities.\n", count);
    return true;
}

int main(void) {
    pc_context *context = pc_context_create(&(pc_context_desc){.types = pc_types(), .type_count = PC_TYPES_COUNT});
    pc_world *world = context ? pc_world_create(context) : NULL;
    bool played = world && play(context, world);
    pc_context_destroy(context);
    pc_world_destroy(world);
    return played ? 0 : 1;
}
