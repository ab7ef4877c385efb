// Colliders and rigid bodies.
#include "base/path.h"
#include "import/import.h"
#include "import/unity/unity.h"
#include "prefab/components.h"
#include "prefab/placeholders.h"
#include "scene/part_kinds.h"

#include <float.h>
#include <math.h>

typedef struct Colliders {
    IndexVec objects;
    bool is_turned; // With its entity, whose Light or Camera must point the other way.
} Colliders;

static void write_size(JsonWriter *writer, const char *field, double size) {
    json_write_float(json_member(writer, field), clamp_to_float(fabs(size), 0, FLT_MAX));
}

// The hull or the triangles of a mesh, by that mesh's name.
static void write_mesh_shape(UnitySubject collider, JsonWriter *writer) {
    Arena *arena = writer->out->arena;
    bool is_convex = yaml_integer(yaml_get(collider.body, "m_Convex")) != 0;
    Str mesh = unity_asset_of(collider, yaml_get(collider.body, "m_Mesh"), UNITY_MESH);
    size_t at = str_find_text(mesh, STR("#mesh/"));
    json_write_text(json_member(writer, "shape"), is_convex ? "PC_SHAPE_HULL" : "PC_SHAPE_MESH");
    if (mesh.size)
        json_write_string(json_member(writer, "mesh"),
                          at == NOT_FOUND ? STR(PLACEHOLDER_SHAPE)
                                          : scene_part_name(arena, str_prefix(mesh, at),
                                                            PART_KINDS[is_convex ? PART_HULL : PART_COLLISION].word,
                                                            part_source_key(str_skip(mesh, at + strlen("#mesh/")))));
}

static void write_primitive(UnitySubject collider, uint32_t class_id, bool is_turned, JsonWriter *writer) {
    Vec3 center = {0};
    Vec3 size = VEC3(1, 1, 1);
    Vec3 axis = {0};
    double radius = yaml_number(yaml_get(collider.body, "m_Radius"), 0.5);
    yaml_vector(yaml_get(collider.body, "m_Center"), "xyz", center.v);
    yaml_vector(yaml_get(collider.body, "m_Size"), "xyz", size.v);
    center.v[is_turned ? 2 : 0] = 0 - center.v[is_turned ? 2 : 0];
    json_write_text(json_member(writer, "shape"), class_id == UNITY_BOX_COLLIDER      ? "PC_SHAPE_BOX"
                                                  : class_id == UNITY_SPHERE_COLLIDER ? "PC_SHAPE_SPHERE"
                                                                                      : "PC_SHAPE_CAPSULE");
    json_write_vector(json_member(writer, "center"), center.v, 3);
    if (class_id == UNITY_BOX_COLLIDER)
        json_write_vector(json_member(writer, "size"), VEC3(fabs(size.v[0]), fabs(size.v[1]), fabs(size.v[2])).v, 3);
    else
        write_size(writer, "radius", radius);
    if (class_id == UNITY_BOX_COLLIDER || class_id == UNITY_SPHERE_COLLIDER)
        return;
    axis.v[(size_t)clamp_to_float(yaml_number(yaml_get(collider.body, "m_Direction"), 1), 0, 2)] = 1;
    write_size(writer, "height", MAX(fabs(yaml_number(yaml_get(collider.body, "m_Height"), 2)), 2 * fabs(radius)));
    json_write_vector(json_member(writer, "axis"), axis.v, 3);
}

static void write_collider(UnitySubject collider, const void *user, JsonWriter *writer) {
    Unity *unity = collider.prefab->unity;
    uint32_t class_id = collider.prefab->objects.items[collider.object].class_id;
    Str surface = unity_reference(yaml_get(collider.body, "m_Material")).guid;
    if (class_id == UNITY_MESH_COLLIDER)
        write_mesh_shape(collider, writer);
    else
        write_primitive(collider, class_id, ((const Colliders *)user)->is_turned, writer);
    if (surface.size)
        json_write_string(
            json_member(writer, "surface"),
            path_stem(unity_asset_name(unity->arena, unity->reader, surface, collider.prefab->file.file)));
    json_write_bool(json_member(writer, "trigger"), yaml_integer(yaml_get(collider.body, "m_IsTrigger")) != 0);
}

static void write_more_colliders(UnitySubject first, const void *user, JsonWriter *writer) {
    const Colliders *colliders = user;
    json_begin_array(json_member(writer, "colliders"));
    for (size_t i = 1; i < colliders->objects.count; i++) {
        json_begin_object(writer);
        write_collider(unity_subject(first.prefab, colliders->objects.items[i]), user, writer);
        json_end_object(writer);
    }
    json_end_array(writer);
}

static void write_body(UnitySubject body, const void *user, JsonWriter *writer) {
    (void)user;
    json_write_text(json_member(writer, "motion"),
                    yaml_integer(yaml_get(body.body, "m_IsKinematic")) ? "PC_MOTION_KINEMATIC" : "PC_MOTION_DYNAMIC");
    write_size(writer, "mass", yaml_number(yaml_get(body.body, "m_Mass"), 1));
    write_size(writer, "linear_damping", yaml_number(yaml_get_either(body.body, "m_LinearDamping", "m_Drag"), 0));
    write_size(writer, "angular_damping",
               yaml_number(yaml_get_either(body.body, "m_AngularDamping", "m_AngularDrag"), 0.05));
    json_write_bool(json_member(writer, "gravity"), yaml_number(yaml_get(body.body, "m_UseGravity"), 1) != 0);
    if (yaml_integer(yaml_get(body.body, "m_Constraints")))
        unity_count_unmapped(body, STR("Rigidbody.m_Constraints"));
}

void unity_translate_physics(const UnityComponents *components) {
    UnityPrefab *prefab = components->prefab;
    LevelEntity *entity = &prefab->level->entities.items[components->entity];
    UnitySubject body = unity_find_component(components, UNITY_RIGIDBODY);
    const Type *mesh = builtin_type(prefab->unity->reader, "Mesh");
    Colliders colliders = {.is_turned = entity->aim && !unity_find_component(components, UNITY_MESH_COLLIDER).body &&
                                        !components_find(&entity->components, mesh)};
    entity->has_aimed_colliders = colliders.is_turned;
    for (size_t i = 0; i < components->objects.count; i++) {
        uint32_t class_id = prefab->objects.items[components->objects.items[i]].class_id;
        if (class_id == UNITY_BOX_COLLIDER || class_id == UNITY_SPHERE_COLLIDER || class_id == UNITY_CAPSULE_COLLIDER ||
            class_id == UNITY_MESH_COLLIDER || class_id == UNITY_CHARACTER_CONTROLLER)
            VEC_PUSH(prefab->unity->arena, &colliders.objects, components->objects.items[i]);
    }
    if (colliders.objects.count)
        unity_set(unity_subject(prefab, colliders.objects.items[0]), "Collider", write_collider, &colliders);
    if (colliders.objects.count > 1)
        unity_set(unity_subject(prefab, colliders.objects.items[1]), "MoreColliders", write_more_colliders, &colliders);
    if (body.body)
        unity_set(body, "RigidBody", write_body, NULL);
}
