#include "geometry/fit.h"

#include "geometry/hull.h"
#include "geometry/repair.h"

#include <math.h>

typedef struct Fitter {
    Fit fit;
    Vec3 min;
    Vec3 max;
    double bottom; // The ends of the capsule's middle line, from the box's centre.
    double top;
} Fitter;

static inline void visit_points(const Mesh *meshes, const MeshPieces *pieces, void (*visit)(Fitter *, Vec3),
                                Fitter *fitter) {
    for (size_t index = 0; index < pieces->count; index++) {
        const MeshPiece *piece = &pieces->items[index];
        const Mesh *mesh = &meshes[piece->mesh];
        for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i++) {
            Vec3 point = matrix_point(&piece->place, mesh_corner_position(mesh, mesh->triangles[i]));
            visit(fitter, vec3_subtract(point, fitter->fit.center));
        }
    }
}

static void grow_box(Fitter *fitter, Vec3 point) {
    fitter->fit.has_points = true;
    for (size_t i = 0; i < 3; i++) {
        fitter->min.v[i] = MIN(fitter->min.v[i], point.v[i]);
        fitter->max.v[i] = MAX(fitter->max.v[i], point.v[i]);
    }
}

static double squared_from_axis(const Fitter *fitter, Vec3 point) {
    point.v[fitter->fit.capsule.axis] = 0;
    return vec3_dot(point, point);
}

// Both are squared until the end.
static void grow_radii(Fitter *fitter, Vec3 point) {
    fitter->fit.radius = MAX(fitter->fit.radius, vec3_dot(point, point));
    fitter->fit.capsule.radius = MAX(fitter->fit.capsule.radius, squared_from_axis(fitter, point));
}

// The middle line must come near enough to each point for a cap to cover it.
static void grow_capsule(Fitter *fitter, Vec3 point) {
    double cap = sqrt(fitter->fit.capsule.radius - squared_from_axis(fitter, point));
    fitter->bottom = MIN(fitter->bottom, point.v[fitter->fit.capsule.axis] + cap);
    fitter->top = MAX(fitter->top, point.v[fitter->fit.capsule.axis] - cap);
}

Fit fit_meshes(const Mesh *meshes, const MeshPieces *pieces) {
    Fitter fitter = {.fit.capsule.axis = 1,
                     .min = VEC3(INFINITY, INFINITY, INFINITY),
                     .max = VEC3(-INFINITY, -INFINITY, -INFINITY),
                     .bottom = INFINITY,
                     .top = -INFINITY};
    Fit *fit = &fitter.fit;
    visit_points(meshes, pieces, grow_box, &fitter);
    if (!fit->has_points)
        return (Fit){0};
    fit->center = vec3_scale(vec3_add(fitter.min, fitter.max), 0.5);
    for (size_t i = 0; i < 3; i++)
        fit->size.v[i] = MAX(fitter.max.v[i] - fitter.min.v[i], THINNEST_SHAPE);
    // It stays upright unless another side is clearly longer, so that rounding does not tip it over.
    for (size_t i = 0; i < 3; i++)
        fit->capsule.axis = fit->size.v[i] > 1.001 * fit->size.v[fit->capsule.axis] ? i : fit->capsule.axis;
    visit_points(meshes, pieces, grow_radii, &fitter);
    visit_points(meshes, pieces, grow_capsule, &fitter);
    fit->radius = MAX(sqrt(fit->radius), THINNEST_SHAPE / 2);
    fit->capsule.radius = MAX(sqrt(fit->capsule.radius), THINNEST_SHAPE / 2);
    fit->capsule.height = MAX(fitter.top - fitter.bottom, 0) + 2 * fit->capsule.radius;
    fit->capsule.center = fit->center;
    fit->capsule.center.v[fit->capsule.axis] += (fitter.bottom + fitter.top) / 2;
    return *fit;
}
