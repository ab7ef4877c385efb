// Checked access to the JSON.
#include "import/gltf/gltf.h"

#include "json/expect.h"

#include <float.h>
#include <math.h>

void gltf_fail(Gltf *gltf, Json at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(&gltf->import->working, format, arguments);
    va_end(arguments);
    import_fail(gltf->import, DIAG_SCENE_DAMAGED, json_place(at), "%.*s", STR_ARG(message));
}

static Json absent_or_wrong(Gltf *gltf, Json value, JsonKind kind) {
    // Some exporters write null for what they leave out.
    if (json_kind(value) == JSON_NULL && json_key(value).size)
        return (Json){0};
    json_expect(value, kind, gltf->import->diags);
    import_stop(gltf->import);
}

static inline Json checked(Gltf *gltf, Json value, JsonKind kind) {
    return !json_exists(value) || json_kind(value) == kind ? value : absent_or_wrong(gltf, value, kind);
}

Json gltf_member(Gltf *gltf, Json object, const char *key, JsonKind kind) {
    return checked(gltf, json_get(checked(gltf, object, JSON_OBJECT), key), kind);
}

Json gltf_require(Gltf *gltf, Json object, const char *key, JsonKind kind) {
    Json member = gltf_member(gltf, object, key, kind);
    if (!json_exists(member))
        gltf_fail(gltf, object, "this object lacks \"%s\"", key);
    return member;
}

Json gltf_extension(Gltf *gltf, Json object, const char *name) {
    return gltf_member(gltf, gltf_member(gltf, object, "extensions", JSON_OBJECT), name, JSON_OBJECT);
}

static double real_of(Gltf *gltf, Json value) {
    double real = json_number(checked(gltf, value, JSON_NUMBER)).real;
    if (fabs(real) > FLT_MAX)
        gltf_fail(gltf, value, "this number is too large");
    return real;
}

double gltf_real(Gltf *gltf, Json object, const char *key, double fallback) {
    Json value = gltf_member(gltf, object, key, JSON_NUMBER);
    return json_exists(value) ? real_of(gltf, value) : fallback;
}

uint32_t gltf_size(Gltf *gltf, Json value, uint32_t fallback) {
    uint32_t small = json_small_integer(value);
    if (small != NO_INDEX)
        return small;
    if (!json_exists(checked(gltf, value, JSON_NUMBER)))
        return fallback;
    double real = json_number(value).real;
    if (!(real >= 0 && real < NO_INDEX) || real != (uint32_t)real)
        gltf_fail(gltf, value, "this must be a whole number from 0 to %u", NO_INDEX - 1);
    return (uint32_t)real;
}

bool gltf_reals(Gltf *gltf, Json object, const char *key, double *values, size_t count) {
    Json array = gltf_member(gltf, object, key, JSON_ARRAY);
    if (json_exists(array) && json_count(array) != count)
        gltf_fail(gltf, array, "\"%s\" must have %zu numbers", key, count);
    JSON_EACH (item, array)
        *values++ = real_of(gltf, item);
    return json_exists(array);
}

Str gltf_name(Gltf *gltf, Json object) {
    Str name = json_string(gltf_member(gltf, object, "name", JSON_STRING));
    return str_copy(gltf->import->arena, str_prefix(name, str_find(name, 0)));
}

GltfList gltf_list(Gltf *gltf, Json owner, const char *name) {
    Json array = gltf_member(gltf, owner, name, JSON_ARRAY);
    GltfList list = {.name = name, .count = (uint32_t)json_count(array)};
    list.items = ARENA_RAW(&gltf->import->working, const JsonNode *, list.count);
    list.made = ARENA_RAW(&gltf->import->working, uint32_t, list.count);
    size_t index = 0;
    JSON_EACH (item, array) {
        list.items[index] = checked(gltf, item, JSON_OBJECT).node;
        list.made[index++] = NO_INDEX;
    }
    return list;
}

uint32_t gltf_index(Gltf *gltf, Json value, const GltfList *list) {
    uint32_t index = gltf_size(gltf, value, NO_INDEX);
    if (index != NO_INDEX && index >= list->count)
        gltf_fail(gltf, value, "this refers to %s[%u], and the file has %u", list->name, index, list->count);
    return index;
}

Json gltf_item(const Gltf *gltf, const GltfList *list, uint32_t index) {
    if (index == NO_INDEX)
        return (Json){0};
    Json item = {gltf->root.document, list->items[index]};
    if (list == &gltf->accessors || list == &gltf->views)
        item = json_unfold(&gltf->import->step, item, gltf->json_options, gltf->import->diags);
    if (!json_exists(item))
        import_stop(gltf->import);
    return item;
}

void gltf_read_extras(Gltf *gltf, Json object, Properties *properties) {
    Arena *arena = gltf->import->arena;
    Json extras = json_get(object, "extras");
    if (json_kind(extras) == JSON_MISSING || json_kind(extras) == JSON_NULL)
        return;
    if (json_kind(extras) != JSON_OBJECT) {
        VEC_PUSH(arena, properties, property_from_json(arena, STR("extras"), extras));
        return;
    }
    if (properties->capacity == 0)
        *properties = (Properties){ARENA_RAW(arena, Property, json_count(extras)), 0, json_count(extras)};
    // A mesh's "targetNames" is the custom for naming its blend shapes, and no property.
    JSON_EACH (member, extras)
        if (!str_is(json_key(member), "targetNames"))
            VEC_PUSH(arena, properties, property_from_json(arena, str_copy(arena, json_key(member)), member));
}
