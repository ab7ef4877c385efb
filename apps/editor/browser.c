// The assets, as tiles beside a list of folders. The tiles are listed when something changes, and clipped in a frame.
#include "editor/actions.h"
#include "editor/panes.h"
#include "editor/picker.h"

#include "base/hash.h"
#include "base/path.h"
#include "scene/part_kinds.h"

#define TILE_WIDTH 104.0F
#define TILE_HEIGHT 112.0F

typedef struct Browser {
    Arena arena;
    Listing tiles;
    bool is_listed;
    uint64_t catalog_version;
    Search search;
    Kept folder;
    Toggles unfolded; // Scenes, by the hash of their names.
    Kept menu_asset;
} Browser;

void browser_create(App *app) {
    app->browser = ARENA_NEW(&app->arena, Browser);
}

void browser_destroy(App *app) {
    arena_free(&app->browser->arena);
    arena_free(&app->browser->folder.arena);
    arena_free(&app->browser->unfolded.arena);
    arena_free(&app->browser->menu_asset.arena);
}

static void list_parts(App *app, Str owner) {
    Browser *browser = app->browser;
    Listing parts = catalog_parts(&browser->arena, app->editor->workspace, owner);
    for (size_t i = 0; i < parts.count; i++) {
        if (!str_is(parts.items[i].kind, "shape"))
            VEC_PUSH(&browser->arena, &browser->tiles, parts.items[i]);
    }
}

// Those whose owner is found too are behind its arrow.
static void list_found_parts(App *app) {
    Browser *browser = app->browser;
    Listing parts = catalog_searched_parts(&browser->arena, &app->catalog, app->editor->workspace, &browser->search);
    for (size_t i = 0; i < parts.count; i++) {
        if (!str_is(parts.items[i].kind, "shape") && !search_matches(&browser->search, part_owner(parts.items[i].name)))
            VEC_PUSH(&browser->arena, &browser->tiles, parts.items[i]);
    }
}

// A search looks in every folder.
static void list_tiles(App *app) {
    Browser *browser = app->browser;
    if (browser->is_listed && browser->catalog_version == app->catalog.version)
        return;
    browser->is_listed = true;
    browser->catalog_version = app->catalog.version;
    arena_free(&browser->arena);
    browser->tiles = (Listing){0};
    for (size_t i = 0; i < app->catalog.entries.count; i++) {
        const Listed *entry = &app->catalog.entries.items[i];
        Str rest;
        if (browser->search.text[0]
                ? !search_matches(&browser->search, entry->name)
                : browser->folder.text.size && !path_is_below(entry->name, browser->folder.text, &rest))
            continue;
        VEC_PUSH(&browser->arena, &browser->tiles, *entry);
        if (entry->has_parts && toggles_has(&browser->unfolded, hash_fnv(entry->name)))
            list_parts(app, entry->name);
    }
    if (browser->search.text[0])
        list_found_parts(app);
}

static void draw_folders(App *app, Rect rect) {
    Browser *browser = app->browser;
    ui_begin_scroll("folders", rect, 4);
    UiRows rows = ui_rows(app->catalog.folders.count + 1, ROW_HEIGHT);
    for (size_t i = rows.start; i < rows.end; i++) {
        Str folder = i ? app->catalog.folders.items[i - 1] : (Str){0};
        Rect row = row_at(rows, i);
        ui_push_number(i);
        Touch touch = ui_touch("folder", row);
        ui_pop_id();
        landmark("folder", folder, row);
        bool is_chosen = str_equal(folder, browser->folder.text) && !browser->search.text[0];
        if (is_chosen || touch.is_hovered)
            ui_fill(row, is_chosen ? COLOUR_BUTTON : COLOUR_HOVER, ROUNDING);
        for (Str above = folder; above.size; above = path_folder(above))
            cut_left(&row, 12);
        draw_icon(cut_left(&row, 24), ICON_FOLDER, COLOUR_FAINT);
        draw_text(row, i ? path_file_name(folder) : STR("All assets"), FACE_TEXT,
                  is_chosen ? COLOUR_BRIGHT : COLOUR_LABEL);
        if (touch.is_clicked) {
            keep(&browser->folder, folder);
            browser->search = (Search){0};
            browser->is_listed = false;
        }
    }
    ui_end_scroll();
}

static void choose(App *app, const Chore *chore) {
    session_choose_asset(app, chore->text);
}

static void place(App *app, const Chore *chore) {
    Vec3 pivot = vec3_from_floats(app->camera.pivot);
    place_asset(app, chore->text, 0, &pivot);
}

static void draw_parts_button(App *app, Rect picture, const Listed *entry) {
    Browser *browser = app->browser;
    Rect rect = {picture.x + picture.width - 12, picture.y + picture.height / 2 - 10, 20, 20};
    bool is_open = toggles_has(&browser->unfolded, hash_fnv(entry->name));
    landmark("parts", entry->name, rect);
    if (button(rect, (Button){"Parts", is_open ? ICON_BACK : ICON_ONWARD,
                              .tip = "Its prefabs, meshes, materials and rows", .is_on = is_open})) {
        toggles_set(&browser->unfolded, hash_fnv(entry->name), !is_open);
        browser->is_listed = false;
    }
}

// Returns whether it wants its menu.
static bool draw_tile(App *app, Rect rect, const Listed *entry) {
    bool is_chosen = str_equal(entry->name, app->chosen_asset.text);
    if (entry->is_part)
        ui_fill(inset(rect, 0, 2), COLOUR_RAISED, 0);
    Rect tile = inset(rect, 3, 3);
    if (is_chosen || ui_is_over(tile))
        ui_fill(tile, is_chosen ? COLOUR_SELECTED : COLOUR_HOVER, 6);
    Rect picture = {rect.x + 12, rect.y + 8, 80, 80};
    ui_fill(picture, COLOUR_FIELD, 6);
    thumbnail_draw(app, picture, entry->name, entry->icon);
    draw_centred((Rect){tile.x + 2, picture.y + 81, tile.width - 4, 19}, asset_title(entry->name), FACE_SMALL,
                 is_chosen ? COLOUR_BRIGHT : COLOUR_LABEL);
    ui_push_id(ui_str(entry->name));
    if (entry->has_parts)
        draw_parts_button(app, picture, entry);
    Touch touch = ui_touch("tile", tile);
    ui_pop_id();
    landmark("asset", entry->name, picture);
    if (touch.wants_tip)
        ui_tip(ui_str(entry->name));
    if (touch.is_dragged)
        app_carry(app, 0, entry->name, entry->icon);
    if (touch.is_double && str_is(entry->kind, "prefab"))
        app_later(app, (Chore){open_prefab, .text = entry->name});
    else if (touch.is_clicked && !app->cargo.is_carried && !app->input.is_double)
        app_later(app, (Chore){choose, .text = entry->name});
    if (touch.wants_menu)
        keep(&app->browser->menu_asset, entry->name);
    return touch.wants_menu;
}

static void draw_tile_menu(App *app) {
    if (!ui_begin_popup("menu", NULL, 0))
        return;
    Str name = app->browser->menu_asset.text;
    Str kind = catalog_describe(app->editor->workspace, name).kind;
    bool is_prefab = str_is(kind, "prefab");
    if (ui_menu_item("Open", NULL, false, true))
        app_later(app, (Chore){is_prefab ? open_prefab : choose, .text = name});
    if (ui_menu_item("Place in the Level", NULL, false, can_place(app, name)))
        app_later(app, (Chore){place, .text = name});
    if (ui_menu_item("Make Variant...", NULL, false, is_prefab || is_data_kind(kind)))
        ask_for_variant(app, name);
    if (ui_menu_item("Copy Name", NULL, false, true))
        window_set_clipboard(name.data);
    ui_end_popup();
}

static void make_prefab_of_cargo(App *app, const Chore *chore) {
    if (!editor_is_selected(app->editor, chore->id))
        editor_select(app->editor, &chore->id, 1, SELECT_ONLY);
    Str folder = app->browser->folder.text.size ? app->browser->folder.text : STR("prefabs");
    dialog_ask_name(app, DIALOG_MAKE_PREFAB, (Str){0}, path_join(&app->frame, folder, chore->text));
}

static void draw_tiles(App *app, Rect rect) {
    const Listing *tiles = &app->browser->tiles;
    ui_begin_scroll("tiles", rect, 4);
    size_t columns = (size_t)MAX(ui_row(0).width / TILE_WIDTH, 1);
    UiRows rows = ui_rows((tiles->count + columns - 1) / columns, TILE_HEIGHT);
    for (size_t i = rows.start * columns; i < MIN(rows.end * columns, tiles->count); i++) {
        Rect row = row_at(rows, i / columns);
        if (draw_tile(app, (Rect){row.x + (float)(i % columns) * TILE_WIDTH, row.y, TILE_WIDTH, TILE_HEIGHT},
                      &tiles->items[i]))
            ui_open_popup("menu");
    }
    if (!tiles->count)
        draw_placeholder(rect, ICON_SEARCH,
                         app->browser->search.text[0] ? "No asset matches" : "There are no assets here yet");
    if (app->cargo.is_carried && app->cargo.entity && ui_is_over(rect)) {
        ui_outline(inset(rect, 2, 2), COLOUR_OVERRIDE, ROUNDING, 1);
        if (app_drops(app))
            app_later(app, (Chore){make_prefab_of_cargo, app->cargo.name.text, .id = app->cargo.entity});
    }
    draw_tile_menu(app);
    ui_end_scroll();
}

static void offer_new_kinds(App *app, const void *unused) {
    (void)unused;
    const TypeSet *types = app->editor->workspace->types;
    picker_offer(app, (Choice){STR("Level or Prefab"), .icon = ICON_PREFAB});
    for (size_t i = 0; i < types->table.count; i++) {
        const Type *type = types->table.items[i];
        if (type->role == ROLE_ASSET)
            picker_offer(app, (Choice){type->name, type->doc, ICON_DATA, .value = type->name});
    }
}

void browser_draw(App *app, Rect bar, Rect rect) {
    Browser *browser = app->browser;
    if (!app->editor->workspace)
        return;
    Rect anchor = cut_right(&bar, 68);
    bool opens = button(anchor, (Button){"New", ICON_PLUS, .text = STR("New")});
    const Choice *kind = picker(app, opens, anchor, (PickerDesc){offer_new_kinds, .is_short = true});
    if (kind)
        dialog_ask_name(app, DIALOG_NEW_FILE, kind->value,
                        path_join(&app->frame, browser->folder.text, STR("untitled")));
    cut_right(&bar, 6);
    browser->is_listed &= !search_box("assets", cut_right(&bar, 240), &browser->search, false).has_changed;
    draw_folders(app, cut_left(&rect, MIN(180, rect.width / 3)));
    ui_fill(cut_left(&rect, 1), COLOUR_BAR, 0);
    list_tiles(app);
    draw_tiles(app, rect);
}
