// Lights and cameras.
#include "import/gltf/gltf.h"

#include <float.h>
#include <math.h>

static float not_negative(Gltf *gltf, Json object, const char *key, double fallback) {
    return clamp_to_float(gltf_real(gltf, object, key, fallback), 0, FLT_MAX);
}

uint32_t gltf_add_light(Gltf *gltf, uint32_t index) {
    static const char *const types[] = {"point", "spot", "directional", NULL};
    if (gltf->lights.made[index] != NO_INDEX)
        return gltf->lights.made[index];
    Json json = gltf_item(gltf, &gltf->lights, index);
    Json spot = gltf_member(gltf, json, "spot", JSON_OBJECT);
    Json type = gltf_require(gltf, json, "type", JSON_STRING);
    if (str_choice(json_string(type), types) == NOT_FOUND)
        gltf_fail(gltf, type, "a light must be \"point\", \"spot\" or \"directional\"");
    double color[3] = {1, 1, 1};
    gltf_reals(gltf, json, "color", color, 3);
    pc_light light = {.type = (pc_light_type)str_choice(json_string(type), types),
                      .color = {(float)color[0], (float)color[1], (float)color[2]}};
    light.intensity = (float)gltf_real(gltf, json, "intensity", 1);
    light.range = not_negative(gltf, json, "range", 0);
    light.inner_angle = not_negative(gltf, spot, "innerConeAngle", 0);
    light.outer_angle = not_negative(gltf, spot, "outerConeAngle", PI / 4);
    VEC_PUSH(gltf->import->arena, &gltf->scene->lights, light);
    return gltf->lights.made[index] = (uint32_t)gltf->scene->lights.count - 1;
}

uint32_t gltf_add_camera(Gltf *gltf, uint32_t index) {
    if (gltf->cameras.made[index] != NO_INDEX)
        return gltf->cameras.made[index];
    Json json = gltf_item(gltf, &gltf->cameras, index);
    bool flat = str_is(json_string(gltf_require(gltf, json, "type", JSON_STRING)), "orthographic");
    Json lens = gltf_require(gltf, json, flat ? "orthographic" : "perspective", JSON_OBJECT);
    pc_camera camera = {.projection = flat ? PC_ORTHOGRAPHIC : PC_PERSPECTIVE};
    camera.fov_y = not_negative(gltf, lens, "yfov", 0.8);
    camera.half_height = (float)fabs(gltf_real(gltf, lens, "ymag", 1));
    camera.aspect = flat ? clamp_to_float(fabs(gltf_real(gltf, lens, "xmag", 1)) / camera.half_height, 0, FLT_MAX)
                         : not_negative(gltf, lens, "aspectRatio", 0);
    camera.near_plane = (float)gltf_real(gltf, lens, "znear", 0.1);
    camera.far_plane = (float)gltf_real(gltf, lens, "zfar", 0);
    VEC_PUSH(gltf->import->arena, &gltf->scene->cameras, camera);
    return gltf->cameras.made[index] = (uint32_t)gltf->scene->cameras.count - 1;
}
