#include "cook/shape.h"

#include "cook/mesh.h"
#include "cook/space_values.h"

#include <float.h>
#include <math.h>

enum { USUAL_HULL_POINTS = 64, MOST_SURFACES = UINT16_MAX };

static Cooked refuse(const CookRequest *request, const char *why) {
    diag_report(request->diags, DIAG_BAD_COLLIDER, place_of_file(request->file), "%.*s cannot be made: %s",
                STR_ARG(request->name), why);
    diag_note(request->diags, "fix: repair the mesh, or give its node another collider or none");
    return (Cooked){0};
}

// Afterwards `points` are as they are stored. False if they are too large for that.
static bool write_points(CookWriter *writer, const Space *space, Vec3 *points, size_t count, pcf_shape *body) {
    body->points = COOK_RESERVE(writer, float, count * 3);
    float *stored = COOK_AT(writer, float, body->points);
    for (size_t i = 0; i < count; i++) {
        points[i] = space ? space_point(space, points[i]) : points[i];
        for (size_t axis = 0; axis < 3; axis++) {
            if (!(fabs(points[i].v[axis]) < FLT_MAX / 2))
                return false;
            float number = (float)points[i].v[axis] + 0.0F;
            points[i].v[axis] = stored[i * 3 + axis] = number;
            body->min[axis] = i ? MIN(body->min[axis], number) : number;
            body->max[axis] = i ? MAX(body->max[axis], number) : number;
        }
    }
    return true;
}

// In a mirrored space the corners go the other way round.
static void orient(const Space *space, uint32_t *corners, size_t count) {
    for (size_t i = 1; space && space_sign(space) < 0 && i < count - i; i++) {
        uint32_t corner = corners[i];
        corners[i] = corners[count - i];
        corners[count - i] = corner;
    }
}

static pc_shape_polygon polygon_of(const Hull *hull, size_t index) {
    pc_shape_polygon polygon = {.first_corner = hull->starts.items[index],
                                .corner_count = hull->starts.items[index + 1] - hull->starts.items[index]};
    Vec3 normal = vec3_normalize(
        polygon_normal(hull->points.items, hull->corners.items + polygon.first_corner, polygon.corner_count));
    for (size_t axis = 0; axis < 3; axis++)
        polygon.normal[axis] = (float)normal.v[axis] + 0.0F;
    double distance = -DBL_MAX;
    for (size_t i = 0; i < hull->points.count; i++)
        distance = MAX(distance, vec3_dot(vec3_from_floats(polygon.normal), hull->points.items[i]));
    polygon.distance = (float)distance + 0.0F;
    return polygon;
}

Cooked cook_made_hull(const CookRequest *request, const Hull *given) {
    Arena *arena = request->arena;
    const Space *space = cook_space(request);
    CookWriter writer = cook_begin(request, sizeof(pcf_shape));
    pcf_shape body = {0};
    Hull hull = *given;
    hull.points.items = arena_copy(arena, hull.points.items, hull.points.count, sizeof(Vec3));
    hull.corners.items = arena_copy(arena, hull.corners.items, hull.corners.count, sizeof(uint32_t));
    if (!write_points(&writer, space, hull.points.items, hull.points.count, &body))
        return refuse(request, "it is too large for floats");
    IndexVec triangles = {0};
    VEC(pc_shape_polygon) polygons = {0};
    for (size_t index = 0; index + 1 < hull.starts.count; index++) {
        uint32_t *corners = hull.corners.items + hull.starts.items[index];
        size_t count = hull.starts.items[index + 1] - hull.starts.items[index];
        orient(space, corners, count);
        for (size_t i = 0; i < (count - 2) * 3; i++)
            VEC_PUSH(arena, &triangles, corners[i % 3 ? i / 3 + i % 3 : 0]);
        VEC_PUSH(arena, &polygons, polygon_of(&hull, index));
    }
    body.triangles = COOK_APPEND(&writer, uint32_t, triangles.items, triangles.count);
    body.polygons = COOK_APPEND(&writer, pc_shape_polygon, polygons.items, polygons.count);
    body.corners = COOK_APPEND(&writer, uint32_t, hull.corners.items, hull.corners.count);
    body.surfaces = body.triangle_surfaces = COOK_RESERVE(&writer, uint32_t, 0);
    return cook_finish(&writer, PCF_SHAPE, &body, sizeof body);
}

static IndexedMesh welded(Arena *arena, const Mesh *mesh) {
    IndexedMesh indexed = mesh_weld(arena, NULL, mesh, mesh_attributes(arena, mesh), MAX(mesh->slot_count, 1));
    indexed_renumber(arena, &indexed);
    return indexed;
}

static Vec3 *points_of(Arena *arena, const IndexedMesh *mesh) {
    Vec3 *points = ARENA_RAW(arena, Vec3, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        points[i] = indexed_position(mesh, i);
    return points;
}

// Null if it can be made into a shape.
static const char *fault_of(const Mesh *mesh) {
    return mesh->triangle_count == 0 ? "its mesh has no triangle with an area"
           : !floats_are_finite(mesh->positions, (size_t)mesh->vertex_count * 3) ? "it is too large for floats"
                                                                                 : NULL;
}

Cooked cook_hull(const CookRequest *request, const Mesh *mesh, uint32_t most_points) {
    Str reason;
    QhullRun *qhull = qhull_load(request->arena, &reason);
    if (!qhull) {
        diag_report(request->diags, DIAG_PART_MISSING, place_of_file(request->file),
                    "this Precast cannot make %.*s (%.*s); run precast doctor", STR_ARG(request->name),
                    STR_ARG(reason));
        return (Cooked){0};
    }
    if (fault_of(mesh))
        return refuse(request, fault_of(mesh));
    IndexedMesh indexed = welded(request->arena, mesh);
    Hull hull;
    if (!hull_make(request->arena, qhull, points_of(request->arena, &indexed), indexed.vertex_count,
                   most_points ? most_points : USUAL_HULL_POINTS, &hull))
        return refuse(request, "Qhull finds no hull for its points");
    if (hull.was_flat)
        diag_report(request->diags, DIAG_MESH_REPAIRED, place_of_file(request->file),
                    "%.*s would have no volume, since its mesh is flat or tiny; it is made at least 1 mm thick",
                    STR_ARG(request->name));
    return cook_made_hull(request, &hull);
}

// Simplifying parts the slots, so their points are joined again. It may also leave triangles without area.
static bool reduce(const CookRequest *request, IndexedMesh *mesh, Reduction reduction) {
    MeshCooker cooker;
    if (!mesh_cooker_make(request, &(MeshOptions){0}, &cooker))
        return false;
    *mesh = indexed_simplify(request->arena, &cooker.meshopt, mesh, reduction);
    const uint32_t *firsts = first_equal_items(request->arena, NULL, mesh->attributes.items, 1, mesh->vertex_count);
    size_t *starts = ARENA_ARRAY(request->arena, size_t, (size_t)mesh->part_count + 1);
    size_t kept = 0;
    for (size_t part = 0; part < mesh->part_count; starts[++part] = kept) {
        for (size_t i = mesh->part_starts[part]; i < mesh->part_starts[part + 1]; i += 3) {
            Vec3 normal = indexed_triangle_normal(mesh, mesh->indices + i);
            for (size_t k = 0; k < 3 && vec3_dot(normal, normal) > 0; k++)
                mesh->indices[kept++] = firsts[mesh->indices[i + k]];
        }
    }
    mesh->part_starts = starts;
    mesh->index_count = kept;
    indexed_renumber(request->arena, mesh);
    return true;
}

// Slots with the same surface share it, and one without triangles has none. False if there are too many.
static bool write_surfaces(CookWriter *writer, const IndexedMesh *mesh, const StrVec *surfaces, pcf_shape *body) {
    Arena *arena = writer->request->arena;
    uint16_t *chosen = ARENA_RAW(arena, uint16_t, mesh->index_count / 3);
    IndexVec names = {0};
    StrMap places = {0};
    for (size_t part = 0; part < mesh->part_count; part++) {
        if (mesh->part_starts[part] == mesh->part_starts[part + 1])
            continue;
        uint32_t place = str_map_add(arena, &places, surfaces->items[part], (uint32_t)names.count);
        if (place == names.count)
            VEC_PUSH(arena, &names, cook_string(writer, surfaces->items[part]));
        for (size_t i = mesh->part_starts[part] / 3; i < mesh->part_starts[part + 1] / 3; i++)
            chosen[i] = (uint16_t)place;
    }
    body->surfaces = COOK_APPEND(writer, uint32_t, names.items, names.count);
    body->triangle_surfaces = COOK_APPEND(writer, uint16_t, chosen, mesh->index_count / 3);
    return names.count <= MOST_SURFACES;
}

Cooked cook_collision_mesh(const CookRequest *request, const Mesh *given, const StrVec *surfaces, Reduction reduction) {
    const Space *space = cook_space(request);
    Mesh mesh = *given;
    Repairs repairs = {0};
    mesh_drop_flat_triangles(request->arena, &mesh, &repairs);
    if (fault_of(&mesh))
        return refuse(request, fault_of(&mesh));
    report_repairs(request, &mesh, &repairs);
    IndexedMesh indexed = welded(request->arena, &mesh);
    CookWriter writer = cook_begin(request, sizeof(pcf_shape));
    pcf_shape body = {0};
    if ((!reduction_is_none(reduction) && !reduce(request, &indexed, reduction)) ||
        !cook_spend(&writer, indexed.vertex_count * sizeof(float[3]) + indexed.index_count * (sizeof(uint32_t) + 1)))
        return (Cooked){0};
    if (!write_points(&writer, space, points_of(request->arena, &indexed), indexed.vertex_count, &body))
        return refuse(request, "it is too large for floats");
    for (size_t i = 0; i < indexed.index_count; i += 3)
        orient(space, indexed.indices + i, 3);
    body.triangles = COOK_APPEND(&writer, uint32_t, indexed.indices, indexed.index_count);
    body.polygons = body.corners = COOK_RESERVE(&writer, uint32_t, 0);
    if (!write_surfaces(&writer, &indexed, surfaces, &body))
        return refuse(request, "it is past the limit of 65,535 surfaces");
    return cook_finish(&writer, PCF_SHAPE, &body, sizeof body);
}
