#include "view/builtins.h"

#include "view/containers.h"

#include <stdio.h>
#include <string.h>

enum { MOST_MEMBERS = 52, MOST_ENUMERATORS = 5 };

typedef enum MemberKind { MEMBER_FLOATS, MEMBER_BOOL, MEMBER_INTEGER, MEMBER_STRING, MEMBER_LIST } MemberKind;

typedef struct Member {
    const char *path; // Null after the last.
    size_t offset;
    size_t size;
    MemberKind kind;
    float initial[4];
    const char *const *enumerators;
} Member;

#define AT(T, member) .path = #member, offsetof(T, member), sizeof(((T *)0)->member)
#define SAMPLING(name)                                                                                        \
    {AT(pc_material, name##_map), MEMBER_INTEGER}, {AT(pc_material, name##_sampling.uv_set), MEMBER_INTEGER}, \
        {AT(pc_material, name##_sampling.wrap_u), MEMBER_INTEGER, .enumerators = WRAPS},                      \
        {AT(pc_material, name##_sampling.wrap_v), MEMBER_INTEGER, .enumerators = WRAPS},                      \
        {AT(pc_material, name##_sampling.offset), MEMBER_FLOATS},                                             \
        {AT(pc_material, name##_sampling.scale), MEMBER_FLOATS, {1, 1}},                                      \
        {AT(pc_material, name##_sampling.rotation), MEMBER_FLOATS}, {                                         \
        AT(pc_material, name##_sampling.nearest), MEMBER_BOOL                                                 \
    }

static const char *const LIGHTS[] = {"PC_LIGHT_POINT", "PC_LIGHT_SPOT", "PC_LIGHT_DIRECTIONAL", "PC_LIGHT_AREA", NULL};
static const char *const PROJECTIONS[] = {"PC_PERSPECTIVE", "PC_ORTHOGRAPHIC", NULL};
static const char *const SHAPES[] = {"PC_SHAPE_BOX",  "PC_SHAPE_SPHERE", "PC_SHAPE_CAPSULE",
                                     "PC_SHAPE_HULL", "PC_SHAPE_MESH",   NULL};
static const char *const MOTIONS[] = {"PC_MOTION_DYNAMIC", "PC_MOTION_KINEMATIC", "PC_MOTION_STATIC", NULL};
static const char *const ALPHAS[] = {"PC_ALPHA_OPAQUE", "PC_ALPHA_MASK", "PC_ALPHA_BLEND", NULL};
static const char *const WRAPS[] = {"PC_WRAP_REPEAT", "PC_WRAP_CLAMP", "PC_WRAP_MIRROR", NULL};

// clang-format off
static const Member MESH[] = {{AT(pc_mesh, asset), MEMBER_INTEGER}, {AT(pc_mesh, materials), MEMBER_LIST}, {0}};
static const Member SLOT[] = {
    {AT(pc_material_slot, slot), MEMBER_STRING},
    {AT(pc_material_slot, material), MEMBER_INTEGER}, {0}};
static const Member LIGHT[] = {
    {AT(pc_light, type), MEMBER_INTEGER, .enumerators = LIGHTS},
    {AT(pc_light, color), MEMBER_FLOATS, {1, 1, 1}},
    {AT(pc_light, intensity), MEMBER_FLOATS, {1}},
    {AT(pc_light, range), MEMBER_FLOATS},
    {AT(pc_light, inner_angle), MEMBER_FLOATS},
    {AT(pc_light, outer_angle), MEMBER_FLOATS, {0.7853982F}}, {0}};
static const Member CAMERA[] = {
    {AT(pc_camera, projection), MEMBER_INTEGER, .enumerators = PROJECTIONS},
    {AT(pc_camera, fov_y), MEMBER_FLOATS, {0.8F}},
    {AT(pc_camera, aspect), MEMBER_FLOATS},
    {AT(pc_camera, half_height), MEMBER_FLOATS, {1}}, {0}};
static const Member COLLIDER[] = {
    {AT(pc_collider, shape), MEMBER_INTEGER, .enumerators = SHAPES},
    {AT(pc_collider, center), MEMBER_FLOATS},
    {AT(pc_collider, size), MEMBER_FLOATS, {1, 1, 1}},
    {AT(pc_collider, radius), MEMBER_FLOATS, {0.5F}},
    {AT(pc_collider, height), MEMBER_FLOATS, {2}},
    {AT(pc_collider, axis), MEMBER_FLOATS, {0, 1, 0}},
    {AT(pc_collider, mesh), MEMBER_INTEGER},
    {AT(pc_collider, trigger), MEMBER_BOOL}, {0}};
static const Member MORE_COLLIDERS[] = {{AT(pc_more_colliders, colliders), MEMBER_LIST}, {0}};
static const Member RIGID_BODY[] = {
    {AT(pc_rigid_body, motion), MEMBER_INTEGER, .enumerators = MOTIONS},
    {AT(pc_rigid_body, mass), MEMBER_FLOATS, {1}},
    {AT(pc_rigid_body, linear_damping), MEMBER_FLOATS},
    {AT(pc_rigid_body, angular_damping), MEMBER_FLOATS},
    {AT(pc_rigid_body, gravity), MEMBER_BOOL, {1}}, {0}};
static const Member LOD[] = {{AT(pc_lod, levels), MEMBER_LIST}, {AT(pc_lod, by_screen_size), MEMBER_BOOL}, {0}};
static const Member LEVEL[] = {
    {AT(pc_lod_level, entity), MEMBER_INTEGER},
    {AT(pc_lod_level, mesh), MEMBER_INTEGER},
    {AT(pc_lod_level, threshold), MEMBER_FLOATS}, {0}};
static const Member ANIMATOR[] = {
    {AT(pc_animator, skeleton), MEMBER_INTEGER},
    {AT(pc_animator, clips), MEMBER_LIST},
    {AT(pc_animator, clip), MEMBER_INTEGER},
    {AT(pc_animator, speed), MEMBER_FLOATS, {1}}, {0}};
static const Member CLIP[] = {{AT(pc_named_clip, clip), MEMBER_INTEGER}, {0}};
static const Member BONE[] = {{AT(pc_bone, animator), MEMBER_INTEGER}, {AT(pc_bone, index), MEMBER_INTEGER}, {0}};
static const Member SKIN[] = {{AT(pc_skin, animator), MEMBER_INTEGER}, {AT(pc_skin, bone), MEMBER_INTEGER}, {0}};
static const Member MATERIAL[] = {
    {AT(pc_material, base_color), MEMBER_FLOATS, {1, 1, 1, 1}},
    {AT(pc_material, metallic), MEMBER_FLOATS},
    {AT(pc_material, roughness), MEMBER_FLOATS, {1}},
    {AT(pc_material, emissive), MEMBER_FLOATS},
    {AT(pc_material, alpha_mode), MEMBER_INTEGER, .enumerators = ALPHAS},
    {AT(pc_material, alpha_cutoff), MEMBER_FLOATS, {0.5F}},
    {AT(pc_material, normal_scale), MEMBER_FLOATS, {1}},
    {AT(pc_material, occlusion_strength), MEMBER_FLOATS, {1}},
    {AT(pc_material, double_sided), MEMBER_BOOL},
    {AT(pc_material, unlit), MEMBER_BOOL},
    SAMPLING(base_color), SAMPLING(metallic_roughness), SAMPLING(normal), SAMPLING(occlusion), SAMPLING(emissive), {0}};
// clang-format on
_Static_assert(LENGTH_OF(MATERIAL) <= MOST_MEMBERS, "the largest table fits");

static const struct {
    const char *type;
    const char *list; // If it is of a list's items.
    size_t size;
    const Member *members;
} TABLES[BUILTIN_COUNT] = {
    {"Mesh", NULL, sizeof(pc_mesh), MESH},
    {"Light", NULL, sizeof(pc_light), LIGHT},
    {"Camera", NULL, sizeof(pc_camera), CAMERA},
    {"Collider", NULL, sizeof(pc_collider), COLLIDER},
    {"MoreColliders", NULL, sizeof(pc_more_colliders), MORE_COLLIDERS},
    {"RigidBody", NULL, sizeof(pc_rigid_body), RIGID_BODY},
    {"Lod", NULL, sizeof(pc_lod), LOD},
    {"Animator", NULL, sizeof(pc_animator), ANIMATOR},
    {"Bone", NULL, sizeof(pc_bone), BONE},
    {"Skin", NULL, sizeof(pc_skin), SKIN},
    {"Material", NULL, sizeof(pc_material), MATERIAL},
    {"Mesh", "materials", sizeof(pc_material_slot), SLOT},
    {"MoreColliders", "colliders", sizeof(pc_collider), COLLIDER},
    {"Lod", "levels", sizeof(pc_lod_level), LEVEL},
    {"Animator", "clips", sizeof(pc_named_clip), CLIP},
};

typedef struct BoundMember {
    ViewField field; // Its count is zero if the game's struct lacks it.
    int64_t values[MOST_ENUMERATORS];
} BoundMember;

typedef struct BoundType {
    uint32_t index; // In the layout table, or NO_TYPE.
    uint32_t item_size;
    BoundMember members[MOST_MEMBERS];
} BoundType;

static const uint32_t NO_TYPE = UINT32_MAX;

struct Builtins {
    uint32_t transform;
    uint32_t shear;
    BoundType types[BUILTIN_COUNT];
};

static uint32_t type_called(const ViewDesc *desc, const char *name) {
    for (uint32_t i = 0; i < desc->type_count; i++)
        if (strcmp(desc->types[i].name, name) == 0)
            return i;
    return NO_TYPE;
}

static bool bind_member(const ViewLookup *lookup, Builtin builtin, const Member *member, BoundMember *bound) {
    const char *type = TABLES[builtin].type, *list = TABLES[builtin].list;
    char path[64];
    ViewField field;
    snprintf(path, sizeof path, "%s%s%s", list ? list : "", list ? "." : "", member->path);
    if (!lookup->field(lookup->user, type, path, &field) ||
        (field.kind == VIEW_FIELD_STRING) != (member->kind == MEMBER_STRING) ||
        (field.kind == VIEW_FIELD_LIST) != (member->kind == MEMBER_LIST))
        return false;
    bound->field = field;
    bool has_names = false;
    for (int i = 0; member->enumerators && member->enumerators[i]; i++) {
        bool is_named = lookup->enumerator(lookup->user, type, path, member->enumerators[i], &bound->values[i]);
        bound->values[i] = is_named ? bound->values[i] : INT64_MIN;
        has_names |= is_named;
    }
    for (int i = 0; i < MOST_ENUMERATORS && !has_names; i++)
        bound->values[i] = i;
    return true;
}

Builtins *builtins_bind(const ViewDesc *desc) {
    Builtins *builtins = NEW(Builtins, 1);
    builtins->transform = type_called(desc, "Transform");
    builtins->shear = type_called(desc, "Shear");
    for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++) {
        BoundType *type = &builtins->types[builtin];
        bool has_any = false;
        for (size_t i = 0; TABLES[builtin].members[i].path; i++)
            has_any |= bind_member(&desc->lookup, builtin, &TABLES[builtin].members[i], &type->members[i]);
        type->index = has_any ? type_called(desc, TABLES[builtin].type) : NO_TYPE;
        ViewField list;
        if (TABLES[builtin].list &&
            desc->lookup.field(desc->lookup.user, TABLES[builtin].type, TABLES[builtin].list, &list))
            type->item_size = list.size;
    }
    return builtins;
}

TypeEffect builtins_effect(const Builtins *builtins, uint32_t type) {
    if (type == builtins->transform || type == builtins->shear)
        return EFFECT_MOVES;
    for (Builtin builtin = 0; builtin < BUILTIN_MATERIAL; builtin++)
        if (builtins->types[builtin].index == type)
            return EFFECT_CHANGES;
    return EFFECT_NONE;
}

// Cooked data is little-endian.
static int64_t read_integer(const ViewField *field, const unsigned char *bytes) {
    uint64_t bits = field->kind == VIEW_FIELD_SIGNED && bytes[field->size - 1] >> 7 ? UINT64_MAX : 0;
    memcpy(&bits, bytes, field->size < sizeof bits ? field->size : sizeof bits);
    return (int64_t)bits;
}

static float read_float(const ViewField *field, const unsigned char *bytes) {
    float single;
    double twice;
    if (field->kind != VIEW_FIELD_FLOAT)
        return (float)read_integer(field, bytes);
    if (field->size == sizeof single)
        return *(float *)memcpy(&single, bytes, sizeof single);
    return (float)*(double *)memcpy(&twice, bytes, sizeof twice);
}

// An enumerator that the built-in lacks counts as its first.
static int64_t as_built_in(const Member *member, const BoundMember *bound, int64_t value) {
    for (int i = 0; member->enumerators && member->enumerators[i]; i++)
        if (bound->values[i] == value)
            return i;
    return member->enumerators ? 0 : value;
}

static void read_member(const Member *member, const BoundMember *bound, const unsigned char *source,
                        unsigned char *out) {
    const ViewField *field = &bound->field;
    uint32_t count = source ? field->count : 0;
    const unsigned char *first = count ? source + field->offsets[0] : NULL;
    if (member->kind == MEMBER_FLOATS) {
        float numbers[4];
        for (uint32_t i = 0; i < 4; i++)
            numbers[i] = i < count ? read_float(field, source + field->offsets[i]) : member->initial[i];
        memcpy(out, numbers, member->size);
    } else if (member->kind == MEMBER_BOOL) {
        *out = (first ? read_float(field, first) : member->initial[0]) != 0;
    } else if (first && member->kind == MEMBER_INTEGER) {
        int64_t value = as_built_in(member, bound, read_integer(field, first));
        memcpy(out, &value, member->size);
    } else if (first) {
        memcpy(out, first, member->size);
    }
}

static bool read_struct(const Builtins *builtins, Builtin builtin, const void *source, void *out) {
    const Member *members = TABLES[builtin].members;
    memset(out, 0, TABLES[builtin].size);
    for (size_t i = 0; members[i].path; i++)
        read_member(&members[i], &builtins->types[builtin].members[i], source,
                    (unsigned char *)out + members[i].offset);
    return source != NULL;
}

bool builtins_component(const Builtins *builtins, const pc_world *world, pc_entity entity, Builtin builtin, void *out) {
    uint32_t type = builtins->types[builtin].index;
    const void *source = type == NO_TYPE ? NULL : pc_world_get(world, entity, type);
    return source && read_struct(builtins, builtin, source, out);
}

bool builtins_material(const Builtins *builtins, const pc_context *context, pc_asset asset, pc_material *out) {
    uint32_t type = builtins->types[BUILTIN_MATERIAL].index;
    return read_struct(builtins, BUILTIN_MATERIAL, type == NO_TYPE ? NULL : pc_get_data(context, asset, type), out);
}

void builtins_item(const Builtins *builtins, Builtin item, const void *items, size_t index, void *out) {
    read_struct(builtins, item, (const unsigned char *)items + index * builtins->types[item].item_size, out);
}
