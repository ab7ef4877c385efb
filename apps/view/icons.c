#include "view/marks.h"

enum { DISC_CORNERS = 20 };

static const vec4s SELECTED = {{1, 0.6F, 0.1F, 1}};
static const vec4s BADGE = {{0.11F, 0.12F, 0.15F, 0.82F}};
static const vec4s PALE = {{0.92F, 0.94F, 0.98F, 1}};
static const vec4s WARM = {{1, 0.86F, 0.42F, 1}};

// An icon is drawn from -12 to 12, with Y down.
typedef struct Icon {
    Strokes *strokes;
    vec2s middle;
} Icon;

static vec2s at(const Icon *icon, float x, float y) {
    float scale = icon->strokes->eye->pixel_scale;
    return (vec2s){{icon->middle.x + x * scale, icon->middle.y + y * scale}};
}

static vec2s around(const Icon *icon, float y, float radius, float turns) {
    return at(icon, radius * cosf(2 * GLM_PIf * turns), y + radius * sinf(2 * GLM_PIf * turns));
}

static void disc(const Icon *icon, float y, float radius) {
    for (int i = 0; i < DISC_CORNERS; i++)
        strokes_pixel_triangle(icon->strokes, at(icon, 0, y), around(icon, y, radius, (float)i / DISC_CORNERS),
                               around(icon, y, radius, (float)(i + 1) / DISC_CORNERS));
}

static void bar(const Icon *icon, float x, float y, float to_x, float to_y, float width) {
    icon->strokes->width = width;
    strokes_pixel_line(icon->strokes, at(icon, x, y), at(icon, to_x, to_y));
}

static void draw_glyph(const Icon *icon, const Node *node) {
    Strokes *strokes = icon->strokes;
    strokes->color = node->light ? WARM : PALE;
    if (!node->light) {
        bar(icon, -7, 0, 2, 0, 9);
        strokes_pixel_triangle(strokes, at(icon, 1, 0), at(icon, 7.5F, -4.5F), at(icon, 7.5F, 4.5F));
    } else if (node->light->type == PC_LIGHT_DIRECTIONAL) {
        disc(icon, 0, 4);
        strokes->width = 1.6F;
        for (int i = 0; i < 8; i++)
            strokes_pixel_line(strokes, around(icon, 0, 5.8F, (float)i / 8), around(icon, 0, 9, (float)i / 8));
    } else {
        disc(icon, -2.5F, 5);
        strokes_pixel_triangle(strokes, at(icon, -4.2F, 0), at(icon, 4.2F, 0), at(icon, 0, 7));
        strokes->color = PALE;
        bar(icon, 0, 3.8F, 0, 7.5F, 4.4F);
    }
}

// The axes are of unit length, and it looks against the third.
static void draw_frustum(Strokes *strokes, const pc_camera *camera, vec3s origin, const vec3s axes[3], float unit) {
    bool is_flat = camera->projection == PC_ORTHOGRAPHIC;
    float depth = 2, top = is_flat ? camera->half_height * unit : tanf(camera->fov_y / 2) * depth;
    float right = top * (camera->aspect > 0 ? camera->aspect : 16.0F / 9);
    vec3s ends[4];
    for (int i = 0; i < 4; i++) {
        vec3s start = v3_along(v3_along(origin, axes[0], i % 3 ? right : -right), axes[1], i < 2 ? top : -top);
        ends[i] = v3_along(start, axes[2], -depth);
        strokes_line(strokes, is_flat ? start : origin, ends[i]);
    }
    for (int i = 0; i < 4; i++)
        strokes_line(strokes, ends[i], ends[(i + 1) % 4]);
}

static void draw_beam(Strokes *strokes, const pc_light *light, vec3s origin, const vec3s axes[3], float reach) {
    bool is_sun = light->type == PC_LIGHT_DIRECTIONAL;
    if (!is_sun && light->type != PC_LIGHT_SPOT) {
        for (int i = 0; i < 3; i++)
            strokes_arc(strokes, origin, glms_vec3_scale(axes[i], reach), glms_vec3_scale(axes[(i + 1) % 3], reach), 1);
        return;
    }
    float radius = is_sun ? 0.3F : reach * sinf(light->outer_angle);
    vec3s end = v3_along(origin, axes[2], is_sun ? -2 : -reach * cosf(light->outer_angle));
    strokes_arc(strokes, is_sun ? origin : end, glms_vec3_scale(axes[0], radius), glms_vec3_scale(axes[1], radius), 1);
    for (int i = 0; i < 4; i++)
        strokes_line(strokes, v3_along(origin, axes[i / 2], is_sun ? (i % 2 ? radius : -radius) : 0),
                     v3_along(end, axes[i / 2], i % 2 ? radius : -radius));
}

static void draw_reach(Strokes *strokes, const Stage *stage, const Node *node) {
    mat4s frame = node_frame(stage, node);
    vec3s axes[3];
    pc_camera camera;
    for (int i = 0; i < 3; i++)
        axes[i] = glms_vec3_normalize(m4_column(&frame, i));
    strokes->width = 1.2F;
    strokes->color = node->light ? WARM : PALE;
    strokes->color.w = 0.75F;
    if (node->light)
        draw_beam(strokes, node->light, m4_column(&frame, 3), axes, node_light_reach(stage, node));
    if (builtins_component(stage->builtins, stage->world, node->entity, BUILTIN_CAMERA, &camera))
        draw_frustum(strokes, &camera, m4_column(&frame, 3), axes, stage->spaces.metres_per_unit);
}

void mark_icon(Strokes *strokes, const Stage *stage, const Node *node, bool is_selected) {
    Icon icon = {.strokes = strokes};
    if (is_selected)
        draw_reach(strokes, stage, node);
    if (!strokes_project(strokes, m4_column(&node->world, 3), &icon.middle))
        return;
    strokes->color = SELECTED;
    if (is_selected)
        disc(&icon, 0, 14);
    strokes->color = BADGE;
    disc(&icon, 0, 12);
    draw_glyph(&icon, node);
}
