#include "spawners.h"

bool start_physics(Physics *physics, pc_context *context, pc_world *entities) {
    dInitODE();
    // A simple space tries every pair, which suits a few bodies.
    *physics = (Physics){.context = context,
                         .entities = entities,
                         .world = dWorldCreate(),
                         .space = dSimpleSpaceCreate(NULL),
                         .contacts = dJointGroupCreate(0)};
    dWorldSetGravity(physics->world, 0, -GRAVITY, 0);
    // A collider that a reload has enlarged should climb out of the floor, not leap.
    dWorldSetContactMaxCorrectingVel(physics->world, 1);
    return entities && add_spawners(physics);
}

void stop_physics(Physics *physics) {
    dJointGroupDestroy(physics->contacts);
    dSpaceDestroy(physics->space);
    dWorldDestroy(physics->world);
    dCloseODE();
}

static void touch(void *user, dGeomID one, dGeomID other) {
    const Physics *physics = user;
    if (!dBodyIsKinematic(dGeomGetBody(one)) || !dBodyIsKinematic(dGeomGetBody(other)))
        add_contacts(physics->world, physics->contacts, one, other);
}

static void apply_forces(const Physics *physics) {
    pc_query query = {.types = {physics->body_type, physics->force_type}, .type_count = 2};
    while (pc_world_next(physics->entities, &query)) {
        const Body *bodies = query.values[0];
        const Force *forces = query.values[1];
        for (uint32_t i = 0; i < query.count; i++)
            dBodyAddForce(bodies[i].body, 0, forces[i].newtons, 0);
    }
}

static void move_entities(const Physics *physics) {
    pc_query query = {.types = {physics->body_type, PC_TYPE_Transform}, .type_count = 2};
    while (pc_world_next(physics->entities, &query)) {
        const Body *bodies = query.values[0];
        for (uint32_t i = 0; i < query.count; i++) {
            float parent[16];
            if (dBodyIsKinematic(bodies[i].body))
                continue;
            pc_matrix(physics->context, pc_world_host(physics->entities),
                      pc_world_parent(physics->entities, query.entities[i]), parent);
            follow_body(bodies[i].body, bodies[i].origin, parent, &PC_VALUES(&query, Transform)[i]);
        }
    }
}

void step_physics(Physics *physics) {
    apply_forces(physics);
    dSpaceCollide(physics->space, physics, touch);
    dWorldQuickStep(physics->world, 1.0 / STEPS_PER_SECOND);
    dJointGroupEmpty(physics->contacts);
    move_entities(physics);
}
