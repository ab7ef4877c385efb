#include "view/painter.h"

#include "view/marks.h"

static const float OUTLINE_WIDTH = 2.2F;

typedef struct Painting {
    Painter *painter;
    const Canvas *canvas;
    Stage *stage;
    const ViewFrame *frame;
    Eye eye;
} Painting;

void painter_create(Painter *painter) {
    painter->is_software = gl_is_software();
    surfaces_create(&painter->surfaces, &painter->programs);
    glGenBuffers(1, &painter->uniforms);
    glGenVertexArrays(1, &painter->no_vertices);
    canvas_make_layer(GL_DEPTH_COMPONENT24, SHADOW_SIDE, SHADOW_SIDE, &painter->shadow_map, &painter->shadowing);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    programs_use(&painter->programs, SHADER_SKY, 0);
}

void painter_free(Painter *painter) {
    glUseProgram(0);
    programs_free(&painter->programs);
    surfaces_free(&painter->surfaces);
    strokes_free(&painter->strokes);
    sight_free(&painter->sight);
    glDeleteBuffers(1, &painter->uniforms);
    glDeleteVertexArrays(1, &painter->no_vertices);
    glDeleteFramebuffers(1, &painter->shadowing);
    glDeleteTextures(1, &painter->shadow_map);
    id_table_clear(&painter->selected);
    free(painter->selection.items);
    free(painter->lighting.lamps.items);
    free(painter->nodes.items);
    free(painter->marks.items);
}

static void take_selection(Painter *painter, const ViewFrame *frame) {
    size_t count = frame->selection_count;
    if (count == painter->selection.count &&
        (!count || memcmp(frame->selection, painter->selection.items, count * sizeof(uint64_t)) == 0))
        return;
    id_table_clear(&painter->selected);
    painter->selection.count = 0;
    for (size_t i = 0; i < count; i++) {
        LIST_PUSH(&painter->selection, frame->selection[i]);
        id_table_set(&painter->selected, frame->selection[i], painter);
    }
}

static bool is_selected(const Painter *painter, const Node *node) {
    while (node && !id_table_get(&painter->selected, node->id))
        node = node->parent;
    return node != NULL;
}

static void keep_selected(Painter *painter) {
    size_t kept = 0;
    for (size_t i = 0; i < painter->nodes.count; i++)
        if (is_selected(painter, painter->nodes.items[i]))
            painter->nodes.items[kept++] = painter->nodes.items[i];
    painter->nodes.count = kept;
}

static void set_uniforms(const Painting *painting) {
    const Eye *eye = &painting->eye;
    const Camera *camera = &painting->frame->camera;
    const Lighting *lighting = &painting->painter->lighting;
    float slope = tanf(camera->fov_y / 2), outline = OUTLINE_WIDTH * eye->pixel_scale;
    float decade = log10f(fmaxf(fabsf(eye->position.y), camera->distance) / 8);
    FrameUniforms uniforms = {
        eye->to_clip,
        lighting->to_shadow,
        eye->place.col[eye->is_orthographic ? 2 : 3],
        glms_vec4(lighting->to_sun, lighting->shadow_texel),
        glms_vec4(lighting->sun_color, 0),
        {glms_vec4_negate(eye->place.col[2]), glms_vec4_scale(eye->place.col[0], slope * eye->width / eye->height),
         glms_vec4_scale(eye->place.col[1], -slope)},
        {{camera->pivot[0], camera->pivot[2], powf(10, floorf(decade)), 1 - (decade - floorf(decade))}},
        {{outline / eye->width, outline / eye->height}}};
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, painting->painter->uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);
}

static bool has_same_shadows(const Painter *painter, const Stage *stage) {
    bool is_same = painter->shadowed == stage && painter->shadowed_version == stage->version;
    for (int i = 0; i < 4; i++)
        is_same &= glms_vec4_eqv(painter->shadowed_from.col[i], painter->lighting.to_shadow.col[i]);
    return is_same;
}

static void paint_shadows(const Painting *painting) {
    Painter *painter = painting->painter;
    Stage *stage = painting->stage;
    const mat4s *to_shadow = &painter->lighting.to_shadow;
    if (has_same_shadows(painter, stage))
        return;
    find_in_frustum(&stage->trees[TREE_MESHES], to_shadow, &painter->nodes);
    sight_gather(&painter->sight, stage, &painting->eye, &painter->nodes);
    glBindFramebuffer(GL_FRAMEBUFFER, painter->shadowing);
    glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    glClear(GL_DEPTH_BUFFER_BIT);
    surfaces_draw(&painter->surfaces, &(Pass){PASS_SHADOW, &stage->store, &painter->sight, .to_clip = to_shadow});
    painter->shadowed = painter->sight.has_levels ? NULL : stage;
    painter->shadowed_version = stage->version;
    painter->shadowed_from = *to_shadow;
}

static void paint_whole(Painter *painter, Shader shader, GLsizei vertex_count) {
    programs_use(&painter->programs, shader, 0);
    glBindVertexArray(painter->no_vertices);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, vertex_count);
}

// It leaves the nodes that it has drawn in the painter's list.
static void paint_scene(const Painting *painting, bool has_sky) {
    Painter *painter = painting->painter;
    Stage *stage = painting->stage;
    find_in_frustum(&stage->trees[TREE_MESHES], &painting->eye.to_clip, &painter->nodes);
    sight_gather(&painter->sight, stage, &painting->eye, &painter->nodes);
    painter->counts = (ViewCounts){(uint32_t)painter->nodes.count, .lights = (uint32_t)painter->lighting.lamps.count};
    Pass pass = {PASS_COLOR,     &stage->store,      &painter->sight, &painting->eye.to_clip,
                 &painting->eye, &painter->lighting, &painter->counts};
    glBindFramebuffer(GL_FRAMEBUFFER, painting->canvas->sampled);
    glViewport(0, 0, painting->canvas->width, painting->canvas->height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    glBindTexture(GL_TEXTURE_2D, painter->shadow_map);
    glActiveTexture(GL_TEXTURE0);
    surfaces_draw(&painter->surfaces, &pass);
    glDepthMask(GL_FALSE);
    if (has_sky)
        paint_whole(painter, SHADER_SKY, 3);
    glEnable(GL_BLEND);
    if (painting->frame->has_grid)
        paint_whole(painter, SHADER_GRID, 4);
    surfaces_draw_blended(&painter->surfaces, &pass);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
}

// Only the pixels about the selection are looked at.
static void cut_to_sight(const Painting *painting) {
    const Painter *painter = painting->painter;
    vec2s size = {{painting->eye.width, painting->eye.height}}, least = size, most = {0};
    for (size_t i = 0; i < painter->sight.batches.count * 8; i++) {
        vec2s pixel;
        bool is_ahead =
            strokes_project(&painter->strokes, bounds_corner(&painter->sight.batches.items[i / 8].box, i % 8), &pixel);
        least = is_ahead ? glms_vec2_minv(least, glms_vec2_maxv(pixel, (vec2s){0})) : (vec2s){0};
        most = is_ahead ? glms_vec2_maxv(most, glms_vec2_minv(pixel, size)) : size;
    }
    GLint margin = (GLint)(OUTLINE_WIDTH * painting->eye.pixel_scale) + 3;
    glScissor((GLint)least.x - margin, (GLint)least.y - margin, (GLint)fmaxf(most.x - least.x, 0) + 2 * margin,
              (GLint)fmaxf(most.y - least.y, 0) + 2 * margin);
}

static void paint_outline(const Painting *painting) {
    Painter *painter = painting->painter;
    keep_selected(painter);
    if (!painter->nodes.count)
        return;
    sight_gather(&painter->sight, painting->stage, &painting->eye, &painter->nodes);
    glBindFramebuffer(GL_FRAMEBUFFER, painting->canvas->masking);
    glClear(GL_COLOR_BUFFER_BIT);
    surfaces_draw(&painter->surfaces,
                  &(Pass){PASS_MASK, &painting->stage->store, &painter->sight, .to_clip = &painting->eye.to_clip});
    glBindFramebuffer(GL_FRAMEBUFFER, painting->canvas->sampled);
    glBindTexture(GL_TEXTURE_2D, painting->canvas->mask);
    cut_to_sight(painting);
    glEnable(GL_SCISSOR_TEST);
    paint_whole(painter, SHADER_OUTLINE, 3);
    glDisable(GL_SCISSOR_TEST);
}

static void paint_marks(const Painting *painting) {
    Painter *painter = painting->painter;
    const ViewFrame *frame = painting->frame;
    if (frame->colliders == VIEW_COLLIDERS_ALL || (frame->colliders && frame->selection_count)) {
        find_in_frustum(&painting->stage->trees[TREE_COLLIDERS], &painting->eye.to_clip, &painter->nodes);
        if (frame->colliders == VIEW_COLLIDERS_SELECTED)
            keep_selected(painter);
        for (size_t i = 0; i < painter->nodes.count; i++)
            mark_colliders(&painter->strokes, painting->stage, painter->nodes.items[i]);
    }
    for (size_t i = 0; i < painter->marks.count && frame->has_icons; i++) {
        const Node *node = painter->marks.items[i];
        mark_icon(&painter->strokes, painting->stage, node, id_table_get(&painter->selected, node->id));
    }
    for (uint32_t i = 0; i < frame->shapes.count; i++)
        strokes_shape(&painter->strokes, &frame->shapes.items[i]);
    strokes_flush(&painter->strokes, &painter->programs);
}

static void finish(Painter *painter, const Canvas *canvas) {
    if (canvas->is_rough) {
        glDisable(GL_BLEND);
        glBindFramebuffer(GL_FRAMEBUFFER, canvas->finished);
        glBindTexture(GL_TEXTURE_2D, canvas->rough);
        paint_whole(painter, SHADER_SMOOTH, 3);
    } else {
        canvas_resolve(canvas);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void reset_state(void) {
    glActiveTexture(GL_TEXTURE0);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthFunc(GL_LEQUAL);
    glClearColor(0, 0, 0, 0);
    glBindVertexArray(0);
}

void painter_paint(Painter *painter, Canvas *canvas, Stage *stage, const ViewFrame *frame, PictureKind kind) {
    Stage empty = {0};
    stage = stage ? stage : &empty;
    ViewBounds all = box_tree_bounds(&stage->trees[TREE_MESHES]);
    bounds_take_in(&all, box_tree_bounds(&stage->trees[TREE_MARKS]));
    Painting painting = {painter, canvas, stage, frame, eye_of(frame, &all)};
    painter->strokes.eye = &painting.eye;
    reset_state();
    canvas_resize(canvas, frame->width, frame->height, painter->is_software && kind == PICTURE_MOVING);
    find_in_frustum(&stage->trees[TREE_MARKS], &painting.eye.to_clip, &painter->marks);
    lighting_gather(&painter->lighting, stage, &frame->camera, &painter->marks);
    set_uniforms(&painting);
    glEnable(GL_DEPTH_TEST);
    paint_shadows(&painting);
    paint_scene(&painting, kind != PICTURE_THUMBNAIL);
    take_selection(painter, frame);
    if (frame->selection_count)
        paint_outline(&painting);
    paint_marks(&painting);
    finish(painter, canvas);
    reset_state();
    painter->strokes.eye = NULL;
    painter->shadowed = stage == &empty ? NULL : painter->shadowed;
}
