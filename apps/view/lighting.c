#include "view/lighting.h"

static const float BRIGHTEST_SUN = 4; // Lux.
enum { MOST_LAMPS = 256 };

static vec3s towards_light(const Stage *stage, const Node *node) {
    mat4s frame = node_frame(stage, node);
    vec3s way = glms_vec3_normalize(m4_column(&frame, 2));
    return glms_vec3_norm(way) > 0.5F ? way : V3(0, 1, 0);
}

static const Node *find_sun(const Stage *stage) {
    const Node *sun = NULL;
    ID_TABLE_EACH (const Node, node, &stage->suns)
        if (node->is_shown && (!sun || node->light->intensity > sun->light->intensity))
            sun = node;
    return sun;
}

// An area light counts as a point.
static Lamp lamp_of(const Stage *stage, const Node *node, float exposure, vec3s pivot) {
    const pc_light *light = node->light;
    vec3s way = towards_light(stage, node), place = m4_column(&node->world, 3);
    vec3s color = glms_vec3_scale(v3_of(light->color), light->intensity * exposure);
    float outer = cosf(light->outer_angle);
    float slope = light->type == PC_LIGHT_SPOT ? 1 / fmaxf(cosf(light->inner_angle) - outer, 1e-3F) : 0;
    Lamp lamp = {{glms_vec4(way, -1), glms_vec4(color, slope), glms_vec4(way, slope > 0 ? -outer * slope : 1)},
                 .box = bounds_of_ball(pivot, FLT_MAX)};
    if (light->type == PC_LIGHT_DIRECTIONAL)
        return lamp;
    float reach = fmaxf(node_light_reach(stage, node), 1e-3F);
    lamp.numbers[0] = glms_vec4(place, 1 / (reach * reach));
    lamp.box = bounds_of_ball(place, reach);
    lamp.distance = glms_vec3_distance(place, pivot);
    return lamp;
}

static int nearer_first(const void *a, const void *b) {
    float one = ((const Lamp *)a)->distance, other = ((const Lamp *)b)->distance;
    return (one > other) - (one < other);
}

// The map covers a ball about what the camera looks at. Its size and place change in steps, so edges do not crawl.
static void fit_shadows(Lighting *lighting, const Stage *stage, const Camera *camera) {
    ViewBounds all = box_tree_bounds(&stage->trees[TREE_MESHES]);
    all = bounds_are_sound(&all) ? all : (ViewBounds){0};
    float whole = glms_vec3_norm(bounds_reach(&all)) * 1.12F, nearby = camera->distance * 1.2F;
    float radius = powf(1.1F, ceilf(logf(fmaxf(fminf(whole, nearby), 1e-4F)) / logf(1.1F)));
    mat4s turn =
        glms_lookat(lighting->to_sun, V3(0, 0, 0), fabsf(lighting->to_sun.y) < 0.99F ? V3(0, 1, 0) : V3(1, 0, 0));
    vec3s middle = m4_point(&turn, whole <= nearby ? bounds_middle(&all) : v3_of(camera->pivot));
    ViewBounds seen = bounds_moved(&all, &turn);
    lighting->shadow_texel = 2 * radius / SHADOW_SIDE;
    for (int i = 0; i < 2; i++)
        middle.raw[i] = roundf(middle.raw[i] / lighting->shadow_texel) * lighting->shadow_texel;
    float margin = radius / 8;
    mat4s projection = glms_ortho(middle.x - radius, middle.x + radius, middle.y + radius, middle.y - radius,
                                  -seen.max[2] - margin, -seen.min[2] + margin);
    lighting->to_shadow = glms_mat4_mul(projection, turn);
}

void lighting_gather(Lighting *lighting, const Stage *stage, const Camera *camera, const Pointers *marks) {
    const Node *sun = find_sun(stage);
    vec3s pivot = v3_of(camera->pivot);
    float sun_exposure = sun ? BRIGHTEST_SUN / fmaxf(sun->light->intensity, BRIGHTEST_SUN) : 1;
    float lamp_exposure = fminf(sun_exposure, BRIGHTEST_LAMP / fmaxf(stage->brightest_lamp, BRIGHTEST_LAMP));
    lighting->to_sun = sun ? towards_light(stage, sun) : glms_vec3_normalize(V3(-0.42F, 0.7F, 0.58F));
    lighting->sun_color =
        sun ? glms_vec3_scale(v3_of(sun->light->color), sun->light->intensity * sun_exposure) : V3(3.1F, 2.8F, 2.35F);
    fit_shadows(lighting, stage, camera);
    lighting->lamps.count = 0;
    ID_TABLE_EACH (const Node, node, &stage->suns)
        if (node->is_shown && node != sun)
            LIST_PUSH(&lighting->lamps, lamp_of(stage, node, sun_exposure, pivot));
    for (size_t i = 0; i < marks->count; i++) {
        const Node *node = marks->items[i];
        if (node->light && node->light->type != PC_LIGHT_DIRECTIONAL && node->light->intensity > 0)
            LIST_PUSH(&lighting->lamps, lamp_of(stage, node, lamp_exposure, pivot));
    }
    if (lighting->lamps.count)
        qsort(lighting->lamps.items, lighting->lamps.count, sizeof(Lamp), nearer_first);
    lighting->lamps.count = lighting->lamps.count < MOST_LAMPS ? lighting->lamps.count : MOST_LAMPS;
}

int lighting_choose(const Lighting *lighting, const ViewBounds *box, vec4s numbers[MOST_LAMPS_ON_A_BATCH * 3]) {
    int count = 0;
    for (size_t i = 0; i < lighting->lamps.count && count < MOST_LAMPS_ON_A_BATCH; i++)
        if (bounds_touch(&lighting->lamps.items[i].box, box))
            memcpy(numbers + 3 * count++, lighting->lamps.items[i].numbers, sizeof(vec4s[3]));
    return count;
}
