// Nothing here knows of undo, files or windows. A stroke is one step of the history because it is one press.
#include "scatter.h"

#include <math.h>
#include <string.h>

enum { RING_SEGMENTS = 32, COPIES_PER_DAB = 3 };
static const float TURN = 6.2831853F;

// From 0 to 1.
static float chance(Scatter *scatter) {
    scatter->seed = scatter->seed * 1664525U + 1013904223U;
    return (float)(scatter->seed >> 8) / (float)(1 << 24);
}

// The surface below a point of the brush, seen from above.
static pc_hit surface_at(pc_editor *editor, const float centre[3], float angle, float distance, float height) {
    pc_ray down = {{centre[0] + cosf(angle) * distance, centre[1] + height, centre[2] + sinf(angle) * distance},
                   {0, -1, 0}};
    return pc_editor_pick(editor, &down);
}

static void draw_brush(const Scatter *scatter, pc_editor *editor, const float centre[3]) {
    pc_hit from = surface_at(editor, centre, 0, scatter->radius, 2 * scatter->radius);
    for (int i = 1; i <= RING_SEGMENTS; i++) {
        pc_hit to = surface_at(editor, centre, TURN * (float)i / RING_SEGMENTS, scatter->radius, 2 * scatter->radius);
        pc_edit_shape line = {.point_count = 2, .color = {1, 0.85F, 0.2F, 1}, .width = 2};
        memcpy(line.points[0], from.point, sizeof from.point);
        memcpy(line.points[1], to.point, sizeof to.point);
        if (from.entity && to.entity)
            pc_editor_draw(editor, &line);
        from = to;
    }
}

static void plant(Scatter *scatter, pc_editor *editor, const float centre[3]) {
    float angle = TURN * chance(scatter);
    pc_hit ground = surface_at(editor, centre, angle, scatter->radius * sqrtf(chance(scatter)), 2 * scatter->radius);
    float size = 0.7F + 0.6F * chance(scatter);
    float c = size * cosf(angle);
    float s = size * sinf(angle);
    const float *at = ground.point;
    float matrix[16] = {c, 0, s, at[0], 0, size, 0, at[1], -s, 0, c, at[2], 0, 0, 0, 1};
    if (ground.entity)
        pc_editor_add(editor, &(pc_new_entity){.prefab = scatter->prefab, .matrix = matrix});
}

void scatter_tool(Scatter *scatter, pc_editor *editor, const pc_pointer *pointer) {
    pc_hit hit = pc_editor_pick(editor, &pointer->ray);
    if (!hit.entity)
        return;
    draw_brush(scatter, editor, hit.point);
    float travelled = hypotf(hit.point[0] - scatter->last[0], hit.point[2] - scatter->last[2]);
    if (pointer->phase != PC_POINTER_PRESSES && (pointer->phase != PC_POINTER_DRAGS || travelled < scatter->radius))
        return;
    memcpy(scatter->last, hit.point, sizeof hit.point);
    for (int i = 0; i < COPIES_PER_DAB; i++)
        plant(scatter, editor, hit.point);
}
