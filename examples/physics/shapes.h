// Cooked hulls and triangle meshes as ODE's geoms.
#pragma once

#include <precast/mesh.h>

#include <ode/ode.h>

// ODE neither scales nor copies a shape's arrays, so each geom has scaled ones of its own.
typedef struct ShapeData {
    dReal *numbers;
    unsigned *indices;
    dTriMeshDataID triangles;
} ShapeData;

// The mean of its points on one axis. ODE needs a hull's origin inside it, and a body turns about that.
float shape_middle(const pc_shape_view *shape, int axis);

// A point p becomes (p - middle) x scale. A negative scale mirrors. Null if it is empty, or memory runs out.
dGeomID create_shape(dSpaceID space, const pc_shape_view *shape, const dReal scale[3], ShapeData *data);

// After its geom, and even if that could not be made.
void free_shape(ShapeData *data);
