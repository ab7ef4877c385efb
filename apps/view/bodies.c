#include "view/bodies.h"

#include "view/body.h"

// What has fallen off the level stops this far below it.
static const float DEEPEST_FALL = 500;

struct Bodies {
    Stage *stage;
    dWorldID world;
    dJointGroupID contacts;
    IdTable all; // By entity, like the next.
    IdTable awake;
    BoxTree parts;
    Pointers listed; // In this step.
    Pointers found;
    uint64_t step;
    double owed; // Seconds.
    float floor;
};

static void wake(Bodies *bodies, Body *body) {
    if (!body->moving)
        return;
    dBodyEnable(body->moving);
    id_table_set(&bodies->awake, body->entity, body);
}

static const ViewBounds *box_of(const Bodies *bodies, const BodyPart *part) {
    return &bodies->parts.branches.items[part->leaf].box;
}

// What rests on a thing that goes or moves has to notice.
static void wake_around(Bodies *bodies, const Body *body) {
    for (size_t i = 0; i < body->parts.count; i++) {
        if (!body->parts.items[i].leaf)
            continue;
        const ViewBounds *box = box_of(bodies, &body->parts.items[i]);
        ViewBounds nearby = bounds_around(bounds_middle(box), glms_vec3_adds(bounds_reach(box), 0.05F));
        box_tree_find_in_box(&bodies->parts, &nearby, &bodies->found);
        for (size_t k = 0; k < bodies->found.count; k++)
            wake(bodies, ((BodyPart *)bodies->found.items[k])->body);
    }
}

static Body *add(Bodies *bodies, Node *node) {
    Body *body = body_create(bodies->stage, bodies->world, node);
    if (!body)
        return NULL;
    node->is_driven |= body->moving != NULL;
    id_table_set(&bodies->all, node->entity, body);
    body_update_tree(body, &bodies->parts);
    wake(bodies, body);
    return body;
}

Bodies *bodies_create(Stage *stage) {
    Bodies *bodies = NEW(Bodies, 1);
    dInitODE();
    *bodies = (Bodies){stage, dWorldCreate(), .contacts = dJointGroupCreate(0)};
    dWorldSetGravity(bodies->world, 0, -GRAVITY, 0);
    dWorldSetContactMaxCorrectingVel(bodies->world, 1);
    dWorldSetContactSurfaceLayer(bodies->world, 0.001);
    dWorldSetAutoDisableFlag(bodies->world, 1);
    dWorldSetAutoDisableLinearThreshold(bodies->world, 0.03);
    dWorldSetAutoDisableAngularThreshold(bodies->world, 0.03);
    dWorldSetAutoDisableSteps(bodies->world, STEPS_PER_SECOND / 2);
    dWorldSetMaxAngularSpeed(bodies->world, 100);
    ID_TABLE_EACH (Node, node, &stage->nodes)
        if (node->has_rigid_body || node->leaves[TREE_COLLIDERS])
            add(bodies, node);
    bodies->floor = fminf(box_tree_bounds(&bodies->parts).min[1], 0) - DEEPEST_FALL;
    return bodies;
}

void bodies_destroy(Bodies *bodies) {
    if (!bodies)
        return;
    ID_TABLE_EACH (Body, body, &bodies->all)
        body_destroy(body, NULL);
    dJointGroupDestroy(bodies->contacts);
    dWorldDestroy(bodies->world);
    dCloseODE();
    id_table_clear(&bodies->all);
    id_table_clear(&bodies->awake);
    box_tree_free(&bodies->parts);
    free(bodies->listed.items);
    free(bodies->found.items);
    free(bodies);
}

// It starts from where its node is, at rest.
static void make_anew(Bodies *bodies, pc_entity entity) {
    Body *body = id_table_get(&bodies->all, entity);
    Node *node = stage_node(bodies->stage, entity);
    if (body) {
        wake_around(bodies, body);
        id_table_set(&bodies->all, entity, NULL);
        id_table_set(&bodies->awake, entity, NULL);
        body_destroy(body, &bodies->parts);
    }
    body = node ? add(bodies, node) : NULL;
    if (body)
        wake_around(bodies, body);
}

static void follow_nodes(Bodies *bodies, pc_entity entity) {
    Body *body = id_table_get(&bodies->all, entity);
    if (!body || body->moving)
        return;
    body_follow_nodes(body, bodies->stage);
    body_update_tree(body, &bodies->parts);
    wake_around(bodies, body);
}

static void take_each_once(Bodies *bodies, Ids *entities, void (*take)(Bodies *, pc_entity)) {
    IdTable taken = {0};
    for (size_t i = 0; i < entities->count; i++) {
        if (!id_table_get(&taken, entities->items[i]))
            take(bodies, entities->items[i]);
        id_table_set(&taken, entities->items[i], bodies);
    }
    id_table_clear(&taken);
    entities->count = 0;
}

static void list(Bodies *bodies, Body *body) {
    if (!body->moving || body->step == bodies->step)
        return;
    body->step = bodies->step;
    body->is_done = false;
    LIST_PUSH(&bodies->listed, body);
}

// ODE wakes a sleeper that is touched, so that one needs its own contacts in the same step.
static void find_contacts(Bodies *bodies, Body *body) {
    body->is_done = true;
    for (size_t i = 0; i < body->parts.count; i++) {
        const BodyPart *part = &body->parts.items[i];
        if (!part->leaf)
            continue;
        box_tree_find_in_box(&bodies->parts, box_of(bodies, part), &bodies->found);
        for (size_t k = 0; k < bodies->found.count; k++) {
            const BodyPart *other = bodies->found.items[k];
            if ((other->body->step != bodies->step || !other->body->is_done) &&
                add_contacts(bodies->world, bodies->contacts, part->solid.geom, other->solid.geom))
                list(bodies, other->body);
        }
    }
}

// ODE lets only a body that touches something sleep.
static bool is_awake(const Bodies *bodies, dBodyID body) {
    bool floats = !dBodyGetGravityMode(body) && dCalcVectorLength3(dBodyGetLinearVel(body)) < 1e-3 &&
                  dCalcVectorLength3(dBodyGetAngularVel(body)) < 1e-3;
    if (floats || dBodyGetPosition(body)[1] < bodies->floor)
        dBodyDisable(body);
    return dBodyIsEnabled(body);
}

static void step(Bodies *bodies) {
    bodies->step++;
    bodies->listed.count = 0;
    ID_TABLE_EACH (Body, body, &bodies->awake)
        list(bodies, body);
    for (size_t i = 0; i < bodies->listed.count; i++)
        find_contacts(bodies, bodies->listed.items[i]);
    dWorldQuickStep(bodies->world, 1.0 / STEPS_PER_SECOND);
    dJointGroupEmpty(bodies->contacts);
    for (size_t i = 0; i < bodies->listed.count; i++) {
        Body *body = bodies->listed.items[i];
        Node *node = stage_node(bodies->stage, body->entity);
        body_update_tree(body, &bodies->parts);
        id_table_set(&bodies->awake, body->entity, is_awake(bodies, body->moving) ? body : NULL);
        node->world = body_world(body);
        stage_touch(bodies->stage, node, DIRT_POSED);
    }
}

bool bodies_advance(Bodies *bodies, double seconds) {
    take_each_once(bodies, &bodies->stage->changed_bodies, make_anew);
    take_each_once(bodies, &bodies->stage->moved_bodies, follow_nodes);
    bool is_moving = bodies->awake.count > 0;
    bodies->owed = is_moving ? bodies->owed + seconds : 0;
    for (; bodies->owed * STEPS_PER_SECOND >= 1; bodies->owed -= 1.0 / STEPS_PER_SECOND)
        step(bodies);
    return is_moving;
}
