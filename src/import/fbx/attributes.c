// Lights, cameras and LOD groups, in glTF's units.
#include "base/steady.h"
#include "import/fbx/fbx.h"

#include <float.h>
#include <math.h>

static const FbxProperties *read_attribute(Fbx *fbx, uint32_t node, const char *template_name) {
    fbx_read_properties(&fbx->graph, fbx->nodes.items[node].attribute->record, FBX_ATTRIBUTE, template_name,
                        &fbx->properties);
    return &fbx->properties;
}

static float not_negative(double value) {
    return clamp_to_float(value, 0, FLT_MAX);
}

// FBX has percentages. Blender's are of a watt, which its glTF exporter turns into candela or lux like this.
static float light_intensity(const Fbx *fbx, double percent, pc_light_type type) {
    const double lumens_per_watt = 683;
    double scale = !fbx->from_blender ? 1 : type == PC_LIGHT_DIRECTIONAL ? lumens_per_watt : lumens_per_watt / (4 * PI);
    return clamp_to_float(percent / 100 * scale, -FLT_MAX, FLT_MAX);
}

void fbx_read_light(Fbx *fbx, uint32_t node) {
    static const pc_light_type types[] = {PC_LIGHT_POINT, PC_LIGHT_DIRECTIONAL, PC_LIGHT_SPOT, PC_LIGHT_AREA};
    const FbxProperties *properties = read_attribute(fbx, node, "FbxLight");
    double type = fbx_number(properties, "LightType", 0);
    Vec3 color = fbx_vector(properties, "Color", VEC3(1, 1, 1));
    pc_light light = {.type = types[type >= 0 && type <= 3 ? (int)type : 0], .outer_angle = (float)(PI / 4)};
    for (int i = 0; i < 3; i++)
        light.color[i] = not_negative(color.v[i]);
    light.intensity = light_intensity(fbx, fbx_number(properties, "Intensity", 100), light.type);
    if (fbx_number(properties, "EnableFarAttenuation", 0) != 0)
        light.range = not_negative(fbx_number(properties, "FarAttenuationEnd", 0) * fbx->unit);
    if (light.type == PC_LIGHT_SPOT) {
        double outer = fbx_number(properties, "OuterAngle", fbx_number(properties, "Cone angle", 45));
        double inner = fbx_number(properties, "InnerAngle", fbx_number(properties, "HotSpot", 0));
        light.outer_angle = clamp_to_float(MAX(outer, inner) / 2 * RADIANS_PER_DEGREE, 0, PI / 2);
        light.inner_angle = clamp_to_float(MIN(outer, inner) / 2 * RADIANS_PER_DEGREE, 0, PI / 2);
    }
    fbx->scene->nodes.items[node].light = (uint32_t)fbx->scene->lights.count;
    VEC_PUSH(fbx->import->arena, &fbx->scene->lights, light);
}

static double vertical_field_of_view(const FbxProperties *properties, double film_height, double film_aspect) {
    enum { BOTH, HORIZONTAL, VERTICAL, FOCAL_LENGTH };
    const double millimetres_per_inch = 25.4;
    double mode = fbx_number(properties, "ApertureMode", VERTICAL);
    double angle = fbx_number(properties, mode == BOTH ? "FieldOfViewY" : "FieldOfView", 40) * RADIANS_PER_DEGREE;
    if (mode == FOCAL_LENGTH)
        return 2 * steady_atan2(film_height * millimetres_per_inch / 2, fbx_number(properties, "FocalLength", 35));
    return mode == HORIZONTAL ? 2 * steady_atan2(steady_tan(angle / 2) / film_aspect, 1) : angle;
}

void fbx_read_camera(Fbx *fbx, uint32_t node) {
    const FbxProperties *properties = read_attribute(fbx, node, "FbxCamera");
    double film_height = fbx_number(properties, "FilmHeight", 0.612);
    double aspect = fbx_number(properties, "FilmWidth", 0.816) / film_height;
    if (!(aspect > 0 && aspect < 1e6))
        aspect = 1;
    pc_camera camera = {.fov_y = clamp_to_float(vertical_field_of_view(properties, film_height, aspect), 0, PI),
                        .aspect = (float)aspect,
                        .half_height = 1,
                        .near_plane = not_negative(fbx_number(properties, "NearPlane", 10) * fbx->unit),
                        .far_plane = not_negative(fbx_number(properties, "FarPlane", 4000) * fbx->unit)};
    if (fbx_number(properties, "CameraProjectionType", 0) == 1) {
        // A zoom of one spans 30 units of the longer side; Blender writes that side in metres.
        double span = fbx_number(properties, "OrthoZoom", 1) * (fbx->from_blender ? 1 : 30 * fbx->unit);
        camera.projection = PC_ORTHOGRAPHIC;
        camera.half_height = not_negative(span / 2 / MAX(aspect, 1));
    }
    fbx->scene->nodes.items[node].camera = (uint32_t)fbx->scene->cameras.count;
    VEC_PUSH(fbx->import->arena, &fbx->scene->cameras, camera);
}

void fbx_read_lod_group(Fbx *fbx, uint32_t node) {
    enum { MAX_LEVELS = 64 };
    const FbxProperties *properties = read_attribute(fbx, node, "FbxLODGroup");
    float thresholds[MAX_LEVELS];
    LodGroup group = {.by_screen_size = fbx_number(properties, "ThresholdsUsedAsPercentage", 0) != 0};
    for (; group.threshold_count < MAX_LEVELS; group.threshold_count++) {
        const char *name = str_format(&fbx->import->working, "Thresholds|Level%u", group.threshold_count).data;
        if (!fbx_find_property(properties, name))
            break;
        thresholds[group.threshold_count] =
            not_negative(fbx_number(properties, name, 0) * (group.by_screen_size ? 0.01 : fbx->unit));
    }
    group.thresholds = arena_copy(fbx->import->arena, thresholds, group.threshold_count, sizeof(float));
    fbx->scene->nodes.items[node].lod_group = (uint32_t)fbx->scene->lod_groups.count;
    VEC_PUSH(fbx->import->arena, &fbx->scene->lod_groups, group);
}
