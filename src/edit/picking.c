// Rays against meshes. A sphere around each spares most of the triangles.
#include "edit/sites.h"

#include <math.h>

#define DROP_DISTANCE 10.0
#define FARTHEST_GROUND 1000.0

Ray ray_from_public(const pc_ray *ray) {
    return (Ray){vec3_from_floats(ray->origin), vec3_normalize(vec3_from_floats(ray->direction))};
}

Vec3 ray_at(const Ray *ray, double distance) {
    return vec3_add(ray->origin, vec3_scale(ray->direction, distance));
}

double ray_to_plane(const Ray *ray, Vec3 point, Vec3 normal) {
    double distance = vec3_dot(vec3_subtract(point, ray->origin), normal) / vec3_dot(ray->direction, normal);
    return isfinite(distance) ? distance : -1;
}

static Vec3 normal_of(const Vec3 corners[3]) {
    return vec3_cross(vec3_subtract(corners[1], corners[0]), vec3_subtract(corners[2], corners[0]));
}

double ray_to_triangle(const Ray *ray, const Vec3 corners[3]) {
    Vec3 normal = normal_of(corners);
    double distance = ray_to_plane(ray, corners[0], normal);
    Vec3 point = ray_at(ray, distance);
    double slack = -1e-9 * vec3_dot(normal, normal);
    for (int i = 0; i < 3 && distance >= 0; i++)
        if (vec3_dot(normal_of((Vec3[]){corners[i], corners[(i + 1) % 3], point}), normal) < slack)
            return -1;
    return distance;
}

static bool may_hit(const Ray *ray, const Site *site, const PickMesh *mesh, double nearest) {
    double stretch = 0;
    for (int i = 0; i < 3; i++)
        stretch += vec3_dot(matrix_column(&site->world, i), matrix_column(&site->world, i));
    double radius = mesh->radius * sqrt(stretch);
    Vec3 to_centre = vec3_subtract(matrix_point(&site->world, mesh->centre), ray->origin);
    double along = vec3_dot(to_centre, ray->direction);
    return along + radius >= 0 && along - radius <= nearest &&
           vec3_dot(to_centre, to_centre) - along * along <= radius * radius;
}

// A flat scale has no inverse, so the triangles come to the ray.
static void cast_at_mesh(const Ray *ray, const pc_mesh_view *mesh, Matrix to_world, uint32_t entity, Hit *hit) {
    for (uint32_t first = 0; first + 2 < mesh->index_count; first += 3) {
        Vec3 corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            float position[4];
            pc_mesh_read(mesh, mesh->streams, pc_mesh_index(mesh, first + i), position);
            corners[i] = matrix_point(&to_world, vec3_from_floats(position));
        }
        double distance = ray_to_triangle(ray, corners);
        if (distance >= 0 && distance < hit->distance)
            *hit = (Hit){entity, distance, normal_of(corners)};
    }
}

static bool is_new_in_step(const Editor *editor, uint32_t entity) {
    const Prefab *prefab = &editor->stage->prefab;
    const IdMap *added = &editor->history.open.added;
    for (; added->count && entity != NO_INDEX; entity = prefab->entities[entity].parent)
        if (id_map_get(added, prefab_entity_id(prefab, entity)) != NO_INDEX)
            return true;
    return false;
}

Hit editor_cast(Editor *editor, const Ray *ray) {
    Hit hit = {NO_INDEX, .distance = INFINITY};
    const IndexVec *rows = editor->stage ? &editor->stage->prefab.rows : &(IndexVec){0};
    for (size_t row = 0; row < rows->count; row++) {
        uint32_t entity = rows->items[row];
        const Site *site = &sites_of(editor)[entity];
        const PickMesh *mesh = site->is_shown && site->mesh != NO_INDEX ? meshes_get(editor, site->mesh) : NULL;
        if (mesh && mesh->view && may_hit(ray, site, mesh, hit.distance) && !is_new_in_step(editor, entity))
            cast_at_mesh(ray, mesh->view, matrix_multiply(site->world, editor->meshes->to_sources), entity, &hit);
    }
    hit.normal = vec3_scale(vec3_normalize(hit.normal), vec3_dot(hit.normal, ray->direction) > 0 ? -1 : 1);
    return hit;
}

Vec3 editor_drop_point(Editor *editor, const pc_ray *public_ray) {
    Ray ray = ray_from_public(public_ray);
    Hit hit = editor_cast(editor, &ray);
    double ground = ray_to_plane(&ray, VEC3(0, 0, 0), VEC3(0, 1, 0));
    return ray_at(&ray, hit.entity != NO_INDEX                    ? hit.distance
                        : ground >= 0 && ground < FARTHEST_GROUND ? ground
                                                                  : DROP_DISTANCE);
}
