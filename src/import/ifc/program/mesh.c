// Solids as a mesh, with shared vertices, and normals that are smooth where a curve was cut into facets.
#include "base/map.h"
#include "import/ifc/program/solid.h"

// The cosine of an angle a little over that between the facets of an arc.
#define SMOOTH_COSINE 0.9
enum { MOST_NEIGHBOURS = 64 };

typedef struct Corner {
    const Face *face;
    double area;
    uint32_t vertex;
    uint32_t earlier; // At the same vertex.
} Corner;

typedef struct Meshing {
    Import *import;
    Vec3 origin;
    StrMap by_position;
    VEC(float) positions;
    IndexVec last_corners; // By vertex.
    VEC(Corner) corners;
    IndexVec triangles;
    IndexVec slots;
} Meshing;

static void store_y_up(Vec3 z_up, float *numbers) {
    const double y_up[] = {z_up.v[0], z_up.v[2], -z_up.v[1]};
    for (size_t axis = 0; axis < 3; axis++)
        numbers[axis] = clamp_to_float(y_up[axis], -1e30, 1e30) + 0.0F;
}

static void add_corner(Meshing *meshing, const Face *face, double area, Vec3 point) {
    Arena *arena = &meshing->import->step;
    float *position = ARENA_RAW(arena, float, 3);
    store_y_up(vec3_subtract(point, meshing->origin), position);
    uint32_t vertex = str_map_add(arena, &meshing->by_position, (Str){(const char *)position, 3 * sizeof(float)},
                                  (uint32_t)meshing->last_corners.count);
    if (vertex == meshing->last_corners.count) {
        VEC_PUSH(arena, &meshing->last_corners, NO_INDEX);
        for (size_t axis = 0; axis < 3; axis++)
            VEC_PUSH(arena, &meshing->positions, position[axis]);
    }
    VEC_PUSH(arena, &meshing->corners, (Corner){face, area, vertex, meshing->last_corners.items[vertex]});
    meshing->last_corners.items[vertex] = (uint32_t)meshing->corners.count - 1;
}

static void add_face(Meshing *meshing, const Face *face, uint32_t slot) {
    Arena *arena = &meshing->import->step;
    uint32_t first = (uint32_t)meshing->corners.count;
    double area = vec3_length(loop_area(face->points, face->count));
    for (size_t i = 0; i < face->count; i++)
        add_corner(meshing, face, area, face->points[i]);
    for (uint32_t i = 2; i < face->count; i++) {
        const Vec3 points[] = {face->points[0], face->points[i - 1], face->points[i]};
        if (vec3_length(loop_area(points, 3)) < SOLID_SLACK * SOLID_SLACK)
            continue;
        VEC_PUSH(arena, &meshing->triangles, first);
        VEC_PUSH(arena, &meshing->triangles, first + i - 1);
        VEC_PUSH(arena, &meshing->triangles, first + i);
        VEC_PUSH(arena, &meshing->slots, slot);
    }
}

// By area, so that a flat side stays flat beside a rounded corner.
static Vec3 normal_at(const Meshing *meshing, const Corner *corner) {
    Vec3 sum = {0};
    uint32_t at = corner->face->may_be_curved ? meshing->last_corners.items[corner->vertex] : NO_INDEX;
    for (size_t i = 0; at != NO_INDEX && i < MOST_NEIGHBOURS; i++, at = meshing->corners.items[at].earlier) {
        const Corner *other = &meshing->corners.items[at];
        if (other->face->may_be_curved && vec3_dot(other->face->normal, corner->face->normal) > SMOOTH_COSINE)
            sum = vec3_add(sum, vec3_scale(other->face->normal, other->area));
    }
    return vec3_length(sum) > 0 ? vec3_normalize(sum) : corner->face->normal;
}

static void *keep(Import *import, const void *items, size_t count, size_t item_size) {
    import_spend(import, count, item_size);
    return arena_copy(import->arena, items, count, item_size);
}

static Mesh finish(const Meshing *meshing) {
    Import *import = meshing->import;
    uint32_t count = (uint32_t)meshing->corners.count;
    uint32_t *vertices = IMPORT_ARRAY(import, uint32_t, count);
    float *normals = IMPORT_ARRAY(import, float, (uint64_t)count * 3);
    for (size_t i = 0; i < count; i++) {
        vertices[i] = meshing->corners.items[i].vertex;
        store_y_up(normal_at(meshing, &meshing->corners.items[i]), normals + i * 3);
    }
    MeshStream stream = {.kind = PC_STREAM_NORMAL, .count = count, .values = normals};
    return (Mesh){.vertex_count = (uint32_t)meshing->last_corners.count,
                  .corner_count = count,
                  .triangle_count = (uint32_t)meshing->slots.count,
                  .positions = keep(import, meshing->positions.items, meshing->positions.count, sizeof(float)),
                  .corner_vertices = vertices,
                  .triangles = keep(import, meshing->triangles.items, meshing->triangles.count, sizeof(uint32_t)),
                  .triangle_slots = keep(import, meshing->slots.items, meshing->slots.count, sizeof(uint32_t)),
                  .streams = keep(import, &stream, 1, sizeof stream),
                  .stream_count = 1};
}

Mesh mesh_from_solids(Import *import, Solids solids, Vec3 origin, IndexVec *materials) {
    Meshing meshing = {import, .origin = origin};
    IdMap slots = {0};
    for (size_t i = 0; i < solids.count; i++) {
        for (const Face *face = solids.items[i].faces; face; face = face->next) {
            uint32_t slot = id_map_add(&import->step, &slots, face->material + 1ULL, (uint32_t)materials->count);
            if (slot == materials->count)
                VEC_PUSH(import->arena, materials, face->material);
            add_face(&meshing, face, slot);
        }
    }
    return meshing.slots.count ? finish(&meshing) : (Mesh){0};
}
