#include "generate/manifest.h"

#include "base/map.h"
#include "generate/rig.h"
#include "json/expect.h"

#include <math.h>

static const char *const AXES[] = {"x", "y", "z", "-x", "-y", "-z", NULL};
enum { AXIS_Y = 1, AXIS_Z, AXIS_MINUS_Y = 4, AXIS_MINUS_Z };

static bool is_numbers(Json list, size_t count) {
    JSON_EACH (item, list)
        if (json_kind(item) != JSON_NUMBER || !(fabs(json_number(item).real) < 1e15))
            return false;
    return json_kind(list) == JSON_ARRAY && json_count(list) == count;
}

void manifest_check_import(Json import, bool is_in_rule, Diags *diags) {
    static const char *const keys[] = {"fold", "tolerance", "scale", "up", "front", "origin", NULL};
    json_expect_keys(import, keys, diags);
    Json fold = json_get(import, "fold");
    Json tolerance = json_get(import, "tolerance");
    Json scale = json_get(import, "scale");
    Json origin = json_get(import, "origin");
    if (json_expect(fold, JSON_BOOL, diags) && !is_in_rule)
        diag_report(diags, DIAG_UNKNOWN_KEY, json_key_place(fold), "\"fold\" belongs in a rule's own \"import\"");
    if (json_exists(tolerance) && !is_in_rule)
        diag_report(diags, DIAG_UNKNOWN_KEY, json_key_place(tolerance),
                    "\"tolerance\" belongs in a rule's own \"import\"");
    else if (json_expect(tolerance, JSON_NUMBER, diags) &&
             !(json_number(tolerance).real >= 1e-6 && json_number(tolerance).real <= 1e3))
        diag_report(diags, DIAG_OUT_OF_RANGE, json_place(tolerance), "\"tolerance\" must be from 1e-6 to 1000 metres");
    if (json_expect(scale, JSON_NUMBER, diags) && !(json_number(scale).real >= 1e-9 && json_number(scale).real <= 1e9))
        diag_report(diags, DIAG_OUT_OF_RANGE, json_place(scale), "\"scale\" must be from 1e-9 to 1e9");
    json_expect_choice(json_get(import, "up"), AXES, 0, diags);
    json_expect_choice(json_get(import, "front"), AXES, 0, diags);
    if (json_exists(origin) && json_kind(origin) != JSON_STRING && !is_numbers(origin, 3))
        diag_report(diags, DIAG_WRONG_TYPE, json_place(origin), "\"origin\" must be three numbers, or a node");
}

bool manifest_check_name(Json member, Diags *diags) {
    Str name = json_key(member);
    bool is_sound = name.size > 0 && str_find_text(name, STR("~~")) == NOT_FOUND;
    for (size_t i = 0; i < name.size; i++)
        is_sound &= (unsigned char)name.data[i] >= ' ';
    if (!is_sound)
        diag_report(diags, DIAG_BAD_KEY, json_key_place(member),
                    "a name cannot be empty, or have \"~~\" or a control character");
    return is_sound;
}

static void check_selectors(Json list, Diags *diags) {
    json_expect_strings(diags->arena, list, diags);
}

static void check_mesh_group(Json group, Diags *diags) {
    static const char *const keys[] = {"nodes", "merge", "space", NULL};
    if (json_kind(group) == JSON_NULL || !manifest_check_name(group, diags) || !json_expect_keys(group, keys, diags))
        return;
    if (str_find(json_key(group), '/') != NOT_FOUND)
        diag_report(diags, DIAG_BAD_KEY, json_key_place(group), "a mesh group's name cannot have a \"/\"");
    if (!json_exists(json_get(group, "nodes")))
        json_require(group, "nodes", JSON_ARRAY, diags);
    check_selectors(json_get(group, "nodes"), diags);
    json_expect(json_get(group, "merge"), JSON_BOOL, diags);
    Json space = json_get(group, "space");
    if (json_exists(space) && !str_is(json_string(space), "scene") && !is_numbers(space, 16))
        diag_report(diags, DIAG_WRONG_TYPE, json_place(space),
                    "\"space\" must be \"scene\", or a matrix of 16 numbers");
}

// The rest is checked when the prefab is resolved, as any other is.
static void check_prefab(const ManifestLayer *layer, Json prefab) {
    if (!json_exists(prefab) || json_kind(prefab) == JSON_NULL || !json_expect_version(prefab, false, layer->diags))
        return;
    if (layer->source == LAYER_IN_RULE) {
        diag_report(layer->diags, DIAG_UNKNOWN_KEY, json_key_place(prefab), "a prefab cannot be written in a rule");
        diag_note(layer->diags, "fix: put the manifest in a file, and give its path as the rule's \"manifest\"");
    }
    if (json_expect(json_get(prefab, "entities"), JSON_OBJECT, layer->diags))
        JSON_EACH (entity, json_get(prefab, "entities"))
            json_expect(entity, JSON_OBJECT, layer->diags);
}

bool manifest_check(const ManifestLayer *layer) {
    static const char *const keys[] = {"files", "precast", "$schema", "import",  "names",     "exclude", "nodes",
                                       "split", "meshes",  "prefab",  "prefabs", "materials", "clips",   NULL};
    Diags *diags = layer->diags;
    Json root = layer->json;
    size_t errors = diags->error_count;
    if (!json_expect_version(root, false, diags))
        return false;
    json_expect_keys(root, layer->source == LAYER_SCRIPT ? keys : keys + 1, diags);
    manifest_check_import(json_get(root, "import"), false, diags);
    check_selectors(json_get(root, "exclude"), diags);
    if (json_kind(json_get(root, "split")) != JSON_NULL)
        json_expect(json_get(root, "split"), JSON_STRING, diags);
    JSON_EACH (properties, json_optional(root, "names", JSON_OBJECT, diags))
        json_expect(properties, JSON_OBJECT, diags);
    JSON_EACH (settings, json_optional(root, "nodes", JSON_OBJECT, diags))
        json_expect(settings, JSON_OBJECT, diags);
    JSON_EACH (group, json_optional(root, "meshes", JSON_OBJECT, diags))
        check_mesh_group(group, diags);
    JSON_EACH (clip, json_optional(root, "clips", JSON_OBJECT, diags))
        manifest_check_clip(clip, diags);
    JSON_EACH (asset, json_optional(root, "materials", JSON_OBJECT, diags))
        if (json_kind(asset) != JSON_NULL)
            json_expect(asset, JSON_STRING, diags);
    check_prefab(layer, json_get(root, "prefab"));
    JSON_EACH (prefab, json_optional(root, "prefabs", JSON_OBJECT, diags))
        if (manifest_check_name(prefab, diags))
            check_prefab(layer, prefab);
    JSON_EACH (file, json_optional(root, "files", JSON_OBJECT, diags))
        manifest_check_name(file, diags);
    return diags->error_count == errors;
}

Json manifest_import_option(const Manifest *manifest, const char *key) {
    Json option = {0};
    for (size_t i = manifest->count; i-- > 0 && !json_exists(option);)
        option = json_get(json_get(manifest->items[i].json, "import"), key);
    return option;
}

static Vec3 axis_vector(size_t axis) {
    Vec3 vector = {0};
    vector.v[axis % 3] = axis < 3 ? 1 : -1;
    return vector;
}

bool manifest_conversion(const Manifest *manifest, Diags *diags, Conversion *conversion) {
    Json scale = manifest_import_option(manifest, "scale");
    Json written_front = manifest_import_option(manifest, "front");
    size_t up = json_expect_choice(manifest_import_option(manifest, "up"), AXES, AXIS_Y, diags);
    size_t usual_front = up == AXIS_Z ? AXIS_MINUS_Y : up == AXIS_MINUS_Z ? AXIS_Y : AXIS_Z;
    size_t front = json_expect_choice(written_front, AXES, usual_front, diags);
    Vec3 rows[] = {vec3_cross(axis_vector(up), axis_vector(front)), axis_vector(up), axis_vector(front)};
    *conversion = (Conversion){.scale = json_exists(scale) ? json_number(scale).real : 1};
    for (size_t i = 0; i < 9; i++)
        conversion->axes.m[i / 3][i % 3] = rows[i / 3].v[i % 3];
    if (up % 3 == front % 3)
        diag_report(diags, DIAG_OUT_OF_RANGE, json_place(written_front),
                    "\"front\" cannot lie along \"up\", which is %s", AXES[up]);
    return up % 3 != front % 3;
}

Groups manifest_groups(Arena *arena, const Manifest *manifest, const char *key) {
    Groups groups = {0};
    StrMap by_name = {0};
    for (size_t i = 0; i < manifest->count; i++) {
        JSON_EACH (member, json_get(manifest->items[i].json, key)) {
            Group group = {json_key(member), member, &manifest->items[i]};
            uint32_t index = str_map_add(arena, &by_name, group.name, (uint32_t)groups.count);
            if (index == groups.count)
                VEC_PUSH(arena, &groups, group);
            groups.items[index] = group;
        }
    }
    return groups;
}
