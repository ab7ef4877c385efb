// Lights and cameras. A value that glTF forbids becomes the nearest that it allows.
#include "export/exporter.h"

#include <float.h>

#define LEAST_ANGLE 1e-4
#define LEAST_LENGTH 1e-5
// An orthographic view must end somewhere.
#define FAR_AWAY 1e5

static void write_number(JsonWriter *writer, const char *key, double value) {
    json_write_double(json_member(writer, key), clamped(value, 0, FLT_MAX));
}

static double length_of(const Exporter *exporter, Fields fields, const char *name, double fallback) {
    return fields_get(fields, name).type ? fields_number(fields, name, 0) * exporter->back.units_per_metre : fallback;
}

double split_brightness(Fields fields, const char *name, double color[3]) {
    fields_numbers(fields, name, color, 3);
    double brightness = clamped(MAX(MAX(color[0], color[1]), color[2]), 1, FLT_MAX);
    for (size_t i = 0; i < 3; i++)
        color[i] = clamped(color[i] / brightness, 0, 1);
    return brightness;
}

// glTF has no area lights, so one is a spot that fills its half of space.
static void write_cone(JsonWriter *writer, Fields light, bool is_area) {
    double outer = clamped(is_area ? PI / 2 : fields_number(light, "outer_angle", PI / 4), LEAST_ANGLE, PI / 2);
    json_begin_object(writer);
    write_number(writer, "innerConeAngle",
                 MIN(is_area ? 0 : fields_number(light, "inner_angle", 0), outer - LEAST_ANGLE));
    write_number(writer, "outerConeAngle", outer);
    json_end_object(writer);
}

uint32_t export_light(Exporter *exporter, Fields light) {
    if (!light.type)
        return NO_INDEX;
    Str type = fields_text(light, "type");
    bool is_directional = str_is(type, "PC_LIGHT_DIRECTIONAL");
    bool has_cone = str_is(type, "PC_LIGHT_SPOT") || str_is(type, "PC_LIGHT_AREA");
    double color[] = {1, 1, 1};
    double brightness = split_brightness(light, "color", color);
    double range = length_of(exporter, light, "range", 0);
    JsonWriter *writer = glb_begin(exporter->glb, GLB_LIGHTS);
    json_write_text(json_member(writer, "type"), is_directional ? "directional" : has_cone ? "spot" : "point");
    json_write_vector(json_member(writer, "color"), color, COUNT_OF(color));
    write_number(writer, "intensity", fields_number(light, "intensity", 1) * brightness);
    if (range > 0 && !is_directional)
        write_number(writer, "range", range);
    if (has_cone)
        write_cone(json_member(writer, "spot"), light, str_is(type, "PC_LIGHT_AREA"));
    return glb_end(exporter->glb, GLB_LIGHTS);
}

uint32_t export_camera(Exporter *exporter, Fields camera) {
    if (!camera.type)
        return NO_INDEX;
    bool is_flat = str_is(fields_text(camera, "projection"), "PC_ORTHOGRAPHIC");
    const char *type = is_flat ? "orthographic" : "perspective";
    double aspect = fields_number(camera, "aspect", 0);
    double nearest = clamped(length_of(exporter, camera, "near_plane", 0.1), is_flat ? 0 : LEAST_LENGTH, FLT_MAX / 4);
    double farthest = length_of(exporter, camera, "far_plane", 0);
    double half_height = clamped(length_of(exporter, camera, "half_height", 1), LEAST_LENGTH, FLT_MAX);
    JsonWriter *writer = glb_begin(exporter->glb, GLB_CAMERAS);
    json_write_text(json_member(writer, "type"), type);
    json_begin_object(json_member(writer, type));
    write_number(writer, "znear", nearest);
    if (farthest > nearest || is_flat)
        write_number(writer, "zfar", farthest > nearest ? farthest : 2 * nearest + FAR_AWAY);
    if (is_flat) {
        write_number(writer, "xmag", half_height * (aspect > 0 ? aspect : 1));
        write_number(writer, "ymag", half_height);
    } else {
        write_number(writer, "yfov", clamped(fields_number(camera, "fov_y", 0.8), LEAST_ANGLE, PI - LEAST_ANGLE));
        if (aspect > 0)
            write_number(writer, "aspectRatio", aspect);
    }
    json_end_object(writer);
    return glb_end(exporter->glb, GLB_CAMERAS);
}
