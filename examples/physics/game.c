// Lets the yard's bodies come to rest, and prints where. Each line of input reloads it; the end of input despawns it.
#include "physics.h"

#include <precast/mesh.h>

#include <math.h>
#include <stdio.h>

#ifndef PRECAST_COOKED_DIR
#define PRECAST_COOKED_DIR "cooked/v1/host"
#endif

enum { SECONDS = 5 };

// Adding zero turns -0 into 0.
static double rounded(double number) {
    return round(number * 100) / 100 + 0.0;
}

static void print_counts(const Physics *physics) {
    printf("%u entities, %d geoms; %u bodies made, %u freed.\n", pc_world_count(physics->entities),
           dSpaceGetNumGeoms(physics->space), physics->bodies_made, physics->bodies_freed);
    fflush(stdout);
}

static void settle(Physics *physics, pc_instance yard) {
    for (int step = 0; step < SECONDS * STEPS_PER_SECOND; step++)
        step_physics(physics);
    uint32_t count;
    const pc_entity *entities = pc_instance_entities(physics->context, yard, &count);
    for (uint32_t row = 0; row < count; row++) {
        float m[16];
        pc_matrix(physics->context, pc_world_host(physics->entities), entities[row], m);
        if (PC_GET(physics->entities, entities[row], RigidBody))
            printf("%s is at (%g, %g, %g), its X axis along (%g, %g, %g)\n",
                   pc_prefab_entity(pc_instance_prefab(physics->context, yard), row).name, rounded(m[3]), rounded(m[7]),
                   rounded(m[11]), rounded(m[0]), rounded(m[4]), rounded(m[8]));
    }
    print_counts(physics);
}

static void reload(Physics *physics) {
    pc_reload(physics->context, 0);
    pc_events events = pc_poll(physics->context, 0);
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].kind == PC_EVENT_FAILED)
            fprintf(stderr, "%s\n", events.items[i].message);
        else if (pc_get_shape(physics->context, events.items[i].asset))
            remake_bodies(physics, events.items[i].asset);
    }
}

static bool play(Physics *physics) {
    pc_context *context = physics->context;
    pc_spawn_desc spawn = {
        .prefab = ASSET_YARD_PREFAB, .host = pc_world_host(physics->entities), .skips_inactive = true};
    pc_instance yard;
    if (pc_mount(context, PRECAST_COOKED_DIR) != PC_OK || pc_acquire(context, spawn.prefab) != PC_OK ||
        pc_spawn(context, &spawn, &yard) != PC_OK) {
        fprintf(stderr, "%s\n", pc_error_message(context));
        print_counts(physics);
        return false;
    }
    settle(physics, yard);
    for (char line[256]; fgets(line, sizeof line, stdin); settle(physics, yard))
        reload(physics);
    pc_despawn(context, yard);
    print_counts(physics);
    return true;
}

int main(void) {
    Physics physics;
    pc_context *context = pc_context_create(&(pc_context_desc){.types = pc_types(), .type_count = PC_TYPES_COUNT});
    pc_world *entities = context ? pc_world_create(context) : NULL;
    bool played = start_physics(&physics, context, entities) && play(&physics);
    pc_context_destroy(context);
    pc_world_destroy(entities);
    stop_physics(&physics);
    return played ? 0 : 1;
}
