#include "editor/app.h"
#include "editor/view_types.h"

typedef struct Picture {
    Arena arena;
    View *view;
    Digest types;
    uint64_t stage_version;
    pc_asset shown;
    bool has_tried; // To open that.
    bool is_open;
    uint32_t texture;
    Digest drawn; // Of the frame that the texture shows.
    bool is_stale;
} Picture;

void picture_create(App *app) {
    app->picture = ARENA_NEW(&app->arena, Picture);
}

void picture_destroy(App *app) {
    view_destroy(app->picture->view);
    arena_free(&app->picture->arena);
    *app->picture = (Picture){0};
    app->is_playing = false;
}

View *picture_view(App *app) {
    Picture *picture = app->picture;
    const Workspace *workspace = app->editor->workspace;
    if (!workspace || (picture->view && picture->stage_version == app->editor->stage_version))
        return picture->view;
    Digest types = view_desc_digest(workspace);
    if (!digest_equal(types, picture->types)) {
        picture_destroy(app);
        ViewDesc desc = view_desc_of(&picture->arena, workspace);
        desc.files = editor_files(app->editor);
        picture->view = view_create(&desc);
        picture->types = types;
    }
    picture->stage_version = app->editor->stage_version;
    return picture->view;
}

void picture_reload_bytes(App *app, Str bytes) {
    if (app->picture->view && view_context(app->picture->view))
        pc_reload_bytes(view_context(app->picture->view), bytes.data, bytes.size);
    app->picture->has_tried &= app->picture->is_open;
}

void picture_reload(App *app, const LinkNews *news) {
    pc_context *context = picture_view(app) ? view_context(app->picture->view) : NULL;
    if (context && news->has_unknown_changes)
        pc_reload(context, 0);
    for (size_t i = 0; context && i < news->changed.count; i++)
        pc_reload(context, hash_fnv(news->changed.items[i]));
    app->picture->has_tried &= app->picture->is_open;
}

static void update(App *app) {
    Picture *picture = app->picture;
    View *view = picture_view(app);
    const Stage *stage = app->editor->stage;
    if (!view)
        return;
    picture->is_stale |= view_poll(view).count > 0;
    pc_asset asset = stage ? hash_fnv(stage->document.name) : 0;
    if (asset && (asset != picture->shown || !picture->has_tried)) {
        picture->shown = asset;
        picture->has_tried = picture->is_stale = true;
        picture->is_open = view_open(view, asset);
        app->is_playing = false;
    }
    if (app->is_playing && view_advance(view, MIN(app->input.seconds, 0.1F))) {
        picture->is_stale = true;
        app_wake_in(app, 1 / 120.0F);
    }
}

void picture_set_playing(App *app, bool is_playing) {
    update(app);
    app->is_playing = is_playing && app->picture->is_open;
    app->input.seconds = 0;
    if (app->picture->is_open)
        view_set_playing(app->picture->view, is_playing);
    app->picture->is_stale = true;
}

static Digest digest_of_frame(const App *app, const ViewFrame *frame) {
    const Camera *camera = &frame->camera;
    double numbers[] = {camera->pivot[0],
                        camera->pivot[1],
                        camera->pivot[2],
                        camera->distance,
                        camera->yaw,
                        camera->pitch,
                        camera->is_orthographic,
                        frame->width,
                        frame->height,
                        frame->has_grid,
                        frame->has_icons,
                        frame->colliders,
                        (double)app->editor->selection.version,
                        (double)app->editor->version};
    return digest_join(
        digest_of((Str){(const char *)numbers, sizeof numbers}),
        digest_of((Str){(const char *)frame->shapes.items, frame->shapes.count * sizeof(pc_edit_shape)}));
}

void picture_show(App *app, Rect rect, const ViewFrame *frame) {
    Picture *picture = app->picture;
    update(app);
    if (!picture->is_open) {
        Str why = str_format(&app->frame, "This cannot be drawn yet: %s", view_error(picture->view));
        draw_placeholder(rect, ICON_WARNING, why.data);
        return;
    }
    Digest digest = digest_of_frame(app, frame);

    if ((picture->is_stale || !digest_equal(digest, picture->drawn)) && app->is_shown) {
        double start = window_seconds();
        picture->texture = view_draw(picture->view, frame);
        picture->drawn = digest;
        app->has_new_textures = true;
        picture->is_stale = false;
        app->render_seconds += window_seconds() - start;
    }
    if (app->is_shown)
        ui_image(rect, picture->texture);
    landmark("picture", app->editor->stage->document.name, rect);
}
