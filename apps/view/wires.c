// Colliders as lines, in the sizes that physics gives them.
#include "view/marks.h"

// More would only fill the shape in.
enum { MOST_TRIANGLES = 20000 };

static void draw_box(Strokes *strokes, const mat4s *world, const pc_collider *collider) {
    ViewBounds box = bounds_around(v3_of(collider->center), glms_vec3_scale(v3_of(collider->size), 0.5F));
    for (int corner = 0; corner < 8; corner++)
        for (int bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit))
                strokes_line(strokes, m4_point(world, bounds_corner(&box, corner)),
                             m4_point(world, bounds_corner(&box, corner | bit)));
}

// A sphere is a capsule with no middle. Scaled unevenly, each takes its largest radius.
static void draw_round(Strokes *strokes, const mat4s *world, const pc_collider *collider) {
    bool is_capsule = collider->shape == PC_SHAPE_CAPSULE;
    vec3s center = m4_point(world, v3_of(collider->center));
    vec3s along = glms_mat4_mulv3(*world, is_capsule ? v3_of(collider->axis) : V3(0, 1, 0), 0);
    float radius = 0;
    for (int i = 0; i < 3; i++)
        if (!is_capsule || fabsf(collider->axis[i]) < 1)
            radius = fmaxf(radius, collider->radius * glms_vec3_norm(m4_column(world, i)));
    float half = is_capsule ? fmaxf(collider->height / 2 * glms_vec3_norm(along) - radius, 0) : 0;
    along = glms_vec3_normalize(along);
    vec3s first = glms_vec3_crossn(along, fabsf(along.x) < 0.9F ? V3(1, 0, 0) : V3(0, 0, 1));
    vec3s sides[] = {glms_vec3_scale(first, radius), glms_vec3_scale(glms_vec3_cross(along, first), radius)};
    for (int end = -1; end <= 1; end += 2) {
        vec3s middle = v3_along(center, along, half * (float)end);
        strokes_arc(strokes, middle, sides[0], sides[1], 1);
        for (int i = 0; i < 2; i++) {
            vec3s rim = v3_along(center, sides[i], (float)end);
            strokes_arc(strokes, middle, sides[i], glms_vec3_scale(along, radius * (float)end), 0.5F);
            strokes_line(strokes, v3_along(rim, along, -half), v3_along(rim, along, half));
        }
    }
}

static void draw_loop(Strokes *strokes, const mat4s *place, const pc_shape_view *shape, const uint32_t *corners,
                      uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        strokes_line(strokes, m4_point(place, v3_of(shape->points + (size_t)corners[i] * 3)),
                     m4_point(place, v3_of(shape->points + (size_t)corners[(i + 1) % count] * 3)));
}

static void draw_cooked(Strokes *strokes, const mat4s *place, const pc_shape_view *shape) {
    for (uint32_t i = 0; i < shape->polygon_count; i++)
        draw_loop(strokes, place, shape, shape->corners + shape->polygons[i].first_corner,
                  shape->polygons[i].corner_count);
    size_t stride = shape->triangle_count / MOST_TRIANGLES + 1;
    for (size_t i = 0; i < shape->triangle_count && !shape->polygon_count; i += stride)
        draw_loop(strokes, place, shape, shape->triangles + i * 3, 3);
}

void mark_colliders(Strokes *strokes, const Stage *stage, const Node *node) {
    pc_collider collider;
    strokes->width = 1.3F;
    for (size_t i = 0; stage_collider(stage, node, i, &collider); i++) {
        const pc_shape_view *shape = pc_get_shape(stage->context, collider.mesh);
        mat4s place = glms_translate(node->world, v3_of(collider.center));
        strokes->color = collider.trigger ? (vec4s){{0.35F, 0.85F, 1, 0.9F}} : (vec4s){{0.5F, 1, 0.45F, 0.9F}};
        if (collider.shape == PC_SHAPE_BOX)
            draw_box(strokes, &node->world, &collider);
        else if (collider.shape < PC_SHAPE_HULL)
            draw_round(strokes, &node->world, &collider);
        else if (shape)
            draw_cooked(strokes, &place, shape);
    }
}
