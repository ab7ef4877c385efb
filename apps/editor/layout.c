// Where the panes are, and the gaps that resize them.
#include "editor/actions.h"
#include "editor/panes.h"

#include <math.h>

#define GAP 4.0F
#define LEAST_SIDE 150.0F

static float clamp(float value, float least, float most) {
    return floorf(MAX(MIN(value, most), least));
}

// The pane is shown at `factor` times its size. That is negative if it grows leftwards or upwards.
static void draw_gap(App *app, const char *name, Rect rect, float *size, float shown, float factor) {
    bool is_upright = rect.height > rect.width;
    ui_begin_pane(name, rect, COLOUR_GAP, false);
    Touch touch = ui_touch("gap", rect);
    landmark("gap", str_from(name), rect);
    if (touch.is_hovered || touch.is_held) {
        ui_set_cursor(is_upright ? CURSOR_ACROSS : CURSOR_UPRIGHT);
        ui_fill(inset(rect, is_upright, !is_upright), COLOUR_ACCENT, 0);
    }
    float way = is_upright ? app->input.pointer.x - rect.x : app->input.pointer.y - rect.y;
    if (touch.is_held && !touch.is_pressed)
        *size = MAX(floorf(shown / fabsf(factor) + (way - GAP / 2) / factor), 1);
    ui_end_pane();
}

static void draw_tab(App *app, Rect *bar, Tab tab, Icon icon, const char *title, size_t count, Colour colour) {
    Str badge = count ? str_format(&app->frame, "%zu", count) : (Str){0};
    float badge_width = count ? text_width(badge, FACE_SMALL) + 12 : 0;
    Rect rect = cut_left(bar, text_width(str_from(title), FACE_STRONG) + 44 + badge_width);
    Touch touch = ui_touch(title, rect);
    landmark("tab", str_from(title), rect);
    app->tab = touch.is_pressed ? tab : app->tab;
    if (app->tab == tab || touch.is_hovered)
        ui_fill(rect, app->tab == tab ? COLOUR_PANE : COLOUR_HOVER, 0);
    if (app->tab == tab)
        ui_fill((Rect){rect.x, rect.y, rect.width, 2}, COLOUR_ACCENT, 0);
    cut_left(&rect, 4);
    draw_icon(cut_left(&rect, 24), icon, COLOUR_FAINT);
    draw_word(&rect, str_from(title), FACE_STRONG, app->tab == tab ? COLOUR_TEXT : COLOUR_FAINT);
    Rect pill = inset(cut_left(&rect, badge_width), 0, 7);
    if (count)
        ui_fill(pill, colour, 8);
    draw_centred(pill, badge, FACE_SMALL, COLOUR_GAP);
}

static void drawer_draw(App *app, Rect rect) {
    ProblemCounts counts = problems_count(app);
    Rect bar = cut_top(&rect, BAR_HEIGHT);
    ui_fill(bar, COLOUR_BAR, 0);
    draw_tab(app, &bar, TAB_ASSETS, ICON_FOLDER, "Assets", 0, 0);
    draw_tab(app, &bar, TAB_PROBLEMS, ICON_WARNING, "Problems", counts.errors + counts.warnings,
             counts.errors ? COLOUR_ERROR : COLOUR_WARNING);
    if (app->tab == TAB_ASSETS)
        browser_draw(app, inset(bar, 4, 4), rect);
    else
        problems_draw(app, rect);
}

static void draw_pane(App *app, const char *name, Rect rect, Colour colour, void (*draw)(App *app, Rect rect)) {
    ui_begin_pane(name, rect, colour, false);
    landmark("pane", str_from(name), rect);
    draw(app, rect);
    ui_end_pane();
}

static void draw_cargo(App *app) {
    Cargo *cargo = &app->cargo;
    cargo->is_refused = app->input.is_down[BUTTON_LEFT] && (cargo->is_refused || app->input.key == KEY_ESCAPE);
    cargo->is_carried &= app->input.is_down[BUTTON_LEFT] && !cargo->is_refused;
    if (!cargo->is_carried)
        return;
    Str title = cargo->entity ? cargo->name.text : asset_title(cargo->name.text);
    Rect tag = {app->input.pointer.x + 14, app->input.pointer.y + 14, text_width(title, FACE_TEXT) + 36, 24};
    ui_draw_on_top(true);
    ui_fill(tag, COLOUR_SELECTED, ROUNDING);
    draw_icon(cut_left(&tag, 26), cargo->icon, COLOUR_BRIGHT);
    draw_text(tag, title, FACE_TEXT, COLOUR_BRIGHT);
    ui_draw_on_top(false);
}

void layout_draw(App *app) {
    PaneSizes *layout = &app->preferences.layout;
    Rect room = {0, 0, app->input.size.x, app->input.size.y};
    // In a small window the panes shrink, or they would leave no viewport.
    Point fit = {MIN(room.width / 1280, 1), MIN(room.height / 800, 1)};
    Rect menus = cut_top(&room, 26);
    Rect toolbar = cut_top(&room, 36);
    Rect status = cut_bottom(&room, 24);
    cut_top(&room, GAP / 2);
    cut_bottom(&room, GAP / 2);
    Rect inspector = cut_right(&room, clamp(layout->inspector * fit.x, 260, room.width - 2 * LEAST_SIDE));
    Rect inspector_gap = cut_right(&room, GAP);
    Rect drawer = cut_bottom(&room, clamp(layout->drawer * fit.y, BAR_HEIGHT, room.height - LEAST_SIDE));
    Rect drawer_gap = cut_bottom(&room, GAP);
    Rect outliner = cut_left(&room, clamp(layout->outliner * fit.x, LEAST_SIDE, room.width - LEAST_SIDE));
    Rect outliner_gap = cut_left(&room, GAP);

    draw_pane(app, "inspector", inspector, COLOUR_PANE, inspector_draw);
    draw_pane(app, "outliner", outliner, COLOUR_PANE, outliner_draw);
    draw_pane(app, "drawer", drawer, COLOUR_PANE, drawer_draw);
    draw_pane(app, "toolbar", toolbar, COLOUR_BAR, toolbar_draw);
    draw_pane(app, "trail", cut_top(&room, BAR_HEIGHT), COLOUR_BAR, trail_draw);
    draw_pane(app, "status", status, COLOUR_BAR, status_bar_draw);
    ui_begin_pane("menus", menus, COLOUR_BAR, true);
    menu_bar_draw(app);
    actions_take_key(app);
    dialog_draw(app);
    ui_end_pane();
    draw_gap(app, "of inspector", inspector_gap, &layout->inspector, inspector.width, -fit.x);
    draw_gap(app, "of drawer", drawer_gap, &layout->drawer, drawer.height, -fit.y);
    draw_gap(app, "of outliner", outliner_gap, &layout->outliner, outliner.width, fit.x);
    app_run_chores(app);
    draw_pane(app, "viewport", room, COLOUR_GAP, viewport_draw);
    app_run_chores(app);
    draw_cargo(app);
}
