#include "shapes.h"

#include <stdlib.h>

// A mirror turns a face inside out, so its corners go the other way round.
static unsigned *copy_corners(unsigned *out, const uint32_t *corners, uint32_t count, const dReal *scale) {
    bool is_mirrored = scale[0] * scale[1] * scale[2] < 0;
    for (uint32_t i = 0; i < count; i++)
        *out++ = corners[is_mirrored ? count - 1 - i : i];
    return out;
}

// ODE wants each polygon as a plane, and as its number of corners and then those.
static dGeomID create_hull(dSpaceID space, const pc_shape_view *shape, const dReal *scale, const ShapeData *data) {
    dReal *planes = data->numbers + (size_t)shape->point_count * 3;
    unsigned *next = data->indices;
    for (size_t i = 0; i < shape->polygon_count; i++) {
        const pc_shape_polygon *polygon = &shape->polygons[i];
        const uint32_t *corners = shape->corners + polygon->first_corner;
        dReal *plane = planes + i * 4;
        for (int axis = 0; axis < 3; axis++)
            plane[axis] = polygon->normal[axis] / scale[axis];
        dNormalize3(plane);
        plane[3] = dCalcVectorDot3(plane, data->numbers + (size_t)corners[0] * 3);
        *next++ = polygon->corner_count;
        next = copy_corners(next, corners, polygon->corner_count, scale);
    }
    return dCreateConvex(space, planes, shape->polygon_count, data->numbers, shape->point_count, data->indices);
}

static dGeomID create_mesh(dSpaceID space, const pc_shape_view *shape, const dReal *scale, ShapeData *data) {
    for (size_t i = 0; i < shape->triangle_count; i++)
        copy_corners(data->indices + i * 3, shape->triangles + i * 3, 3, scale);
    data->triangles = dGeomTriMeshDataCreate();
    (sizeof(dReal) == sizeof(double) ? dGeomTriMeshDataBuildDouble : dGeomTriMeshDataBuildSingle)(
        data->triangles, data->numbers, sizeof(dReal[3]), (int)shape->point_count, data->indices,
        (int)shape->triangle_count * 3, sizeof(unsigned[3]));
    // Without this, ODE ends the program when a hull meets the mesh.
    dGeomTriMeshDataPreprocess2(data->triangles, 1U << dTRIDATAPREPROCESS_BUILD_FACE_ANGLES, NULL);
    return dCreateTriMesh(space, data->triangles, NULL, NULL, NULL);
}

float shape_middle(const pc_shape_view *shape, int axis) {
    double sum = 0;
    for (size_t i = 0; i < shape->point_count; i++)
        sum += shape->points[i * 3 + (size_t)axis];
    return (float)(sum / shape->point_count);
}

dGeomID create_shape(dSpaceID space, const pc_shape_view *shape, const dReal scale[3], ShapeData *data) {
    if (shape->point_count == 0)
        return NULL;
    float middle[] = {shape_middle(shape, 0), shape_middle(shape, 1), shape_middle(shape, 2)};
    size_t index_count = shape->polygon_count ? shape->polygon_count + shape->corner_count : shape->triangle_count * 3;
    *data = (ShapeData){.numbers = malloc((shape->point_count * 3 + shape->polygon_count * 4) * sizeof(dReal)),
                        .indices = malloc(index_count * sizeof(unsigned))};
    if (!data->numbers || !data->indices)
        return NULL;
    for (size_t i = 0; i < (size_t)shape->point_count * 3; i++)
        data->numbers[i] = (shape->points[i] - middle[i % 3]) * scale[i % 3];
    return shape->polygon_count ? create_hull(space, shape, scale, data) : create_mesh(space, shape, scale, data);
}

void free_shape(ShapeData *data) {
    if (data->triangles)
        dGeomTriMeshDataDestroy(data->triangles);
    free(data->numbers);
    free(data->indices);
}
