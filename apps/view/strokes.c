#include "view/strokes.h"

enum { STEPS_IN_A_TURN = 40 };

static vec2s to_pixel(const Eye *eye, vec3s point) {
    vec4s clip = glms_mat4_mulv(eye->to_clip, glms_vec4(point, 1));
    return (vec2s){{(clip.x / clip.w + 1) * eye->width / 2, (clip.y / clip.w + 1) * eye->height / 2}};
}

static float clearance(const Eye *eye, vec3s point) {
    return eye_depth(eye, point) - eye->near_plane;
}

bool strokes_project(const Strokes *strokes, vec3s point, vec2s *pixel) {
    *pixel = to_pixel(strokes->eye, point);
    return clearance(strokes->eye, point) >= 0;
}

void strokes_pixel_triangle(Strokes *strokes, vec2s a, vec2s b, vec2s c) {
    const vec2s corners[] = {a, b, c};
    const vec4s *color = &strokes->color;
    for (int i = 0; i < 3; i++) {
        vec2s place = {{corners[i].x * 2 / strokes->eye->width - 1, corners[i].y * 2 / strokes->eye->height - 1}};
        LIST_PUSH(&strokes->vertices, (StrokeVertex){place, {color->x, color->y, color->z, color->w}});
    }
}

void strokes_pixel_line(Strokes *strokes, vec2s from, vec2s to) {
    vec2s along = glms_vec2_scale_as(glms_vec2_sub(to, from), strokes->width * strokes->eye->pixel_scale / 2);
    vec2s across = {{-along.y, along.x}};
    strokes_pixel_triangle(strokes, glms_vec2_sub(from, across), glms_vec2_add(from, across),
                           glms_vec2_add(to, across));
    strokes_pixel_triangle(strokes, glms_vec2_sub(from, across), glms_vec2_add(to, across), glms_vec2_sub(to, across));
}

// Cuts off what is behind the near plane, and returns how many pixels are left. Two points make no closed loop.
static int project_all(const Eye *eye, const vec3s *points, int count, vec2s pixels[4]) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        vec3s next = points[(i + 1) % count];
        float here = clearance(eye, points[i]), there = clearance(eye, next);
        if (here >= 0)
            pixels[kept++] = to_pixel(eye, points[i]);
        if ((here >= 0) != (there >= 0) && (count > 2 || i == 0))
            pixels[kept++] = to_pixel(eye, glms_vec3_lerp(points[i], next, here / (here - there)));
    }
    return kept;
}

void strokes_line(Strokes *strokes, vec3s from, vec3s to) {
    vec2s pixels[4];
    if (project_all(strokes->eye, (vec3s[]){from, to}, 2, pixels) == 2)
        strokes_pixel_line(strokes, pixels[0], pixels[1]);
}

void strokes_shape(Strokes *strokes, const pc_edit_shape *shape) {
    vec3s points[] = {v3_of(shape->points[0]), v3_of(shape->points[1]), v3_of(shape->points[2])};
    vec2s pixels[4];
    strokes->color = glms_vec4(v3_of(shape->color), shape->color[3]);
    strokes->width = shape->width > 0 ? shape->width : 1;
    if (shape->point_count == 2)
        strokes_line(strokes, points[0], points[1]);
    int count = shape->point_count == 3 ? project_all(strokes->eye, points, 3, pixels) : 0;
    for (int i = 2; i < count; i++)
        strokes_pixel_triangle(strokes, pixels[0], pixels[i - 1], pixels[i]);
}

void strokes_arc(Strokes *strokes, vec3s center, vec3s u, vec3s v, float turns) {
    vec3s last = glms_vec3_add(center, u);
    for (int step = 1; (float)step <= turns * STEPS_IN_A_TURN; step++) {
        float angle = 2 * GLM_PIf * (float)step / STEPS_IN_A_TURN;
        vec3s next = v3_along(v3_along(center, u, cosf(angle)), v, sinf(angle));
        strokes_line(strokes, last, next);
        last = next;
    }
}

void strokes_flush(Strokes *strokes, Programs *programs) {
    if (!strokes->vertices.count)
        return;
    if (!strokes->buffer) {
        glGenVertexArrays(1, &strokes->vertex_array);
        glGenBuffers(1, &strokes->buffer);
    }
    programs_use(programs, SHADER_STROKES, 0);
    glBindVertexArray(strokes->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, strokes->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(strokes->vertices.count * sizeof(StrokeVertex)), strokes->vertices.items,
                 GL_STREAM_DRAW);
    gl_point_at_floats(0, 2, sizeof(StrokeVertex), offsetof(StrokeVertex, place));
    gl_point_at_floats(1, 4, sizeof(StrokeVertex), offsetof(StrokeVertex, color));
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)strokes->vertices.count);
    strokes->vertices.count = 0;
}

void strokes_free(Strokes *strokes) {
    glDeleteVertexArrays(1, &strokes->vertex_array);
    glDeleteBuffers(1, &strokes->buffer);
    free(strokes->vertices.items);
}
