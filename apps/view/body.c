#include "view/body.h"

// ODE ends the program over a mass or a rotation that it cannot work with.
static const float LEAST_SIDE = 1e-4F, GREATEST_SIDE = 1e6F, LEAST_MASS = 1e-4F, GREATEST_MASS = 1e8F;

static bool fits_ode(const Node *node) {
    ViewBounds box = bounds_moved(&node->collider_box, &node->world);
    float volume = 1;
    for (int i = 0; i < 3; i++)
        volume *= glms_vec3_norm(m4_column(&node->world, i));
    return bounds_are_sound(&box) && glms_vec3_max(bounds_reach(&box)) < GREATEST_SIDE &&
           glms_vec3_max(bounds_reach(&box)) > LEAST_SIDE &&
           fabsf(glms_mat3_det(glms_mat4_pick3(node->world))) > volume * 1e-3F;
}

static void place_geom(dGeomID geom, const Solid *solid, const Pose *pose) {
    dMatrix3 rotation = {0};
    dMultiply0_333(rotation, pose->rotation, solid->turn);
    dGeomSetPosition(geom, pose->center[0], pose->center[1], pose->center[2]);
    dGeomSetRotation(geom, rotation);
}

// Triggers stop nothing.
static void add_parts(Body *body, const Stage *stage, const Node *node) {
    mat4s rows = glms_mat4_transpose(node->world);
    pc_collider collider;
    for (size_t i = 0; stage_collider(stage, node, i, &collider); i++) {
        BodyPart part = {.body = body, .entity = node->entity};
        Pose pose;
        if (collider.trigger || !make_solid(stage->context, NULL, &collider, (const float *)&rows, &pose, &part.solid))
            continue;
        place_geom(part.solid.geom, &part.solid, &pose);
        dMassRotate(&part.solid.mass, pose.rotation);
        LIST_PUSH(&body->parts, part);
    }
}

// By volume. With no parts it is the node's origin.
static void find_center(const Body *body, const Node *node, dVector3 center) {
    dReal volume = 0;
    dAssignVector3(center, node->world.raw[3][0], node->world.raw[3][1], node->world.raw[3][2]);
    for (size_t i = 0; i < body->parts.count; i++) {
        const Solid *solid = &body->parts.items[i].solid;
        volume += solid->mass.mass;
        dReal share = volume > 0 ? solid->mass.mass / volume : 1;
        dAddScaledVectors3(center, center, dGeomGetPosition(solid->geom), 1 - share, share);
    }
}

// A little is added about every axis, since ODE cannot turn a needle.
static dMass sum_masses(const Body *body, const dVector3 center, dReal kilograms) {
    dMass sum, part;
    dMassSetZero(&sum);
    for (size_t i = 0; i < body->parts.count; i++) {
        dVector3 way;
        part = body->parts.items[i].solid.mass;
        dSubtractVectors3(way, dGeomGetPosition(body->parts.items[i].solid.geom), center);
        sum.mass += part.mass;
        for (int k = 0; k < 12; k++)
            sum.I[k] +=
                k % 4 == 3
                    ? 0
                    : part.I[k] + part.mass * ((k % 5 ? 0 : dCalcVectorLengthSquare3(way)) - way[k / 4] * way[k % 4]);
    }
    dReal scale = sum.mass > 0 ? kilograms / sum.mass : 0;
    dReal more = fmax((sum.I[0] + sum.I[5] + sum.I[10]) * scale / 200, kilograms * LEAST_SIDE * LEAST_SIDE);
    dMassSetParameters(&part, kilograms, 0, 0, 0, sum.I[0] * scale + more, sum.I[5] * scale + more,
                       sum.I[10] * scale + more, sum.I[1] * scale, sum.I[2] * scale, sum.I[6] * scale);
    return part;
}

static void attach(const Body *body, dGeomID geom) {
    dVector3 position;
    dMatrix3 rotation;
    dGeomCopyPosition(geom, position);
    dGeomCopyRotation(geom, rotation);
    dGeomSetBody(geom, body->moving);
    dGeomSetOffsetWorldPosition(geom, position[0], position[1], position[2]);
    dGeomSetOffsetWorldRotation(geom, rotation);
}

// It starts with the world's axes, at its centre of mass.
static void set_moving(Body *body, dWorldID world, const Node *node, const pc_rigid_body *rigid) {
    dVector3 center;
    find_center(body, node, center);
    dMass mass = sum_masses(body, center, fminf(fmaxf(rigid->mass, LEAST_MASS), GREATEST_MASS));
    vec3s back = V3((float)-center[0], (float)-center[1], (float)-center[2]);
    body->moving = dBodyCreate(world);
    body->offset = glms_mat4_mul(glms_translate_make(back), node->world);
    dBodySetMass(body->moving, &mass);
    dBodySetPosition(body->moving, center[0], center[1], center[2]);
    dBodySetGravityMode(body->moving, rigid->gravity);
    dBodySetDamping(body->moving, loss_per_step(rigid->linear_damping), loss_per_step(rigid->angular_damping));
    for (size_t i = 0; i < body->parts.count; i++)
        attach(body, body->parts.items[i].solid.geom);
}

Body *body_create(const Stage *stage, dWorldID world, const Node *node) {
    pc_rigid_body rigid = {.motion = PC_MOTION_STATIC};
    if (!node->is_shown || (node->body && node->body != node->entity))
        return NULL;
    builtins_component(stage->builtins, stage->world, node->entity, BUILTIN_RIGID_BODY, &rigid);
    ViewBounds origin = bounds_of_ball(m4_column(&node->world, 3), 0);
    bool falls = rigid.motion == PC_MOTION_DYNAMIC && rigid.mass > 0 && bounds_are_sound(&origin);
    Body *body = NEW(Body, 1);
    body->entity = node->entity;
    for (const Node *part = node; part; part = node->body ? stage_next(stage, part, node) : NULL)
        if (part->is_shown && part->body == node->body && fits_ode(part))
            add_parts(body, stage, part);
    if (falls)
        set_moving(body, world, node, &rigid);
    if (falls || body->parts.count)
        return body;
    free(body);
    return NULL;
}

void body_destroy(Body *body, BoxTree *tree) {
    for (size_t i = 0; i < body->parts.count; i++) {
        BodyPart *part = &body->parts.items[i];
        if (tree)
            box_tree_set(tree, &part->leaf, NO_BOUNDS, part);
        dGeomDestroy(part->solid.geom);
        free_shape(&part->solid.shape);
    }
    if (body->moving)
        dBodyDestroy(body->moving);
    free(body->parts.items);
    free(body);
}

void body_follow_nodes(Body *body, const Stage *stage) {
    for (size_t i = 0; i < body->parts.count; i++) {
        const Solid *solid = &body->parts.items[i].solid;
        const Node *node = stage_node(stage, body->parts.items[i].entity);
        mat4s rows = glms_mat4_transpose(node->world);
        Pose pose;
        if (fits_ode(node) && pose_of((const float *)&rows, solid->center, &pose))
            place_geom(solid->geom, solid, &pose);
    }
}

void body_update_tree(Body *body, BoxTree *tree) {
    for (size_t i = 0; i < body->parts.count; i++) {
        BodyPart *part = &body->parts.items[i];
        dReal sides[6];
        ViewBounds box;
        dGeomGetAABB(part->solid.geom, sides);
        for (size_t axis = 0; axis < 3; axis++) {
            box.min[axis] = (float)sides[axis * 2];
            box.max[axis] = (float)sides[axis * 2 + 1];
        }
        box_tree_set(tree, &part->leaf, box, part);
    }
}

mat4s body_world(const Body *body) {
    const dReal *position = dBodyGetPosition(body->moving), *rotation = dBodyGetRotation(body->moving);
    mat4s place = glms_mat4_identity();
    for (int i = 0; i < 12; i++)
        place.raw[i % 4][i / 4] = (float)(i % 4 < 3 ? rotation[i] : position[i / 4]);
    return glms_mat4_mul(place, body->offset);
}
