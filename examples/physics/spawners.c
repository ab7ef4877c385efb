#include "spawners.h"

#include <stdio.h>

static bool make_body(Physics *physics, const pc_host *host, pc_entity entity, const pc_collider *collider,
                      Body *made) {
    pc_rigid_body rigid = {.motion = PC_MOTION_STATIC};
    float matrix[16];
    Pose pose;
    Solid solid;
    host->read(host->user, PC_TYPE_RigidBody, entity, &rigid);
    pc_matrix(physics->context, host, entity, matrix);
    if (!make_solid(physics->context, physics->space, collider, matrix, &pose, &solid))
        return false;
    bool falls = rigid.motion == PC_MOTION_DYNAMIC && rigid.mass > 0;
    dMass mass = solid.mass;
    *made = (Body){dBodyCreate(physics->world), solid.geom, .collider = *collider, .shape = solid.shape};
    dMassAdjust(&mass, falls ? rigid.mass : 1);
    dBodySetMass(made->body, &mass);
    dGeomSetBody(made->geom, made->body);
    dGeomSetOffsetRotation(made->geom, solid.turn);
    if (collider->trigger)
        dGeomDisable(made->geom);
    dCopyVector3(made->origin, pose.origin);
    dBodySetPosition(made->body, pose.center[0], pose.center[1], pose.center[2]);
    dBodySetRotation(made->body, pose.rotation);
    dBodySetGravityMode(made->body, rigid.gravity);
    dBodySetDamping(made->body, loss_per_step(rigid.linear_damping), loss_per_step(rigid.angular_damping));
    if (!falls)
        dBodySetKinematic(made->body);
    physics->bodies_made++;
    return true;
}

static void destroy_bodies(void *user, const pc_entity *entities, void *components, uint32_t count) {
    Physics *physics = user;
    Body *bodies = components;
    (void)entities;
    for (uint32_t i = 0; i < count; i++) {
        dGeomDestroy(bodies[i].geom);
        dBodyDestroy(bodies[i].body);
        free_shape(&bodies[i].shape);
        physics->bodies_freed++;
    }
}

static bool make_bodies(void *user, const pc_host *host, const pc_entity *entities, const void *definitions,
                        void *components, uint32_t count) {
    const pc_collider *colliders = definitions;
    Body *bodies = components;
    for (uint32_t i = 0; i < count; i++) {
        if (make_body(user, host, entities[i], &colliders[i], &bodies[i]))
            continue;
        uint32_t row = 0;
        const pc_prefab *prefab = pc_world_origin(((Physics *)user)->entities, entities[i], &row);
        fprintf(stderr, "The Collider of %s needs a volume, and a hull or mesh needs its shape.\n",
                pc_prefab_entity(prefab, row).name);
        // All or none: the runtime frees only what earlier calls have made.
        destroy_bodies(user, entities, bodies, i);
        return false;
    }
    return true;
}

// No Collider changes with its shape, so the runtime does not make these anew by itself.
void remake_bodies(Physics *physics, pc_asset shape) {
    pc_query query = {.types = {physics->body_type}, .type_count = 1};
    while (pc_world_next(physics->entities, &query)) {
        Body *bodies = query.values[0];
        for (uint32_t i = 0; i < query.count; i++) {
            Body made;
            if (bodies[i].collider.mesh != shape ||
                !make_body(physics, pc_world_host(physics->entities), query.entities[i], &bodies[i].collider, &made))
                continue;
            destroy_bodies(physics, &query.entities[i], &bodies[i], 1);
            bodies[i] = made;
        }
    }
}

static bool make_forces(void *user, const pc_host *host, const pc_entity *entities, const void *definitions,
                        void *components, uint32_t count) {
    const Lift *lifts = definitions;
    Force *forces = components;
    (void)user, (void)host, (void)entities;
    for (uint32_t i = 0; i < count; i++)
        forces[i].newtons = lifts[i].kilograms * GRAVITY;
    return true;
}

bool add_spawners(Physics *physics) {
    static const uint32_t body_inputs[] = {PC_TYPE_RigidBody, PC_TYPE_Transform};
    if (!pc_world_add_type(physics->entities, sizeof(Body), &physics->body_type) ||
        !pc_world_add_type(physics->entities, sizeof(Force), &physics->force_type))
        return false;
    physics->spawners[0] = (pc_spawner){.definition = PC_TYPE_Collider,
                                        .component = physics->body_type,
                                        .component_size = sizeof(Body),
                                        .make = make_bodies,
                                        .destroy = destroy_bodies,
                                        .inputs = body_inputs,
                                        .input_count = 2,
                                        .user = physics};
    physics->spawners[1] = (pc_spawner){.definition = PC_TYPE_Lift,
                                        .component = physics->force_type,
                                        .component_size = sizeof(Force),
                                        .make = make_forces};
    pc_host *host = pc_world_host(physics->entities);
    host->spawners = physics->spawners;
    host->spawner_count = 2;
    return true;
}
