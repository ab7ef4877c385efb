// The pointer and the keys in the viewport: they steer the camera, or go to the session's tool.
#include "editor/actions.h"
#include "editor/panes.h"

#include "prefab/components.h"

#include <math.h>

typedef enum Grip { GRIP_NONE, GRIP_TOOL, GRIP_ORBIT, GRIP_PAN, GRIP_FLY, GRIP_ZOOM } Grip;

typedef struct Viewport {
    Grip grip;
    int button;
    float way; // That the pointer has gone in this grip.
    Rect rect;
    bool was_flying;
} Viewport;

void viewport_create(App *app) {
    app->viewport = ARENA_NEW(&app->arena, Viewport);
}

bool viewport_is_held(const App *app) {
    return app->viewport->grip != GRIP_NONE;
}

bool viewport_is_flying(const App *app) {
    return app->viewport->grip == GRIP_FLY && app->viewport->was_flying;
}

void viewport_frame_selection(App *app) {
    Box box = editor_bounds(app->editor, &app->editor->selection.ids);
    Rect rect = app->viewport->rect;
    ViewBounds bounds;
    for (size_t axis = 0; axis < 3; axis++) {
        // A light or an empty has no size, and should be seen with what is around it.
        double margin = vec3_length(vec3_subtract(box.max, box.min)) < 1e-6 ? 2 : 0;
        bounds.min[axis] = (float)(box.min.v[axis] - margin);
        bounds.max[axis] = (float)(box.max.v[axis] + margin);
    }
    camera_frame(&app->camera, &bounds, rect.height > 0 ? rect.width / rect.height : 1.5F);
}

static void take_grip(App *app) {
    static const Grip plain[BUTTON_COUNT] = {GRIP_TOOL, GRIP_FLY, GRIP_PAN};
    static const Grip with_alt[BUTTON_COUNT] = {GRIP_ORBIT, GRIP_ZOOM, GRIP_PAN};
    Viewport *viewport = app->viewport;
    unsigned modifiers = app->input.modifiers;
    for (int button = 0; button < BUTTON_COUNT && viewport->grip == GRIP_NONE; button++) {
        if (!app->input.is_pressed[button])
            continue;
        viewport->grip =
            modifiers == (WITH_ALT | WITH_CTRL) ? GRIP_PAN : (modifiers & WITH_ALT ? with_alt : plain)[button];
        viewport->button = button;
        viewport->way = 0;
    }
}

static float axis_of_keys(const App *app, char forwards, char backwards) {
    return (float)(window_is_key_held(app->window, forwards) - window_is_key_held(app->window, backwards));
}

static void fly(App *app) {
    Viewport *viewport = app->viewport;
    float right = axis_of_keys(app, 'd', 'a');
    float up = axis_of_keys(app, 'e', 'q');
    float forward = axis_of_keys(app, 'w', 's');
    // The first frame's time is that of the wait before it.
    float seconds = viewport->was_flying ? MIN(app->input.seconds, 0.1F) : 1 / 60.0F;
    viewport->was_flying = right != 0 || up != 0 || forward != 0;
    if (!viewport->was_flying)
        return;
    camera_fly(&app->camera, right, up, forward, seconds * (app->input.modifiers & WITH_SHIFT ? 3.0F : 1.0F));
    viewport->way = INFINITY;
    app_wake_in(app, 0);
}

static void steer(App *app) {
    Viewport *viewport = app->viewport;
    float right = app->input.motion.x / MAX(viewport->rect.height, 1);
    float down = app->input.motion.y / MAX(viewport->rect.height, 1);
    viewport->way += fabsf(app->input.motion.x) + fabsf(app->input.motion.y);
    if (viewport->grip == GRIP_FLY)
        fly(app);
    if (right == 0 && down == 0)
        return;
    switch (viewport->grip) {
    case GRIP_ORBIT: camera_orbit(&app->camera, right, down); break;
    case GRIP_PAN: camera_pan(&app->camera, right, down); break;
    case GRIP_ZOOM: camera_zoom(&app->camera, (right + down) * 20); break;
    case GRIP_FLY: camera_look(&app->camera, right, down); break;
    default: break;
    }
}

// Into every slot of the mesh that the ray meets.
static void paint(App *app, Str material, const pc_ray *ray) {
    Editor *editor = app->editor;
    Reader *reader = editor->workspace->reader;
    uint64_t id = pc_editor_pick(editor, ray).entity;
    const Type *type = app_prefab(app)->mesh_type;
    Components components = id ? editor_components(editor, editor_number(editor, id), &app->frame) : (Components){0};
    const Component *mesh = components_find(&components, type);
    const Value *asset = mesh ? value_part(&app->frame, &type, &mesh->value, STR("asset")) : NULL;
    StrVec slots = asset ? reader->find_asset(reader, asset->text).slots : (StrVec){0};
    Assignments assignments = {0};
    for (size_t i = 0; i < slots.count; i++) {
        Str path = str_format(&app->frame, "Mesh.materials.%.*s", STR_ARG(slots.items[i]));
        VEC_PUSH(&app->frame, &assignments, (Assignment){id, path, json_quoted(&app->frame, material)});
    }
    if (assignments.count && editor_assign(editor, "Material", &assignments, false))
        editor_select(editor, &id, 1, SELECT_ONLY);
}

static void draw_landing(App *app, Vec3 point) {
    double size = camera_half_height(&app->camera) * 0.06;
    enum { SIDES = 24 };
    for (int side = 0; side < SIDES; side++) {
        pc_edit_shape line = {.point_count = 2, .color = {0.35F, 0.65F, 1, 1}, .width = 2.5F};
        for (int end = 0; end < 2; end++) {
            double angle = 2 * PI * (side + end) / SIDES;
            Vec3 corner = vec3_add(point, VEC3(cos(angle) * size, 0, sin(angle) * size));
            for (size_t axis = 0; axis < 3; axis++)
                line.points[end][axis] = (float)corner.v[axis];
        }
        pc_editor_draw(app->editor, &line);
    }
}

static void receive_cargo(App *app, const pc_ray *ray, bool snaps) {
    Str name = app->cargo.name.text;
    Str kind = catalog_describe(app->editor->workspace, name).kind;
    Vec3 point = editor_drop_point(app->editor, ray);
    double step = snaps ? app->preferences.snap_steps[PC_GIZMO_MOVE] : 0.001;
    for (size_t axis = 0; axis < 3; axis++)
        point.v[axis] = axis == 1 ? round(point.v[axis] * 1000) / 1000 : round(point.v[axis] / step) * step;
    if (can_place(app, name))
        draw_landing(app, point);
    if (app_drops(app) && can_place(app, name))
        place_asset(app, name, 0, &point);
    else if (app_drops(app) && is_data_kind(kind))
        paint(app, name, ray);
}

static pc_edit_shapes run_tool(App *app, bool is_over) {
    const Viewport *viewport = app->viewport;
    const UiInput *input = &app->input;
    bool has_pointer = viewport->grip == GRIP_TOOL || (is_over && viewport->grip == GRIP_NONE);
    pc_edit_input edit = {
        .fov_y = app->camera.is_orthographic ? 0 : app->camera.fov_y,
        .half_height = camera_half_height(&app->camera),
        .size = {viewport->rect.width, viewport->rect.height},
        .pointer = {has_pointer ? input->pointer.x - viewport->rect.x : -1000, input->pointer.y - viewport->rect.y},
        .is_down = viewport->grip == GRIP_TOOL && input->is_down[BUTTON_LEFT],
        .adds = (input->modifiers & (WITH_CTRL | WITH_SHIFT)) != 0,
        .cancels = input->key == KEY_ESCAPE && viewport->grip == GRIP_TOOL};
    camera_matrix(&app->camera, edit.camera);
    bool snaps = app->preferences.snaps != ((input->modifiers & WITH_CTRL) != 0);
    // While it plays, things are not where the tools would take them to be.
    bool has_handles = !app->is_playing && !app_prefab(app)->document->generated;
    pc_gizmo gizmo = {has_handles ? app->tool : PC_GIZMO_NONE, .is_local = app->preferences.is_local};
    gizmo.snap = snaps && gizmo.kind != PC_GIZMO_NONE ? app->preferences.snap_steps[gizmo.kind] : 0;
    app->editor->holds_step = ui_is_busy() && viewport->grip == GRIP_NONE;
    pc_pointer pointer = pc_editor_begin(app->editor, &edit);
    if (app->cargo.is_carried && !app->cargo.entity && is_over)
        receive_cargo(app, &pointer.ray, snaps);
    else
        pc_editor_gizmo(app->editor, &gizmo);
    return pc_editor_end(app->editor);
}

static void show(App *app, pc_edit_shapes shapes) {
    const Preferences *preferences = &app->preferences;
    const Ids *selection = &app->editor->selection.ids;
    Rect rect = app->viewport->rect;
    picture_show(app, rect,
                 &(ViewFrame){app->camera, (int)lroundf(rect.width * app->input.scale),
                              (int)lroundf(rect.height * app->input.scale), app->input.scale,
                              preferences->has_grid && !app->is_playing, preferences->has_icons && !app->is_playing,
                              preferences->shows_colliders ? VIEW_COLLIDERS_ALL : VIEW_COLLIDERS_SELECTED,
                              selection->items, (uint32_t)selection->count, shapes});
}

void viewport_draw(App *app, Rect rect) {
    Viewport *viewport = app->viewport;
    viewport->rect = rect;
    session_follow_stage(app);
    if (!app_prefab(app)) {
        viewport->grip = GRIP_NONE;
        if (!ui_is_busy())
            editor_end_step(app->editor);
        overlays_draw(app, rect);
        return;
    }
    bool is_over = ui_is_over(rect) && !ui_was_over_item();
    if (is_over)
        take_grip(app);
    if (viewport->grip == GRIP_TOOL)
        session_choose_asset(app, (Str){0});
    if (is_over && app->input.wheel != 0)
        camera_zoom(&app->camera, app->input.wheel);
    steer(app);
    pc_edit_shapes shapes = run_tool(app, is_over);
    if (viewport->grip != GRIP_NONE && !app->input.is_down[viewport->button]) {
        if (viewport->grip == GRIP_FLY && viewport->way < 3)
            ui_open_popup("menu");
        viewport->grip = GRIP_NONE;
    }
    show(app, shapes);
    overlays_draw(app, rect);
    if (ui_begin_popup("menu", NULL, 0)) {
        entity_items(app);
        ui_end_popup();
    }
}
