// Pictures of assets. Only those in view are made, one in a frame, so that a large project opens as fast as a small
// one.
#include "editor/app.h"

#include "base/hash.h"
#include "base/path.h"

// A larger prefab is a level, whose picture would hold up the editor.
enum { MOST_THUMBNAILS = 1024, LARGEST_PREFAB = 1 << 20, THUMBNAIL_POINTS = 96 };

typedef struct Thumbnail {
    uint32_t texture;
    uint64_t edition;
    bool is_clear;  // The asset has nothing to draw.
    bool is_wanted; // The build has been asked to cook it.
} Thumbnail;

typedef struct Thumbnails {
    Arena arena;
    IdMap indices;
    VEC(Thumbnail) list;
    uint64_t edition;
    Str missed; // In this frame.
} Thumbnails;

void thumbnails_create(App *app) {
    app->thumbnails = ARENA_NEW(&app->arena, Thumbnails);
    app->thumbnails->edition = 1;
}

void thumbnails_destroy(App *app) {
    Thumbnails *thumbnails = app->thumbnails;
    for (size_t i = 0; i < thumbnails->list.count; i++)
        window_delete_texture(thumbnails->list.items[i].texture);
    arena_free(&thumbnails->arena);
    *thumbnails = (Thumbnails){.edition = 1};
}

static Thumbnail *thumbnail_of(Thumbnails *thumbnails, Str name) {
    uint32_t index =
        id_map_add(&thumbnails->arena, &thumbnails->indices, hash_fnv(name), (uint32_t)thumbnails->list.count);
    if (index == thumbnails->list.count)
        VEC_PUSH(&thumbnails->arena, &thumbnails->list, (Thumbnail){0});
    return &thumbnails->list.items[index];
}

void thumbnails_outdate(App *app, Str name) {
    if (name.size)
        thumbnail_of(app->thumbnails, name)->edition = 0;
    else
        app->thumbnails->edition++;
}

void thumbnail_draw(App *app, Rect rect, Str name, Icon icon) {
    static const Icon pictured[] = {ICON_PREFAB, ICON_SCENE, ICON_MESH, ICON_MATERIAL, ICON_DATA, ICON_IMAGE};
    Thumbnails *thumbnails = app->thumbnails;
    const Thumbnail *thumbnail = thumbnail_of(thumbnails, name);
    for (size_t i = 0; i < COUNT_OF(pictured); i++) {
        if (icon == pictured[i] && thumbnail->edition != thumbnails->edition && !thumbnails->missed.size)
            thumbnails->missed = str_copy(&app->frame, name);
    }
    if (!thumbnail->texture || thumbnail->is_clear) {
        ui_icon(rect, icon, FACE_LARGE_ICON, COLOUR_FAINT);
        return;
    }
    ui_image(inset(rect, 2, 2), thumbnail->texture);
    landmark("thumbnail", name, rect);
    draw_icon((Rect){rect.x + 1, rect.y + rect.height - 21, 20, 20}, icon,
              icon == ICON_SCENE ? COLOUR_GENERATED : COLOUR_FAINT);
}

static bool is_too_large(App *app, Str name) {
    const Project *project = &app->editor->workspace->project;
    const Asset *asset = assets_find(&project->assets, name);
    FileInfo info;
    return asset && asset->kind == ASSET_PREFAB &&
           project->fs->stat(project->fs, path_join(&app->frame, project->root, asset->file), &info) == 0 &&
           info.stamp.size > LARGEST_PREFAB;
}

void thumbnails_work(App *app) {
    Thumbnails *thumbnails = app->thumbnails;
    Str name = thumbnails->missed;
    View *view = picture_view(app);
    thumbnails->missed = (Str){0};
    if (thumbnails->list.count > MOST_THUMBNAILS)
        thumbnails_destroy(app);
    if (!name.size || !view || app->input.is_down[BUTTON_LEFT] || app->input.is_down[BUTTON_RIGHT])
        return;
    app_wake_in(app, 0);
    if (window_has_input())
        return;
    Thumbnail *thumbnail = thumbnail_of(thumbnails, name);
    thumbnail->edition = thumbnails->edition;
    if (is_too_large(app, name))
        return;
    window_delete_texture(thumbnail->texture);
    app->has_new_textures = true;
    thumbnail->texture = view_thumbnail(view, hash_fnv(name), (int)(THUMBNAIL_POINTS * app->input.scale));
    if (!thumbnail->texture && !thumbnail->is_wanted)
        editor_link_want(app->link, name);
    thumbnail->is_wanted |= !thumbnail->texture;
    thumbnail->is_clear = thumbnail->texture && window_is_texture_clear(&app->frame, thumbnail->texture);
}
