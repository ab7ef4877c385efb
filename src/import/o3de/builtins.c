#include "import/o3de/builtins.h"

#include "base/steady.h"
#include "import/o3de/values.h"
#include "prefab/components.h"

#include <float.h>
#include <math.h>

#define CONFIGURATION "Controller/Configuration/"

// Each takes -Z to where O3DE points the thing: along its +Y, or its +Z.
static const Quat FORWARD = {{0, 1, 0, 0}};
static const Quat UPWARD = {{0.7071067811865476, 0, 0, 0.7071067811865476}};

static double number(const Source *source, const char *path) {
    return o3de_number(o3de_member(source->json, path), json_number(o3de_member(source->defaults, path)).real,
                       source->diags);
}

static bool is_on(const Source *source, const char *path) {
    return o3de_switch(o3de_member(source->json, path), json_bool(o3de_member(source->defaults, path)), source->diags);
}

static size_t choice(const Source *source, const char *path, const char *const *names) {
    return o3de_choice(o3de_member(source->json, path), names, json_small_integer(o3de_member(source->defaults, path)),
                       source->diags);
}

static Vec3 vector(const Source *source, const char *path) {
    return o3de_vector(o3de_member(source->json, path),
                       o3de_vector(o3de_member(source->defaults, path), (Vec3){0}, source->diags), source->diags);
}

static LevelEntity *entity_of(const Source *source) {
    return &source->expansion->level->entities.items[source->touch->entity];
}

static void count(const Source *source, const char *what) {
    level_count_unmapped(source->expansion->level, str_from(what));
}

static JsonWriter *begin(const Source *source) {
    JsonWriter *writer = ARENA_NEW(source->arena, JsonWriter);
    writer->out = arena_copy(source->arena, &(Buffer){.arena = source->arena}, 1, sizeof(Buffer));
    json_begin_object(writer);
    return writer;
}

static void put(JsonWriter *writer, const char *field, double value) {
    json_write_float(json_member(writer, field), (float)MIN(fabs(value), FLT_MAX));
}

static void set(const Source *source, uint32_t entity, const char *name, JsonWriter *writer) {
    json_end_object(writer);
    if (entity != NO_INDEX)
        level_set_builtin(source->expansion->level, entity, name, buffer_text(writer->out), source->place);
}

static bool has(const Source *source, const char *name) {
    const Type *type = builtin_type(source->expansion->reading->translation->reader, name);
    return type && components_find(&entity_of(source)->components, type);
}

// ---- Meshes

// A slot's id cannot be worked out from the scene, so it names a slot only if the model has no other.
static Str assigned_material(const Source *source, size_t slot_count) {
    Expansion *expansion = source->expansion;
    Str chosen = {0};
    JSON_EACH (item, o3de_member(source->materials, CONFIGURATION "materials")) {
        bool is_pair = json_exists(json_get(item, "Value")) || json_exists(json_get(item, "Key"));
        Json value = is_pair ? json_get(item, "Value") : item;
        Json reference = json_get(value, "MaterialAsset");
        bool is_for_all = is_pair ? !json_first(json_get(item, "Key")).node : str_is(json_key(item), "{}");
        Str asset = sources_material(&expansion->reading->sources, expansion->from, reference);
        if (json_first(json_get(value, "PropertyOverrides")).node)
            count(source, "EditorMaterialComponent.PropertyOverrides");
        if (asset.size && (is_for_all || slot_count == 1) && slot_count)
            chosen = is_for_all && chosen.size ? chosen : asset;
        else if (json_first(reference).node)
            count(source, asset.size && slot_count ? "material of one slot" : "material");
    }
    return chosen;
}

static void set_levels(const Source *source, const StrVec *meshes) {
    JsonWriter *writer = begin(source);
    json_write_bool(json_member(writer, "by_screen_size"), true);
    json_begin_array(json_member(writer, "levels"));
    for (size_t i = 0; i <= meshes->count; i++) {
        json_begin_object(writer);
        json_write_string(json_member(writer, "entity"), str_format(source->arena, "%u", source->touch->entity));
        if (i > 0)
            json_write_string(json_member(writer, "mesh"), meshes->items[i - 1]);
        put(writer, "threshold", ldexp(1, -(int)i));
        json_end_object(writer);
    }
    json_end_array(writer);
    set(source, source->touch->entity, "Lod", writer);
}

static void translate_mesh(const Source *source) {
    Expansion *expansion = source->expansion;
    Model model = sources_model(&expansion->reading->sources, expansion->from,
                                o3de_member(source->json, CONFIGURATION "ModelAsset"), false);
    Str assigned = assigned_material(source, json_count(model.materials));
    if (model.scene.size)
        helpers_take(expansion, source->touch->entity, HELPER_MODEL, model.scene);
    if (model.scene.size || !model.asset.size)
        return;
    JsonWriter *writer = begin(source);
    json_write_string(json_member(writer, "asset"), model.asset);
    json_begin_object(json_member(writer, "materials"));
    JSON_EACH (slot, model.materials)
        if (assigned.size || json_string(slot).size)
            json_write_string(json_write_key(writer, json_key(slot)), assigned.size ? assigned : json_string(slot));
    json_end_object(writer);
    set(source, source->touch->entity, "Mesh", writer);
    if (model.levels.count)
        set_levels(source, &model.levels);
}

// O3DE allows no less.
static void translate_stretch(const Source *source) {
    Vec3 stretch = o3de_swap_extent(vector(source, "NonUniformScale"));
    for (size_t axis = 0; axis < 3; axis++)
        source->expansion->slots.items[source->touch->entity].stretch.v[axis] = MAX(stretch.v[axis], 0.01);
}

// ---- Lights and cameras

// An entity has one light and one aim, so a child takes what does not fit.
static uint32_t aimed_holder(const Source *source, HelperRole role, const Quat *aim) {
    const Quat *present = entity_of(source)->aim;
    uint32_t holder = has(source, role == HELPER_LIGHT ? "Light" : "Camera") || (aim && present && aim != present)
                          ? helpers_take(source->expansion, source->touch->entity, role, (Str){0})
                          : source->touch->entity;
    if (aim && holder != NO_INDEX)
        source->expansion->level->entities.items[holder].aim = aim;
    return holder;
}

// In candela, or lux. `steradians` is what the light's lumens spread over.
static double intensity_of(const Source *source, double steradians) {
    enum { LUMEN, CANDELA, LUX, NIT, EV_LUMINANCE, EV_ILLUMINANCE };
    static const char *const modes[] = {"Lumen", "Candela", "Lux", "Nit", "Ev100Luminance", "Ev100Illuminance", NULL};
    double value = number(source, CONFIGURATION "Intensity");
    size_t mode = choice(source, CONFIGURATION "IntensityMode", modes);
    if (mode == NIT || mode == EV_LUMINANCE)
        count(source, "area of a light (it is 1 square metre)");
    return mode == LUMEN            ? value / steradians
           : mode == EV_LUMINANCE   ? steady_exp2(value - 3)
           : mode == EV_ILLUMINANCE ? 2.5 * steady_exp2(value)
                                    : value;
}

static JsonWriter *begin_light(const Source *source, const char *type, double steradians) {
    JsonWriter *writer = begin(source);
    json_write_text(json_member(writer, "type"), type);
    json_write_vector(json_member(writer, "color"), vector(source, CONFIGURATION "Color").v, 3);
    put(writer, "intensity", intensity_of(source, steradians));
    return writer;
}

static void translate_light(const Source *source) {
    enum { SPOT_DISK = 2, QUAD = 4, POLYGON, SIMPLE_SPOT = 7 };
    static const char *const types[] = {"Unknown", "Sphere",      "SpotDisk",   "Capsule", "Quad",
                                        "Polygon", "SimplePoint", "SimpleSpot", NULL};
    size_t type = choice(source, CONFIGURATION "LightType", types);
    bool is_spot = type == SPOT_DISK || type == SIMPLE_SPOT;
    bool is_area = type == QUAD || type == POLYGON;
    const char *name = is_spot ? "PC_LIGHT_SPOT" : is_area ? "PC_LIGHT_AREA" : "PC_LIGHT_POINT";
    JsonWriter *writer = begin_light(source, name, is_spot || is_area ? PI : 4 * PI);
    put(writer, "range", number(source, CONFIGURATION "AttenuationRadius"));
    if (is_spot) {
        put(writer, "inner_angle", number(source, CONFIGURATION "InnerShutterAngleDegrees") * RADIANS_PER_DEGREE);
        put(writer, "outer_angle", number(source, CONFIGURATION "OuterShutterAngleDegrees") * RADIANS_PER_DEGREE);
    }
    if (is_on(source, CONFIGURATION "Enable Shadow"))
        count(source, "EditorAreaLightComponent.Enable Shadow");
    set(source, aimed_holder(source, HELPER_LIGHT, is_spot || is_area ? &UPWARD : NULL), "Light", writer);
}

static void translate_sun(const Source *source) {
    JsonWriter *writer = begin_light(source, "PC_LIGHT_DIRECTIONAL", 1);
    set(source, aimed_holder(source, HELPER_LIGHT, &FORWARD), "Light", writer);
}

static void translate_camera(const Source *source) {
    JsonWriter *writer = begin(source);
    if (is_on(source, CONFIGURATION "Orthographic")) {
        json_write_text(json_member(writer, "projection"), "PC_ORTHOGRAPHIC");
        put(writer, "half_height", number(source, CONFIGURATION "Orthographic Half Width"));
    }
    put(writer, "fov_y", number(source, CONFIGURATION "Field of View") * RADIANS_PER_DEGREE);
    put(writer, "near_plane", number(source, CONFIGURATION "Near Clip Plane Distance"));
    put(writer, "far_plane", number(source, CONFIGURATION "Far Clip Plane Distance"));
    set(source, aimed_holder(source, HELPER_CAMERA, &FORWARD), "Camera", writer);
}

// ---- Physics

enum { SHAPE_SPHERE, SHAPE_BOX, SHAPE_CAPSULE, SHAPE_CYLINDER, SHAPE_ASSET = 7 };

// A child takes a second collider, and one whose place Collider cannot hold.
static void set_collider(const Source *source, size_t shape, JsonWriter *writer) {
    Trs place = {
        o3de_swap_point(vector(source, "ColliderConfiguration/Position")),
        o3de_swap_rotation(o3de_quat(o3de_member(source->json, "ColliderConfiguration/Rotation"), source->diags)),
        .scale = VEC3(1, 1, 1)};
    place = trs_canonical(place);
    bool is_turned = fabs(place.rotation.v[3]) != 1;
    bool is_apart = has(source, "Collider") || (is_turned && (shape == SHAPE_BOX || shape == SHAPE_ASSET)) ||
                    (shape == SHAPE_ASSET && vec3_length(place.position) > 0);
    uint32_t holder = is_apart ? helpers_take(source->expansion, source->touch->entity, HELPER_COLLIDER, (Str){0})
                               : source->touch->entity;
    Matrix turn = matrix_from_quat(place.rotation);
    if (is_apart && holder != NO_INDEX)
        source->expansion->level->entities.items[holder].local = place;
    if (!is_apart)
        json_write_vector(json_member(writer, "center"), place.position.v, 3);
    if (!is_apart && shape == SHAPE_CAPSULE)
        json_write_vector(json_member(writer, "axis"), matrix_column(&turn, 1).v, 3);
    JSON_EACH (slot, o3de_member(source->json, "ColliderConfiguration/MaterialSlots/Slots"))
        if (json_first(json_get(slot, "MaterialAsset")).node)
            count(source, "physics material");
    json_write_bool(json_member(writer, "trigger"), is_on(source, "ColliderConfiguration/Trigger"));
    set(source, holder, "Collider", writer);
}

static void translate_mesh_collider(const Source *source) {
    Model model = sources_model(&source->expansion->reading->sources, source->expansion->from,
                                o3de_member(source->json, "ShapeConfiguration/PhysicsAsset/Asset"), true);
    if (!model.asset.size) {
        count(source, "collider without a shape");
        return;
    }
    JsonWriter *writer = begin(source);
    json_write_text(json_member(writer, "shape"), model.is_hull ? "PC_SHAPE_HULL" : "PC_SHAPE_MESH");
    json_write_string(json_member(writer, "mesh"), model.asset);
    set_collider(source, SHAPE_ASSET, writer);
}

static void translate_collider(const Source *source) {
    static const char *const shapes[] = {"Sphere",       "Box",    "Capsule",      "Cylinder", "ConvexHull",
                                         "TriangleMesh", "Native", "PhysicsAsset", NULL};
    static const char *const enumerators[] = {"PC_SHAPE_SPHERE", "PC_SHAPE_BOX", "PC_SHAPE_CAPSULE"};
    size_t shape = choice(source, "ShapeConfiguration/ShapeType", shapes);
    if (shape > SHAPE_CAPSULE) {
        if (shape == SHAPE_ASSET)
            translate_mesh_collider(source);
        else
            count(source, str_format(source->arena, "%s collider", shapes[shape]).data);
        return;
    }
    JsonWriter *writer = begin(source);
    Vec3 size = o3de_swap_extent(vector(source, "ShapeConfiguration/Box/Configuration"));
    json_write_text(json_member(writer, "shape"), enumerators[shape]);
    if (shape == SHAPE_BOX)
        json_write_vector(json_member(writer, "size"), VEC3(fabs(size.v[0]), fabs(size.v[1]), fabs(size.v[2])).v, 3);
    else
        put(writer, "radius",
            number(source,
                   shape == SHAPE_SPHERE ? "ShapeConfiguration/Sphere/Radius" : "ShapeConfiguration/Capsule/Radius"));
    if (shape == SHAPE_CAPSULE)
        put(writer, "height", number(source, "ShapeConfiguration/Capsule/Height"));
    set_collider(source, shape, writer);
}

static void translate_body(const Source *source) {
    JsonWriter *writer = begin(source);
    json_write_text(json_member(writer, "motion"),
                    is_on(source, "Configuration/Kinematic") ? "PC_MOTION_KINEMATIC" : "PC_MOTION_DYNAMIC");
    put(writer, "mass", number(source, "Configuration/Mass"));
    put(writer, "linear_damping", number(source, "Configuration/Linear damping"));
    put(writer, "angular_damping", number(source, "Configuration/Angular damping"));
    json_write_bool(json_member(writer, "gravity"), is_on(source, "Configuration/Gravity Enabled"));
    set(source, source->touch->entity, "RigidBody", writer);
}

static void translate_static_body(const Source *source) {
    JsonWriter *writer = begin(source);
    json_write_text(json_member(writer, "motion"), "PC_MOTION_STATIC");
    set(source, source->touch->entity, "RigidBody", writer);
}

// ---- The entity itself

static void translate_tags(const Source *source) {
    JSON_EACH (tag, json_get(source->json, "Tags"))
        if (json_string(tag).size && str_index(&entity_of(source)->tags, json_string(tag)) == NOT_FOUND)
            VEC_PUSH(source->arena, &entity_of(source)->tags, json_string(tag));
}

// A container stays, since it is what an instance is.
static void translate_editor_only(const Source *source) {
    Slot *slot = &source->expansion->slots.items[source->touch->entity];
    slot->is_editor_only = is_on(source, "IsEditorOnly") && slot->kind == SLOT_ENTITY;
}

static void count_idle(const Source *source) {
    JSON_EACH (list, source->json)
        JSON_EACH (idle, str_ends_with(json_key(list), "Components") ? list : (Json){0})
            count(source,
                  str_format(source->arena, "disabled %.*s", STR_ARG(o3de_type_name(component_unwrapped(idle)))).data);
}

#define JSON(...) #__VA_ARGS__
#define CONFIGURED(...) "{\"Controller\": {\"Configuration\": {" #__VA_ARGS__ "}}}"

// clang-format off
#define CAMERA_DEFAULTS CONFIGURED("Field of View": 75.0, "Near Clip Plane Distance": 0.2, \
    "Far Clip Plane Distance": 1024.0, "Orthographic": false, "Orthographic Half Width": 5.0)

static const KnownComponent KNOWN[] = {
    {"TransformComponent", "27F1E1A1-8D9D-4C3B-BD3A-AFB9762449C0", NULL,
     JSON({"Parent Entity": "",
           "Transform Data": {"Translate": [0.0, 0.0, 0.0], "Rotate": [0.0, 0.0, 0.0], "UniformScale": 1.0}})},
    {"EditorEntitySortComponent", "", NULL, JSON({"Child Entity Order": []})},
    {"EditorMaterialComponent", "", NULL, CONFIGURED("materials": {})},
    {"AZ::Render::EditorMeshComponent", "DCE68F6E-2E16-4CB4-A834-B6C2F900A7E9", translate_mesh,
     CONFIGURED("ModelAsset": {"assetHint": ""})},
    {"EditorNonUniformScaleComponent", "2933FB4F-B3DA-4CD1-8106-F37300730777", translate_stretch,
     JSON({"NonUniformScale": [1.0, 1.0, 1.0]})},
    {"AZ::Render::EditorAreaLightComponent", "8B605C0C-9027-4E0B-BA8C-19E396F8F262", translate_light,
     CONFIGURED("LightType": 0, "Color": [1.0, 1.0, 1.0], "Intensity": 100.0, "IntensityMode": 0,
                "AttenuationRadius": 0.0, "InnerShutterAngleDegrees": 35.0, "OuterShutterAngleDegrees": 45.0,
                "Enable Shadow": false)},
    {"AZ::Render::EditorDirectionalLightComponent", "45B97527-6E72-411B-BC23-00068CF01580", translate_sun,
     CONFIGURED("Color": [1.0, 1.0, 1.0], "Intensity": 4.0, "IntensityMode": 5)},
    {"EditorCameraComponent", "CA11DA46-29FF-4083-B5F6-E02C3A8C3A3D", translate_camera, CAMERA_DEFAULTS},
    {"CameraComponent", "E2DC7EB8-02D1-4E6D-BFE4-CE652FCB7C7F", translate_camera, CAMERA_DEFAULTS},
    {"EditorColliderComponent", "FD429282-A075-4966-857F-D0BBF186CFE6", translate_collider,
     JSON({"ColliderConfiguration": {"Position": [0.0, 0.0, 0.0], "Rotation": [0.0, 0.0, 0.0, 1.0], "Trigger": false},
           "ShapeConfiguration": {"ShapeType": 7, "Sphere": {"Radius": 0.5}, "Box": {"Configuration": [1.0, 1.0, 1.0]},
                                  "Capsule": {"Height": 1.0, "Radius": 0.25},
                                  "PhysicsAsset": {"Asset": {"assetHint": ""}}}})},
    {"EditorMeshColliderComponent", "20382794-0E74-4860-9C35-A19F22DC80D4", translate_mesh_collider,
     JSON({"ColliderConfiguration": {"Position": [0.0, 0.0, 0.0], "Rotation": [0.0, 0.0, 0.0, 1.0], "Trigger": false},
           "ShapeConfiguration": {"PhysicsAsset": {"Asset": {"assetHint": ""}}}})},
    {"EditorRigidBodyComponent", "F2478E6B-001A-4006-9D7E-DCB5A6B041DD", translate_body,
     JSON({"Configuration": {"Mass": 1.0, "Linear damping": 0.05, "Angular damping": 0.15, "Kinematic": false,
                             "Gravity Enabled": true}})},
    {"EditorStaticRigidBodyComponent", "", translate_static_body, "{}"},
    {"EditorTagComponent", "", translate_tags, JSON({"Tags": []})},
    {"EditorOnlyEntityComponent", "", translate_editor_only, JSON({"IsEditorOnly": false})},
    {"EditorDisabledCompositionComponent", "", count_idle, JSON({"DisabledComponents": []})},
    {"EditorPendingCompositionComponent", "", count_idle, JSON({"PendingComponents": []})},
};
// clang-format on

const KnownComponent *o3de_known_component(size_t index) {
    return index < COUNT_OF(KNOWN) ? &KNOWN[index] : NULL;
}

size_t o3de_find_component(Json component) {
    Str name = o3de_type_name(component);
    Str uuid = o3de_type_uuid(component);
    for (size_t i = 0; name.size && i < COUNT_OF(KNOWN); i++)
        if (str_equal(o3de_plain_name(str_from(KNOWN[i].type)), name) ||
            (uuid.size && str_equal_folded(uuid, str_from(KNOWN[i].uuid))))
            return i;
    return NOT_FOUND;
}
