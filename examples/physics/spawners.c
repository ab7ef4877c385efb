#include "spawners.h"

#include <math.h>
#include <stdio.h>

// A hull or a mesh weighs as its box would.
static dGeomID add_cooked(dSpaceID space, const pc_shape_view *shape, const Pose *pose, dMass *mass, Body *body) {
    dReal scale[] = {pose->scale[0], pose->scale[1], pose->is_mirrored ? -pose->scale[2] : pose->scale[2]};
    dReal sides[3];
    for (int i = 0; i < 3; i++)
        sides[i] = fmax((shape->max[i] - shape->min[i]) * pose->scale[i], 0.01);
    dMassSetBox(mass, 1, sides[0], sides[1], sides[2]);
    return create_shape(space, shape, scale, &body->shape);
}

// ODE's capsules lie along Z.
static dGeomID add_capsule(dSpaceID space, const Pose *pose, dMass *mass, const Body *body) {
    const pc_collider *collider = &body->collider;
    dVector3 axis;
    dMatrix3 turn;
    dReal across = 0;
    for (int i = 0; i < 3; i++) {
        axis[i] = collider->axis[i] * pose->scale[i] * (i == 2 && pose->is_mirrored ? -1 : 1);
        across = fmax(across, fabsf(collider->axis[i]) < 1 ? pose->scale[i] : 0);
    }
    dReal radius = collider->radius * across;
    dReal length = fmax(collider->height * dCalcVectorLength3(axis) - 2 * radius, 0);
    if (!(radius > 0) || !dSafeNormalize3(axis))
        return NULL;
    dGeomID geom = dCreateCapsule(space, radius, length);
    dRFromZAxis(turn, axis[0], axis[1], axis[2]);
    dMassSetCapsule(mass, 1, 3, radius, length);
    dMassRotate(mass, turn);
    dGeomSetBody(geom, body->body);
    dGeomSetOffsetRotation(geom, turn);
    return geom;
}

// Null if the shape has no volume, or is a hull or mesh that names none.
static dGeomID add_geom(dSpaceID space, const pc_shape_view *shape, const Pose *pose, dMass *mass, Body *body) {
    const pc_collider *collider = &body->collider;
    const dReal *scale = pose->scale;
    dReal x = collider->size[0] * scale[0], y = collider->size[1] * scale[1], z = collider->size[2] * scale[2];
    dReal radius = collider->radius * fmax(fmax(scale[0], scale[1]), scale[2]);
    if (collider->shape == PC_SHAPE_BOX && x * y * z > 0) {
        dMassSetBox(mass, 1, x, y, z);
        return dCreateBox(space, x, y, z);
    }
    if (collider->shape == PC_SHAPE_SPHERE && radius > 0) {
        dMassSetSphere(mass, 1, radius);
        return dCreateSphere(space, radius);
    }
    if (collider->shape == PC_SHAPE_CAPSULE)
        return add_capsule(space, pose, mass, body);
    return shape ? add_cooked(space, shape, pose, mass, body) : NULL;
}

// ODE wants the part of its speed that a body loses in each step.
static dReal loss_per_step(double rate) {
    return 1 - exp(-rate / STEPS_PER_SECOND);
}

static bool make_body(Physics *physics, const pc_host *host, pc_entity entity, const pc_collider *collider,
                      Body *made) {
    pc_rigid_body rigid = {.motion = PC_MOTION_STATIC};
    float matrix[16];
    Pose pose;
    host->read(host->user, PC_TYPE_RigidBody, entity, &rigid);
    pc_matrix(physics->context, host, entity, matrix);
    const pc_shape_view *shape =
        collider->shape >= PC_SHAPE_HULL ? pc_get_shape(physics->context, collider->mesh) : NULL;
    float center[3];
    for (int i = 0; i < 3; i++)
        center[i] = collider->center[i] + (shape ? shape_middle(shape, i) : 0);
    if (!pose_of(matrix, center, &pose))
        return false;
    bool falls = rigid.motion == PC_MOTION_DYNAMIC && rigid.mass > 0;
    dMass mass;
    *made = (Body){.body = dBodyCreate(physics->world), .collider = *collider};
    made->geom = add_geom(physics->space, shape, &pose, &mass, made);
    if (!made->geom) {
        dBodyDestroy(made->body);
        free_shape(&made->shape);
        return false;
    }
    dMassAdjust(&mass, falls ? rigid.mass : 1);
    dBodySetMass(made->body, &mass);
    dGeomSetBody(made->geom, made->body);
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
