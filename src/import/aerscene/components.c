// An object's members. A component fills the game's type if there is one, else a built-in, and else it is kept.
#include "import/aerscene/reading.h"

#include "prefab/components.h"

#include <math.h>

typedef struct Mapping {
    const char *name;
    const char *builtin;
    const char *fields[7]; // That it reads.
    bool (*read)(Object *object, Json component);
} Mapping;

static bool is_inner_component(Json component, Json member) {
    return str_is(json_key(component), "rigidbody") && aerscene_is_in_body(json_key(member));
}

bool is_field_of(Json component, Json member) {
    return !str_is(json_key(member), "exist") && !is_inner_component(component, member);
}

void object_add_collider(Object *object, Str json, const Trs *local, Place place) {
    Level *level = object->reading->level;
    uint32_t holder = object->entity;
    if (object->has_collider || local) {
        Str key = level->entities.items[holder].key;
        holder = level_add(level,
                           str_format(object->reading->arena, "%.*s" COLLIDER_CHILD "%u", STR_ARG(key),
                                      ++object->collider_children + 1),
                           STR("collider"));
        if (holder == NO_INDEX)
            return;
        level->entities.items[holder].parent = object->entity;
        level->entities.items[holder].layer = level->entities.items[object->entity].layer;
        level->entities.items[holder].local = local ? *local : TRS_IDENTITY;
    }
    object->has_collider |= holder == object->entity;
    level_set_builtin(level, holder, "Collider", json, place);
}

static void copy_field(JsonWriter *writer, const char *key, Json value) {
    if (json_exists(value))
        json_write_copy(json_member(writer, key), value);
}

// Unity takes a size without its sign.
static void write_size(JsonWriter *writer, const char *key, Json value) {
    if (json_exists(value))
        json_write_double(json_member(writer, key), fabs(json_number(value).real));
}

static bool read_shape(Object *object, Json collider) {
    static const char *const shapes[] = {"PC_SHAPE_BOX", "PC_SHAPE_SPHERE", "PC_SHAPE_CAPSULE"};
    Buffer text = {.arena = object->reading->arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_text(json_member(&writer, "shape"), shapes[str_choice(json_key(collider), AERSCENE_COLLIDERS)]);
    json_begin_array(json_member(&writer, "center"));
    for (size_t axis = 0; axis < 3; axis++) {
        double offset = json_number(json_find(json_get(collider, "offset"), (Str){&"xyz"[axis], 1})).real;
        json_write_double(&writer, axis ? offset : 0 - offset);
    }
    json_end_array(&writer);
    json_begin_object(json_member(&writer, "size"));
    write_size(&writer, "x", json_get(json_get(collider, "size"), "x"));
    write_size(&writer, "y", json_get(json_get(collider, "size"), "y"));
    write_size(&writer, "z", json_get(json_get(collider, "size"), "z"));
    json_end_object(&writer);
    write_size(&writer, "radius", json_get(collider, "radius"));
    write_size(&writer, "height", json_get(collider, "height"));
    copy_field(&writer, "trigger", json_get(collider, "isTrigger"));
    json_end_object(&writer);
    object_add_collider(object, buffer_text(&text), NULL, json_key_place(collider));
    return true;
}

static bool read_body(Object *object, Json body) {
    Buffer text = {.arena = object->reading->arena};
    JsonWriter writer = {.out = &text};
    bool is_static = json_bool(json_get(body, "isStatic"));
    bool is_kinematic = json_bool(json_get(body, "isKinematic"));
    json_begin_object(&writer);
    json_write_text(json_member(&writer, "motion"), is_static      ? "PC_MOTION_STATIC"
                                                    : is_kinematic ? "PC_MOTION_KINEMATIC"
                                                                   : "PC_MOTION_DYNAMIC");
    copy_field(&writer, "mass", json_get(body, "mass"));
    copy_field(&writer, "linear_damping", json_get(body, "linearDamping"));
    copy_field(&writer, "angular_damping", json_get(body, "angularDamping"));
    copy_field(&writer, "gravity", json_get(body, "useGravity"));
    json_end_object(&writer);
    if (is_static && is_kinematic)
        kept_add(object->kept, json_key(body), json_get(body, "isKinematic"));
    level_set_builtin(object->reading->level, object->entity, "RigidBody", buffer_text(&text), json_key_place(body));
    return true;
}

static bool read_renderer(Object *object, Json renderer) {
    Json name = json_get(renderer, "meshName");
    if (json_string(name).size && !object_set_mesh(object, renderer))
        kept_add(object->kept, json_key(renderer), name);
    return json_string(name).size > 0;
}

static bool read_mesh_collider(Object *object, Json collider) {
    Json name = json_get(collider, "meshColliderName");
    bool is_convex = json_bool(json_get(collider, "convex"));
    if (json_string(name).size &&
        !object_add_mesh_collider(object, name, is_convex, json_bool(json_get(collider, "isTrigger"))))
        kept_add(object->kept, json_key(collider), name);
    return json_string(name).size > 0;
}

// read.c has placed the entity.
static bool read_transform(Object *object, Json transform) {
    (void)object, (void)transform;
    return true;
}

static const Mapping mappings[] = {
    {"transform", "Transform", {"position", "rotation", "scale"}, read_transform},
    {"modelRenderer", "Mesh", {"meshName", "materials"}, read_renderer},
    {"meshCollider", "Collider", {"meshColliderName", "convex", "isTrigger"}, read_mesh_collider},
    {"rigidbody",
     "RigidBody",
     {"useGravity", "isKinematic", "isStatic", "mass", "linearDamping", "angularDamping"},
     read_body},
    {"boxCollider", "Collider", {"isTrigger", "offset", "size"}, read_shape},
    {"sphereCollider", "Collider", {"isTrigger", "offset", "radius"}, read_shape},
    {"capsuleCollider", "Collider", {"isTrigger", "offset", "radius", "height"}, read_shape},
};

// An export writes these again by itself.
static bool is_open_lock(Json component, Json field) {
    bool is_open = str_is(json_key(component), "rigidbody") &&
                   (str_is(json_key(field), "positionLock") || str_is(json_key(field), "rotationLock"));
    JSON_EACH (axis, field)
        is_open &= !json_bool(axis);
    return is_open;
}

static bool read_as_builtin(Object *object, Json component) {
    Reading *reading = object->reading;
    Str name = json_key(component);
    const Mapping *mapping = mappings;
    while (mapping < mappings + COUNT_OF(mappings) && !str_is(name, mapping->name))
        mapping++;
    if (mapping == mappings + COUNT_OF(mappings) || !builtin_type(reading->reader, mapping->builtin) ||
        !mapping->read(object, component))
        return false;
    JSON_EACH (field, component) {
        if (!is_field_of(component, field) || str_choice(json_key(field), mapping->fields) != NOT_FOUND ||
            is_open_lock(component, field))
            continue;
        kept_add(object->kept, name, field);
        level_count_unmapped(reading->level,
                             str_format(reading->arena, "%.*s.%.*s", STR_ARG(name), STR_ARG(json_key(field))));
    }
    return true;
}

// An export writes the built-ins that the format lacks under their own names, which start with a capital.
static const Type *type_for(Reading *reading, Str name) {
    const Type *type = fill_find_type(reading->level, name, ROLE_COMPONENT);
    if (type || translate_rule_for(reading->level->rules, name))
        return type;
    type = reading->reader->find_type(reading->reader, name);
    return type && type->role == ROLE_COMPONENT ? type : NULL;
}

static bool read_as_type(Object *object, Json component) {
    Reading *reading = object->reading;
    Str name = json_key(component);
    const Type *type = type_for(reading, name);
    if (!type)
        return false;
    Buffer text = {.arena = reading->arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    JSON_EACH (field, component)
        if (is_field_of(component, field))
            json_write_copy(json_write_key(&writer, json_key(field)), field);
    json_end_object(&writer);
    Json fields =
        json_parse(reading->arena, reading->level->file, buffer_text(&text), (JsonOptions){.generated = true}, NULL);
    reading->filler.place = json_key_place(component);
    level_set(reading->level, object->entity, type, fill_fields(&reading->filler, name, type, fields),
              reading->filler.place);
    kept_add_unfilled(object, component, type);
    return true;
}

// Field by field, so that each can be overridden, if there is an "exist" to tell an export that it is all there.
static void keep_unmapped(Object *object, Json member) {
    level_count_unmapped(object->reading->level, json_key(member));
    bool is_in_fields = json_exists(json_get(member, "exist"));
    // A null would take its property away.
    JSON_EACH (field, member)
        is_in_fields &= json_kind(field) != JSON_NULL;
    if (!is_in_fields)
        kept_add(object->kept, (Str){0}, member);
    JSON_EACH (field, is_in_fields ? member : (Json){0})
        if (!is_inner_component(member, field))
            kept_add(object->kept, json_key(member), field);
}

void object_read_member(Object *object, Json member) {
    const ComponentRule *rule = translate_rule_for(object->reading->level->rules, json_key(member));
    bool is_passed_over = rule && !rule->type.size && str_equal(rule->name, json_key(member));
    Json exist = json_get(member, "exist");
    if ((!json_exists(exist) || json_bool(exist)) &&
        (json_kind(member) != JSON_OBJECT || is_passed_over ||
         !(read_as_type(object, member) || read_as_builtin(object, member))))
        keep_unmapped(object, member);
    JSON_EACH (inner, member)
        if (is_inner_component(member, inner))
            object_read_member(object, inner);
}
