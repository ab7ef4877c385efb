// Components as an .aerscene has them: the format's own from the built-ins, and any other by its fields.
#include "export/aerscene.h"

#include "base/path.h"
#include "cook/space_values.h"
#include "prefab/placeholders.h"

#define KEPT_MESH_NAME KEPT_OF_OBJECT "modelRenderer/meshName"
#define KEPT_COLLIDER_NAME KEPT_OF_OBJECT "meshCollider/meshColliderName"

static const char *const FORMAT_BUILTINS[] = {"Transform", "Shear",      "Mesh", "Collider",
                                              "RigidBody", "Properties", NULL};

void aer_write_vector(JsonWriter *writer, const double *numbers, size_t count) {
    json_begin_object(writer);
    for (size_t i = 0; i < count; i++)
        json_write_float(json_write_key(writer, (Str){&"xyzw"[i], 1}), (float)numbers[i] + 0.0F);
    json_end_object(writer);
}

Fields aer_properties(AerWriting *writing, uint32_t row) {
    return fields_get(loaded_component(writing->loaded, row, "Properties"), "values");
}

static Fields in_unity(AerWriting *writing, Fields fields) {
    Space from_unity = space_inverse(&writing->to_unity);
    Component component = {fields.type, fields.value};
    if (fields.type)
        convert_component_back(&(CookRequest){writing->scratch, .diags = writing->diags}, &from_unity, &component);
    return (Fields){component.type, component.value};
}

static Outline *open_component(Outline *object, Str name) {
    Outline *component = outline_member(object, name);
    json_write_bool(outline_set(component, STR("exist")), true);
    return component;
}

// ---- Any type

static Str spelling_of(const AerWriting *writing, Str path, Str usual) {
    uint32_t index = str_map_get(&writing->spellings, path);
    return index == NO_INDEX ? usual : writing->spelt.items[index];
}

static void write_struct(AerWriting *writing, Fields fields, Outline *outline);

static void write_value(AerWriting *writing, Fields value, Str axes, JsonWriter *writer) {
    const Type *type = value.type;
    if (type->kind == TYPE_ENTITY) {
        json_write_int(writer, value.value.entity.number ? writing->rows[fields_row(value)].id : -1);
    } else if (type->kind == TYPE_ENUM || type->kind == TYPE_FLAGS) {
        value_write(writer, &(Type){.kind = TYPE_INTEGER, .is_signed = type->is_signed}, &value.value, NULL);
    } else if (type->kind < TYPE_ARRAY || type->is_map) {
        value_write(writer, type, &value.value, &writing->names);
    } else if (type->kind == TYPE_STRUCT) {
        Outline inner = {.arena = writing->scratch};
        write_struct(writing, value, &inner);
        outline_write(writer, &inner);
    } else {
        bool is_vector = type_is_vector(type) && type->count > 1;
        (is_vector ? json_begin_object : json_begin_array)(writer);
        for (uint32_t i = 0; i < fields_count(value); i++)
            write_value(writing, fields_item(value, i), axes,
                        is_vector ? json_write_key(writer, str_prefix(str_skip(axes, i), 1)) : writer);
        (is_vector ? json_end_object : json_end_array)(writer);
    }
}

static void write_struct(AerWriting *writing, Fields fields, Outline *outline) {
    Arena *arena = writing->scratch;
    for (uint32_t i = 0; i < fields.type->fields.count; i++) {
        const Field *field = &fields.type->fields.items[i];
        Str path = str_format(arena, "%.*s/%.*s", STR_ARG(fields.type->name), STR_ARG(field->name));
        Str name = spelling_of(writing, path, aerscene_spelling(arena, field->name));
        Str axes = spelling_of(writing, str_format(arena, "%s/axes", path.data), STR("xyzw"));
        if (field->is_cooked && field->type->kind == TYPE_STRUCT)
            write_struct(writing, fields_item(fields, i), outline_member(outline, name));
        else if (field->is_cooked)
            write_value(writing, fields_item(fields, i), str_is(axes, "rgba") ? axes : STR("xyzw"),
                        outline_set(outline, name));
    }
}

static void write_other_types(AerWriting *writing, uint32_t row, Outline *object) {
    LoadedAsset *loaded = writing->loaded;
    for (uint32_t i = 0; i < loaded->types->table.count; i++) {
        const Type *type = loaded->types->table.items[i];
        const void *bytes = pc_world_get(loaded->world, loaded->entities[row], i);
        if (!bytes || (type->origin != ORIGIN_GAME && str_choice(type->name, FORMAT_BUILTINS) != NOT_FOUND))
            continue;
        Str usual = type->origin == ORIGIN_GAME ? aerscene_spelling(writing->scratch, type->name) : type->name;
        Str name = spelling_of(writing, type->name, usual);
        // A component "Name" or "Tag" must not take the place of the object's own.
        const Outline *taken = outline_find(object, name);
        name =
            (taken && taken->value.size) || str_is(name, "tags") || str_starts_with(name, "object") ? type->name : name;
        write_struct(writing, in_unity(writing, (Fields){type, value_unpack(&loaded->unpacker, type, bytes)}),
                     open_component(object, name));
    }
}

// ---- The format's own

static Json property_called(Fields properties, const char *name) {
    for (uint32_t i = 0; i < fields_count(properties); i++)
        if (str_is(fields_text(fields_item(properties, i), "name"), name))
            return fields_get(fields_item(properties, i), "value").value.any;
    return (Json){0};
}

static bool is_missing(Str asset) {
    return !asset.size || str_starts_with(asset, PLACEHOLDER_FOLDER);
}

// The name that was read still holds unless an override has given the entity another model.
static Str mesh_name(AerWriting *writing, Str asset, Json kept) {
    Arena *arena = writing->scratch;
    Str name = aerscene_mesh_name(arena, asset);
    Str stem = aerscene_stem(arena, json_string(kept));
    bool is_same = is_missing(asset) ||
                   str_equal(stem, aerscene_stem(arena, str_prefix(name, str_find_text(name, STR("#mesh/")))));
    return stem.size && is_same ? json_string(kept) : name;
}

bool aer_names_model(AerWriting *writing, uint32_t object) {
    return json_string(property_called(aer_properties(writing, object), KEPT_MESH_NAME)).size &&
           !loaded_component(writing->loaded, object, "Mesh").type;
}

// Only those that are not the mesh's own.
static void write_materials(AerWriting *writing, Fields mesh, Outline *renderer) {
    Str asset = fields_text(mesh, "asset");
    Str scene = str_prefix(asset, str_find_text(asset, STR("#mesh/")));
    Fields slots = fields_get(mesh, "materials");
    for (uint32_t i = 0; i < fields_count(slots) && !str_is(asset, PLACEHOLDER_MESH); i++) {
        Str slot = fields_text(fields_item(slots, i), "slot");
        Str material = fields_text(fields_item(slots, i), "material");
        if (material.size && !str_equal(material, scene_part_name(writing->scratch, scene, "material", slot)))
            json_write_string(outline_set(outline_member(renderer, STR("materials")), slot), material);
    }
}

static void write_renderer(AerWriting *writing, uint32_t row, Fields properties, Outline *object) {
    Fields mesh = loaded_component(writing->loaded, row, "Mesh");
    if (!mesh.type && !writing->rows[row].has_model)
        return;
    Outline *renderer = open_component(object, STR("modelRenderer"));
    Json kept = property_called(properties, KEPT_MESH_NAME);
    json_write_string(outline_set(renderer, STR("meshName")), mesh_name(writing, fields_text(mesh, "asset"), kept));
    write_materials(writing, mesh, renderer);
}

static void copy_number(Outline *component, const char *key, Fields fields, const char *name) {
    json_write_float(outline_set(component, str_from(key)), (float)fields_number(fields, name, 0));
}

static void copy_vector(Outline *component, const char *key, Fields fields, const char *name) {
    Vec3 vector = {0};
    fields_numbers(fields, name, vector.v, 3);
    aer_write_vector(outline_set(component, str_from(key)), vector.v, 3);
}

// A stand-in's enumerators may have another prefix.
static bool is_choice(Fields fields, const char *name, const char *ending) {
    return str_ends_with_folded(fields_text(fields, name), ending);
}

// The format's capsules all lie along Y, so any other is written as the built-in that it is.
ColliderSlot aer_collider_slot(AerWriting *writing, uint32_t row) {
    Fields collider = in_unity(writing, loaded_component(writing->loaded, row, "Collider"));
    Vec3 axis = VEC3(0, 1, 0);
    if (!collider.type)
        return SLOT_NONE;
    fields_numbers(collider, "axis", axis.v, 3);
    if (is_choice(collider, "shape", "capsule"))
        return axis.v[0] == 0 && axis.v[2] == 0 ? SLOT_CAPSULE : SLOT_BUILTIN;
    if (is_choice(collider, "shape", "hull") || is_choice(collider, "shape", "mesh"))
        return SLOT_MESH;
    return is_choice(collider, "shape", "sphere") ? SLOT_SPHERE : SLOT_BOX;
}

bool aer_names_collider(AerWriting *writing, uint32_t object, uint32_t row) {
    Json kept = property_called(aer_properties(writing, object), KEPT_COLLIDER_NAME);
    Str mesh = fields_text(loaded_component(writing->loaded, row, "Collider"), "mesh");
    return !writing->rows[object].has_changed_colliders && aer_collider_slot(writing, row) == SLOT_MESH &&
           json_string(kept).size && str_equal(mesh_name(writing, mesh, kept), json_string(kept));
}

// A model's name would bring all its meshes back, unchanged. A missing model has no other name.
static Str collider_name(AerWriting *writing, uint32_t object, Str mesh) {
    bool is_apart = writing->rows[object].has_changed_colliders && !is_missing(mesh);
    return mesh_name(writing, mesh,
                     is_apart ? (Json){0} : property_called(aer_properties(writing, object), KEPT_COLLIDER_NAME));
}

static void write_collider(AerWriting *writing, uint32_t row, uint32_t owner, Outline *object) {
    Fields collider = in_unity(writing, loaded_component(writing->loaded, row, "Collider"));
    ColliderSlot shape = aer_collider_slot(writing, row);
    if (shape == SLOT_NONE)
        return;
    bool is_trigger = fields_number(collider, "trigger", 0) != 0;
    if (shape == SLOT_MESH) {
        Outline *component = open_component(object, STR("meshCollider"));
        json_write_string(outline_set(component, STR("meshColliderName")),
                          collider_name(writing, owner, fields_text(collider, "mesh")));
        if (is_choice(collider, "shape", "hull"))
            json_write_bool(outline_set(component, STR("convex")), true);
        if (is_trigger)
            json_write_bool(outline_set(component, STR("isTrigger")), true);
    } else if (shape == SLOT_BUILTIN) {
        write_struct(writing, collider, open_component(object, collider.type->name));
    } else {
        Outline *component = open_component(object, str_from(AERSCENE_COLLIDERS[shape]));
        json_write_bool(outline_set(component, STR("isTrigger")), is_trigger);
        copy_vector(component, "offset", collider, "center");
        if (shape == SLOT_BOX)
            copy_vector(component, "size", collider, "size");
        else
            copy_number(component, "radius", collider, "radius");
        if (shape == SLOT_CAPSULE)
            copy_number(component, "height", collider, "height");
    }
}

static void write_body(Fields body, Outline *object) {
    if (!body.type)
        return;
    Outline *component = open_component(object, STR("rigidbody"));
    json_write_bool(outline_set(component, STR("useGravity")), fields_number(body, "gravity", 1) != 0);
    json_write_bool(outline_set(component, STR("isKinematic")), is_choice(body, "motion", "kinematic"));
    json_write_bool(outline_set(component, STR("isStatic")), is_choice(body, "motion", "static"));
    copy_number(component, "mass", body, "mass");
    copy_number(component, "linearDamping", body, "linear_damping");
    copy_number(component, "angularDamping", body, "angular_damping");
    json_write_raw(outline_set(component, STR("rotationLock")), STR("{\"x\": false, \"y\": false, \"z\": false}"));
    json_write_raw(outline_set(component, STR("positionLock")), STR("{\"x\": false, \"y\": false, \"z\": false}"));
}

// ---- What was kept

static void write_kept(Arena *arena, Str path, Json value, Outline *outline) {
    bool names_mesh = str_is(path, "modelRenderer/meshName") || str_is(path, "meshCollider/meshColliderName");
    Str step = step_decode(arena, str_cut(&path, '/'));
    for (; path.size; step = step_decode(arena, str_cut(&path, '/')))
        outline = outline_member(outline, step);
    if (!names_mesh || !outline_find(outline, step))
        json_write_copy(outline_set(outline, step), value);
}

static void write_properties(AerWriting *writing, uint32_t row, const char *prefix, Outline *object) {
    Fields all = loaded_component(writing->loaded, row, "Properties");
    Fields values = fields_get(all, "values");
    for (uint32_t i = 0; i < fields_count(values); i++) {
        Str name = fields_text(fields_item(values, i), "name");
        Json value = fields_get(fields_item(values, i), "value").value.any;
        if (str_starts_with(name, prefix) && json_exists(value))
            write_kept(writing->scratch, str_skip(name, strlen(prefix)), value, object);
        else if (!str_starts_with(name, "aerscene-") && json_exists(value))
            json_write_copy(outline_set(outline_member(open_component(object, STR("Properties")), STR("values")), name),
                            value);
    }
    for (uint32_t i = 0; i < fields_count(all); i++) {
        Fields list = fields_item(all, i);
        Str name = all.type->fields.items[i].name;
        if (!str_is(name, "values") && fields_count(list))
            value_write(outline_set(open_component(object, STR("Properties")), name), list.type, &list.value, NULL);
    }
}

// Fields that were kept are of no use once their component has been taken away.
static void settle(Outline *object) {
    for (size_t i = 0; i < object->members.count; i++) {
        Outline *member = object->members.items[i];
        Outline *exist = outline_find(member, STR("exist"));
        member->is_dropped = !member->value.size && (!exist || !str_is(buffer_text(&exist->value), "true"));
    }
    Outline *body = outline_find(object, STR("rigidbody"));
    for (size_t i = 0; body && !body->value.size && i < object->members.count; i++)
        if (!object->members.items[i]->is_dropped && aerscene_is_in_body(object->members.items[i]->key))
            outline_adopt(body, object->members.items[i]);
}

void aer_write_components(AerWriting *writing, uint32_t row, const char *prefix, Outline *object) {
    Fields properties = aer_properties(writing, row);
    write_renderer(writing, row, properties, object);
    write_body(loaded_component(writing->loaded, row, "RigidBody"), object);
    write_collider(writing, row, row, object);
    for (size_t i = 0; i < writing->rows[row].colliders.count; i++)
        write_collider(writing, writing->rows[row].colliders.items[i], row, object);
    write_other_types(writing, row, object);
    write_properties(writing, row, prefix, object);
    settle(object);
}
