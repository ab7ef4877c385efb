#include "solids.h"

#include <math.h>

enum { MOST_CONTACTS = 8 };

// A hull or a mesh weighs as its box would.
static dGeomID add_cooked(dSpaceID space, const pc_shape_view *shape, const Pose *pose, Solid *solid) {
    dReal scale[] = {pose->scale[0], pose->scale[1], pose->is_mirrored ? -pose->scale[2] : pose->scale[2]};
    dReal sides[3];
    for (int i = 0; i < 3; i++)
        sides[i] = fmax((shape->max[i] - shape->min[i]) * pose->scale[i], 0.01);
    dMassSetBox(&solid->mass, 1, sides[0], sides[1], sides[2]);
    return create_shape(space, shape, scale, &solid->shape);
}

// ODE's capsules lie along Z.
static dGeomID add_capsule(dSpaceID space, const pc_collider *collider, const Pose *pose, Solid *solid) {
    dVector3 axis;
    dReal across = 0;
    for (int i = 0; i < 3; i++) {
        axis[i] = collider->axis[i] * pose->scale[i] * (i == 2 && pose->is_mirrored ? -1 : 1);
        across = fmax(across, fabsf(collider->axis[i]) < 1 ? pose->scale[i] : 0);
    }
    dReal radius = collider->radius * across;
    dReal length = fmax(collider->height * dCalcVectorLength3(axis) - 2 * radius, 0);
    if (!(radius > 0) || !dSafeNormalize3(axis))
        return NULL;
    dRFromZAxis(solid->turn, axis[0], axis[1], axis[2]);
    dMassSetCapsule(&solid->mass, 1, 3, radius, length);
    dMassRotate(&solid->mass, solid->turn);
    return dCreateCapsule(space, radius, length);
}

static dGeomID add_primitive(dSpaceID space, const pc_collider *collider, const Pose *pose, Solid *solid) {
    const dReal *scale = pose->scale;
    dReal x = collider->size[0] * scale[0], y = collider->size[1] * scale[1], z = collider->size[2] * scale[2];
    dReal radius = collider->radius * fmax(fmax(scale[0], scale[1]), scale[2]);
    if (collider->shape == PC_SHAPE_BOX && x * y * z > 0) {
        dMassSetBox(&solid->mass, 1, x, y, z);
        return dCreateBox(space, x, y, z);
    }
    if (collider->shape == PC_SHAPE_SPHERE && radius > 0) {
        dMassSetSphere(&solid->mass, 1, radius);
        return dCreateSphere(space, radius);
    }
    return collider->shape == PC_SHAPE_CAPSULE ? add_capsule(space, collider, pose, solid) : NULL;
}

bool make_solid(const pc_context *context, dSpaceID space, const pc_collider *collider, const float matrix[16],
                Pose *pose, Solid *solid) {
    const pc_shape_view *shape = collider->shape >= PC_SHAPE_HULL ? pc_get_shape(context, collider->mesh) : NULL;
    *solid = (Solid){0};
    dRSetIdentity(solid->turn);
    for (int i = 0; i < 3; i++)
        solid->center[i] = collider->center[i] + (shape ? shape_middle(shape, i) : 0);
    if (pose_of(matrix, solid->center, pose))
        solid->geom = shape ? add_cooked(space, shape, pose, solid) : add_primitive(space, collider, pose, solid);
    if (!solid->geom)
        free_shape(&solid->shape);
    return solid->geom != NULL;
}

bool add_contacts(dWorldID world, dJointGroupID group, dGeomID one, dGeomID other) {
    dContactGeom points[MOST_CONTACTS];
    int count = dCollide(one, other, MOST_CONTACTS, points, sizeof *points);
    // ODE 0.16.2 can miss two boxes with parallel edges, such as a plank and a floor, but only in one order.
    if (count == 0)
        count = dCollide(other, one, MOST_CONTACTS, points, sizeof *points);
    for (int i = 0; i < count; i++) {
        dContact contact = {.surface = {.mode = dContactApprox1, .mu = 1}, .geom = points[i]};
        dJointAttach(dJointCreateContact(world, group, &contact), dGeomGetBody(points[i].g1),
                     dGeomGetBody(points[i].g2));
    }
    return count > 0;
}

dReal loss_per_step(double rate) {
    return 1 - exp(-rate / STEPS_PER_SECOND);
}
