// The menus, the toolbar and the status line.
#include "editor/actions.h"
#include "editor/panes.h"

#include "base/number.h"
#include "base/path.h"

static void action_items(App *app, ActionId first, ActionId last) {
    for (ActionId id = first; id <= last; id++)
        action_item(app, id);
}

static void toggle_item(const char *label, bool *state) {
    *state ^= ui_menu_item(label, NULL, *state, true);
}

static void view_items(App *app) {
    static const struct {
        const char *label;
        double yaw, pitch;
    } sides[] = {{"Top", 0, -90}, {"Front", 0, 0}, {"Right", 90, 0}};
    toggle_item("Grid", &app->preferences.has_grid);
    toggle_item("Light and Camera Icons", &app->preferences.has_icons);
    toggle_item("All Colliders", &app->preferences.shows_colliders);
    ui_separator();
    toggle_item("Orthographic", &app->camera.is_orthographic);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (ui_menu_item(sides[i].label, NULL, false, true)) {
            app->camera.yaw = (float)(sides[i].yaw * RADIANS_PER_DEGREE);
            app->camera.pitch = (float)(sides[i].pitch * RADIANS_PER_DEGREE);
        }
    }
    ui_separator();
    if (ui_menu_item("Reset Layout", NULL, false, true))
        app->preferences.layout = DEFAULT_LAYOUT;
}

void menu_bar_draw(App *app) {
    if (!ui_begin_menu_bar())
        return;
    if (ui_begin_menu("File")) {
        action_items(app, ACTION_NEW, ACTION_SAVE);
        ui_separator();
        action_item(app, ACTION_QUIT);
        ui_end_menu();
    }
    if (ui_begin_menu("Edit")) {
        action_items(app, ACTION_UNDO, ACTION_REDO);
        ui_separator();
        action_items(app, ACTION_CUT, ACTION_DELETE);
        ui_separator();
        action_items(app, ACTION_SELECT_ALL, ACTION_PLAY);
        ui_end_menu();
    }
    if (ui_begin_menu("Entity")) {
        action_items(app, ACTION_CREATE, ACTION_CREATE_CHILD);
        if (ui_begin_menu("Create")) {
            creation_items(app, 0);
            ui_end_menu();
        }
        ui_separator();
        action_items(app, ACTION_MAKE_PREFAB, ACTION_UNPACK);
        ui_end_menu();
    }
    if (ui_begin_menu("View")) {
        view_items(app);
        ui_end_menu();
    }
    if (ui_begin_menu("Help")) {
        action_item(app, ACTION_HELP);
        ui_end_menu();
    }
    ui_end_menu_bar();
}

static Rect next_slot(Rect *bar, float width) {
    Rect slot = cut_left(bar, width);
    cut_left(bar, 3);
    return slot;
}

static void toggle_button(Rect *bar, Button look, bool *state) {
    look.is_flat = !*state;
    *state ^= button(next_slot(bar, 30), look);
}

static void draw_snapping(App *app, Rect *bar) {
    static const char *const units[] = {"m", "\u00b0", "\u00d7"};
    Preferences *preferences = &app->preferences;
    preferences->snaps ^= button(next_slot(bar, 30), (Button){"Snap", ICON_MAGNET, .tip = "Snap (or hold Ctrl)",
                                                              .is_on = preferences->snaps, .is_flat = true});
    size_t tool = app->tool == PC_GIZMO_NONE ? PC_GIZMO_MOVE : app->tool;
    Str step = str_format(&app->frame, "%g", (double)preferences->snap_steps[tool]);
    Rect field = next_slot(bar, 56);
    ui_outline(field, COLOUR_BUTTON, ROUNDING, 1);
    Typing typing = ui_text_field("step", inset(field, 1, 1), ui_str(step), "", false);
    draw_centred(cut_right(&field, 20), str_from(units[tool]), FACE_TEXT, COLOUR_FAINT);
    Number number;
    if (typing.is_done && number_parse(str_trim(str_of_ui(typing.text)), &number) && number.real >= 1e-6 &&
        number.real <= 1e6)
        preferences->snap_steps[tool] = (float)number.real;
}

void toolbar_draw(App *app, Rect rect) {
    static const struct {
        ActionId action;
        pc_gizmo_kind tool;
        Icon icon;
    } tools[] = {{ACTION_SELECT_TOOL, PC_GIZMO_NONE, ICON_POINTER},
                 {ACTION_MOVE_TOOL, PC_GIZMO_MOVE, ICON_MOVE},
                 {ACTION_ROTATE_TOOL, PC_GIZMO_ROTATE, ICON_ROTATE},
                 {ACTION_SCALE_TOOL, PC_GIZMO_SCALE, ICON_SCALE}};
    Preferences *preferences = &app->preferences;
    Rect bar = inset(rect, MARGIN, 5);
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        action_button(app, next_slot(&bar, 32), tools[i].action,
                      (Button){.icon = tools[i].icon, .is_on = app->tool == tools[i].tool});
    cut_left(&bar, 12);
    action_button(app, next_slot(&bar, 80), ACTION_LOCAL,
                  (Button){.icon = preferences->is_local ? ICON_PREFAB : ICON_GLOBE,
                           .text = preferences->is_local ? STR("Local") : STR("World")});
    cut_left(&bar, 12);
    draw_snapping(app, &bar);
    cut_left(&bar, 12);
    toggle_button(&bar, (Button){"Grid", ICON_GRID, .tip = "Grid"}, &preferences->has_grid);
    toggle_button(&bar, (Button){"Icons", ICON_LIGHT, .tip = "Icons of lights and cameras"}, &preferences->has_icons);
    toggle_button(&bar, (Button){"Colliders", ICON_COLLIDER, .tip = "All colliders, and not just the selection's"},
                  &preferences->shows_colliders);
    cut_left(&bar, MAX(rect.width / 2 - 40 - bar.x, 12));
    action_button(app, next_slot(&bar, 80), ACTION_PLAY,
                  (Button){.icon = app->is_playing ? ICON_STOP : ICON_PLAY,
                           .text = app->is_playing ? STR("Stop") : STR("Play"),
                           .is_on = app->is_playing});
    action_button(app, cut_right(&bar, 76), ACTION_SAVE,
                  (Button){.icon = ICON_SAVE, .text = STR("Save"), .is_on = app->has_unsaved});
    cut_right(&bar, 12);
    action_button(app, cut_right(&bar, 30), ACTION_REDO, (Button){.icon = ICON_REDO, .is_flat = true});
    action_button(app, cut_right(&bar, 30), ACTION_UNDO, (Button){.icon = ICON_UNDO, .is_flat = true});
}

static void draw_state(Rect *bar, Icon icon, Colour colour, Str text) {
    Rect room = cut_right(bar, text_width(text, FACE_SMALL) + 36);
    landmark("status", text, room);
    draw_icon(cut_left(&room, 22), icon, colour);
    draw_text(room, text, FACE_SMALL, COLOUR_LABEL);
}

void status_bar_draw(App *app, Rect rect) {
    Rect bar = inset(rect, MARGIN, 0);
    const Prefab *prefab = app_prefab(app);
    size_t selected = app->editor->selection.ids.count;
    ProblemCounts counts = problems_count(app);
    Rect before = bar;
    if (!app->news.is_connected)
        draw_state(&bar, ICON_LINK, COLOUR_WARNING,
                   app->news.trouble.size ? STR("Not building") : STR("Starting the build"));
    else if (app->news.is_building)
        draw_state(&bar, ICON_ROTATE, COLOUR_PREFAB, STR("Building"));
    else if (counts.errors)
        draw_state(&bar, ICON_ERROR, COLOUR_ERROR,
                   str_format(&app->frame, "%zu error%s", counts.errors, counts.errors == 1 ? "" : "s"));
    else
        draw_state(&bar, ICON_GOOD, COLOUR_GOOD, STR("Up to date"));
    Touch touch = ui_touch("build", cut_right(&before, before.width - bar.width));
    if (touch.wants_tip)
        ui_tip(ui_str(app->news.trouble));
    if (touch.is_clicked)
        app->tab = TAB_PROBLEMS;
    if (prefab)
        draw_state(&bar, ICON_NONE, 0,
                   str_format(&app->frame, "%zu entit%s", prefab->rows.count, prefab->rows.count == 1 ? "y" : "ies"));
    if (prefab && selected)
        draw_state(&bar, ICON_NONE, 0, str_format(&app->frame, "%zu selected", selected));
    draw_word(&bar, path_file_name(app->options.root), FACE_SMALL, COLOUR_LABEL);
    draw_text(bar,
              app->chosen_asset.text.size ? app->chosen_asset.text
              : prefab                    ? prefab->document->name
                                          : (Str){0},
              FACE_SMALL, COLOUR_FAINT);
}
