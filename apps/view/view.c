#include "view/view.h"

#include "view/bodies.h"
#include "view/painter.h"
#include "view/rigs.h"

#include <stdio.h>

// After a stall, the world slows down instead of catching up.
static const double LONGEST_ADVANCE = 0.25;

struct View {
    Painter painter;
    Spaces spaces;
    Canvas canvas;
    pc_context *context;
    Builtins *builtins;
    Stage *stage;
    Bodies *bodies; // While it plays.
    double play_time;
    GLint largest_side;
    bool is_broken;
    char error[1024];
};

static Spaces spaces_of(const ViewDesc *desc) {
    float units = desc->units_per_metre > 0 ? desc->units_per_metre : 1;
    mat4s axes = glms_mat4_identity();
    bool is_given = desc->axes[0] != 0 || desc->axes[1] != 0 || desc->axes[2] != 0;
    for (int i = 0; i < 9 && is_given; i++)
        axes.raw[i % 3][i / 3] = desc->axes[i];
    return (Spaces){glms_scale_uni(axes, units), glms_scale_uni(glms_mat4_transpose(axes), 1 / units), 1 / units};
}

static bool fail(View *view, const char *prefix, const char *why) {
    snprintf(view->error, sizeof view->error, "%s%s", prefix, why);
    return false;
}

static bool start(View *view, const ViewDesc *desc) {
    view->context = pc_context_create(&(pc_context_desc){desc->types, desc->type_count, .files = desc->files});
    if (!view->context)
        return fail(view, "", "out of memory");
    if (pc_mount(view->context, desc->folder) != PC_OK)
        return fail(view, "", pc_error_message(view->context));
    return !view->painter.programs.problem[0] ||
           fail(view, "OpenGL refuses a shader: ", view->painter.programs.problem);
}

View *view_create(const ViewDesc *desc) {
    View *view = NEW(View, 1);
    view->spaces = spaces_of(desc);
    view->builtins = builtins_bind(desc);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &view->largest_side);
    painter_create(&view->painter);
    view->is_broken = !start(view, desc);
    return view;
}

void view_destroy(View *view) {
    if (!view)
        return;
    bodies_destroy(view->bodies);
    stage_despawn(view->stage);
    pc_context_destroy(view->context);
    canvas_free(&view->canvas);
    painter_free(&view->painter);
    free(view->builtins);
    free(view);
}

const char *view_error(const View *view) {
    return view->error;
}

pc_context *view_context(View *view) {
    return view->context;
}

static Stage *open_stage(View *view, pc_asset asset) {
    const char *problem = NULL;
    if (view->is_broken)
        return NULL;
    Stage *stage = stage_spawn(view->context, view->builtins, &view->spaces, asset, &problem);
    if (!stage)
        fail(view, "", problem ? problem : pc_error_message(view->context));
    view->painter.shadowed = NULL;
    return stage;
}

bool view_open(View *view, pc_asset asset) {
    Stage *stage = open_stage(view, asset);
    if (!stage)
        return false;
    bodies_destroy(view->bodies);
    view->bodies = NULL;
    stage_despawn(view->stage);
    view->stage = stage;
    return true;
}

pc_events view_poll(View *view) {
    pc_events events = view->context ? pc_poll(view->context, 0) : (pc_events){0};
    if (view->stage && events.count)
        stage_follow(view->stage, events);
    return events;
}

bool view_bounds(View *view, const uint64_t *entities, uint32_t count, ViewBounds *bounds) {
    const Stage *stage = view->stage;
    ViewBounds all = stage && !count ? stage_bounds(stage) : NO_BOUNDS;
    for (uint32_t i = 0; stage && i < count; i++) {
        const Node *node = stage_node(stage, pc_instance_find_id(view->context, stage->instance, entities[i]));
        if (node)
            bounds_take_in(&all, stage_bounds_below(stage, node));
    }
    if (bounds_are_sound(&all))
        *bounds = all;
    return bounds_are_sound(&all);
}

void view_set_playing(View *view, bool is_playing) {
    if (!view->stage || view->stage->is_playing == is_playing)
        return;
    bodies_destroy(view->bodies);
    view->stage->is_playing = is_playing;
    view->bodies = is_playing ? bodies_create(view->stage) : NULL;
    view->play_time = 0;
    if (!is_playing)
        stage_reset(view->stage);
}

bool view_advance(View *view, double seconds) {
    if (!view->bodies)
        return false;
    seconds = fmin(fmax(seconds, 0), LONGEST_ADVANCE);
    view->play_time += seconds;
    bool is_moving = rigs_play(view->stage, view->play_time);
    stage_settle(view->stage);
    is_moving |= bodies_advance(view->bodies, seconds);
    stage_settle(view->stage);
    return is_moving;
}

// A texture is seen from the front, and so is a material's ball, whose box would look larger from a corner.
static Camera stage_camera(const Stage *stage, float aspect) {
    Camera camera = camera_default();
    LIST(ViewBounds) boxes = {0};
    if (!stage)
        return camera;
    ID_TABLE_EACH (const Node, node, &stage->nodes)
        if (node->leaves[TREE_MESHES])
            LIST_PUSH(&boxes, node->box);
    ViewBounds whole = stage_bounds(stage);
    if (stage->specimen && !pc_get_mesh(stage->context, stage->asset)) {
        camera.yaw = camera.pitch = 0;
        whole.min[2] /= 8;
        whole.max[2] /= 8;
    }
    camera_fit(&camera, boxes.count ? boxes.items : &whole, boxes.count ? boxes.count : bounds_are_sound(&whole),
               aspect);
    free(boxes.items);
    return camera;
}

static int fit_side(const View *view, int side) {
    return side < 1 ? 1 : side > view->largest_side ? view->largest_side : side;
}

static GLuint draw(View *view, const ViewFrame *frame, PictureKind kind) {
    ViewFrame fitted = *frame;
    fitted.width = fit_side(view, frame->width);
    fitted.height = fit_side(view, frame->height);
    painter_paint(&view->painter, &view->canvas, view->stage, &fitted, kind);
    return view->canvas.picture;
}

uint32_t view_draw(View *view, const ViewFrame *frame) {
    return draw(view, frame, PICTURE_MOVING);
}

uint32_t view_draw_still(View *view, const ViewFrame *frame) {
    return draw(view, frame, PICTURE_STILL);
}

Camera view_whole(View *view, float aspect) {
    return stage_camera(view->stage, aspect);
}

uint32_t view_thumbnail(View *view, pc_asset asset, int size) {
    Stage *stage = open_stage(view, asset);
    if (!stage)
        return 0;
    Canvas canvas = {0};
    ViewCounts counts = view->painter.counts;
    size = fit_side(view, size);
    painter_paint(&view->painter, &canvas, stage, &(ViewFrame){stage_camera(stage, 1), .width = size, .height = size},
                  PICTURE_THUMBNAIL);
    view->painter.counts = counts;
    view->painter.shadowed = NULL;
    stage_despawn(stage);
    GLuint picture = canvas.picture;
    canvas.picture = 0;
    canvas_free(&canvas);
    return picture;
}

ViewCounts view_counts(const View *view) {
    return view->painter.counts;
}
