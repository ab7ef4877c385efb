#include "editor/actions.h"
#include "editor/panes.h"
#include "editor/picker.h"

static void draw_crumb(App *app, Rect *bar, size_t index) {
    Str name = app->trail.items[index];
    bool is_last = index + 1 == app->trail.count;
    Str title = str_format(&app->frame, "%.*s%s", STR_ARG(asset_title(name)), is_last && app->has_unsaved ? " *" : "");
    Face face = is_last ? FACE_STRONG : FACE_TEXT;
    Rect rect = cut_left(bar, text_width(title, face) + 34);
    ui_push_number(index);
    Touch touch = ui_touch("crumb", rect);
    ui_pop_id();
    landmark("trail", name, rect);
    if (touch.is_hovered)
        ui_fill(rect, COLOUR_HOVER, ROUNDING);
    if (touch.wants_tip)
        ui_tip(ui_str(name));
    if (touch.is_clicked && !is_last)
        app_later(app, (Chore){open_prefab, name, .other = true});
    app->wants_opener |= touch.is_clicked && is_last;
    draw_icon(cut_left(&rect, 24), ICON_PREFAB, is_last ? COLOUR_PREFAB : COLOUR_FAINT);
    draw_text(rect, title, face, is_last ? COLOUR_TEXT : COLOUR_LABEL);
    if (!is_last)
        draw_icon(cut_left(bar, 16), ICON_FOLDED, COLOUR_FAINT);
}

void trail_draw(App *app, Rect rect) {
    Rect bar = inset(rect, 4, 4);
    const Prefab *prefab = app_prefab(app);
    size_t count = prefab ? app->trail.count : 0;
    Rect anchor = {bar.x, bar.y, 420, bar.height};
    if (count > 1 &&
        button(cut_left(&bar, 26), (Button){"Back", ICON_BACK, .tip = "Back to the outer prefab", .is_flat = true}))
        app_later(app, (Chore){open_prefab, app->trail.items[count - 2], .other = true});
    for (size_t i = 0; i < count; i++)
        draw_crumb(app, &bar, i);
    if (prefab && prefab->document->generated) {
        Button variant = {"Variant", .text = STR("Make Variant"),
                          .tip = "A prefab of your own, which follows this one"};
        if (button(cut_right(&bar, button_width(variant)), variant))
            ask_for_variant(app, prefab->document->name);
        draw_icon(cut_left(&bar, 22), ICON_LOCK, COLOUR_GENERATED);
        draw_text(bar, STR("Generated, so it is read-only"), FACE_TEXT, COLOUR_GENERATED);
    }
    const Choice *choice = picker(app, app->wants_opener, anchor, (PickerDesc){.offer = offer_prefabs});
    app->wants_opener = false;
    if (choice)
        app_later(app, (Chore){open_prefab, .text = choice->value});
}

// Returns whether it was clicked.
static bool draw_card(Rect *room, bool is_at_top, Icon icon, Colour colour, Str text, const char *name) {
    float width = MIN(room->width, 620);
    Point size = ui_measure(ui_str(text), FACE_TEXT, width - 52);
    float height = MIN(size.y, 130) + 20;
    Rect card = is_at_top ? cut_top(room, height) : cut_bottom(room, height);
    card = inset(card, (float)(int)((card.width - size.x - 52) / 2), 0);
    Touch touch = ui_touch(name, card);
    landmark(name, text, card);
    ui_fill(card, COLOUR_POPUP, 6);
    ui_outline(card, touch.is_hovered ? COLOUR_LABEL : colour, 6, 1);
    draw_icon((Rect){card.x + 6, card.y + 6, 28, 24}, icon, colour);
    ui_paragraph((Rect){card.x + 36, card.y + 10, width - 52, height - 20}, ui_str(text), FACE_TEXT, COLOUR_TEXT);
    return touch.is_clicked;
}

void overlays_draw(App *app, Rect rect) {
    const Stage *stage = app->editor->stage;
    Rect room = inset(rect, 12, 12);
    Str banner = {0};
    if (!stage)
        draw_placeholder(rect, app->failures.count ? ICON_WARNING : ICON_SCENE,
                         app->failures.count
                             ? "This cannot be opened. It will open by itself once the problems below are mended."
                             : "Double-click a prefab below, or choose File > New Level or Prefab.");
    else if (app->failures.count)
        banner = STR("Files on the disk have errors, so this is the last good state. Click to see them.");
    else if (stage->orphans.count)
        banner =
            stage->orphans.count == 1
                ? STR("An override or reference has lost its target. Click to settle it.")
                : str_format(&app->frame, "%zu overrides or references have lost their targets. Click to settle them.",
                             stage->orphans.count);
    if (banner.size && app->tab != TAB_PROBLEMS &&
        draw_card(&room, true, ICON_WARNING, COLOUR_WARNING, banner, "banner"))
        app->tab = TAB_PROBLEMS;
    if (app->editor->has_conflict &&
        draw_card(&room, true, ICON_WARNING, COLOUR_WARNING,
                  STR("A change on the disk conflicts with yours. Click to decide."), "conflict"))
        app->needs_refresh = true;
    if (app->is_playing)
        ui_outline(inset(rect, 1, 1), COLOUR_ACCENT, 0, 2);
    Notice *notice = &app->notice;
    SeverityLook look = severity_look(notice->severity);
    if (notice->text.text.size && draw_card(&room, false, look.icon, look.colour, notice->text.text, "notice"))
        keep(&notice->text, (Str){0});
}
