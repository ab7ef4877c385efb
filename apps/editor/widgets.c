#include "editor/widgets.h"

#include <stdio.h>

Rect cut_left(Rect *rect, float width) {
    Rect strip = {rect->x, rect->y, MIN(width, rect->width), rect->height};
    rect->x += strip.width;
    rect->width -= strip.width;
    return strip;
}

Rect cut_right(Rect *rect, float width) {
    width = MIN(width, rect->width);
    rect->width -= width;
    return (Rect){rect->x + rect->width, rect->y, width, rect->height};
}

Rect cut_top(Rect *rect, float height) {
    Rect strip = {rect->x, rect->y, rect->width, MIN(height, rect->height)};
    rect->y += strip.height;
    rect->height -= strip.height;
    return strip;
}

Rect cut_bottom(Rect *rect, float height) {
    height = MIN(height, rect->height);
    rect->height -= height;
    return (Rect){rect->x, rect->y + rect->height, rect->width, height};
}

Rect inset(Rect rect, float across, float upright) {
    return (Rect){rect.x + across, rect.y + upright, MAX(rect.width - 2 * across, 0),
                  MAX(rect.height - 2 * upright, 0)};
}

Rect row_at(UiRows rows, size_t index) {
    rows.first.y += (float)index * rows.first.height;
    return rows.first;
}

void draw_text(Rect rect, Str text, Face face, Colour colour) {
    ui_text(rect, ui_str(text), face, colour, 0);
}

void draw_centred(Rect rect, Str text, Face face, Colour colour) {
    ui_text(rect, ui_str(text), face, colour, 0.5F);
}

void draw_word(Rect *rect, Str text, Face face, Colour colour) {
    draw_text(cut_left(rect, text_width(text, face) + MARGIN), text, face, colour);
}

void draw_icon(Rect rect, Icon icon, Colour colour) {
    if (!icon || ui_icon(rect, icon, FACE_ICON, colour))
        return;
    // Without the font of icons, those that a control depends on are spelt.
    static const struct {
        Icon icon;
        const char *text;
    } spellings[] = {{ICON_FOLDED, ">"}, {ICON_UNFOLDED, "v"}, {ICON_CHECK, "x"},   {ICON_PLUS, "+"}, {ICON_MINUS, "-"},
                     {ICON_CLOSE, "x"},  {ICON_BACK, "<"},     {ICON_ONWARD, ">"},  {ICON_MORE, ":"}, {ICON_MOVE, "W"},
                     {ICON_ROTATE, "E"}, {ICON_SCALE, "R"},    {ICON_POINTER, "Q"}, {ICON_UNDO, "<"}, {ICON_REDO, ">"}};
    const char *text = "\u00b7";
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        text = spellings[i].icon == icon ? spellings[i].text : text;
    draw_centred(rect, str_from(text), FACE_TEXT, colour);
}

float text_width(Str text, Face face) {
    return ui_measure(ui_str(text), face, 0).x;
}

void add_paragraph(Str text, Face face, Colour colour) {
    float height = ui_measure(ui_str(text), face, ui_row(0).width).y;
    ui_paragraph(ui_row(height + 4), ui_str(text), face, colour);
}

void draw_placeholder(Rect rect, Icon icon, const char *text) {
    Rect middle = inset(rect, MARGIN, MAX(rect.height / 2 - 36, 0));
    ui_icon(cut_top(&middle, 44), icon, FACE_LARGE_ICON, COLOUR_BORDER);
    Point size = ui_measure(ui_str(str_from(text)), FACE_TEXT, middle.width);
    middle.x += (float)(int)((middle.width - size.x) / 2);
    middle.y += 6;
    ui_paragraph(middle, ui_str(str_from(text)), FACE_TEXT, COLOUR_FAINT);
}

Rect draw_heading(Rect *pane, Icon icon, const char *title) {
    Rect bar = cut_top(pane, BAR_HEIGHT);
    ui_fill(bar, COLOUR_BAR, 0);
    cut_left(&bar, 4);
    draw_icon(cut_left(&bar, 24), icon, COLOUR_FAINT);
    if (bar.width >= 190) // A narrow pane needs the room for its controls.
        draw_word(&bar, str_from(title), FACE_STRONG, COLOUR_TEXT);
    return inset(bar, 4, 4);
}

void landmark(const char *group, Str name, Rect rect) {
    char text[512];
    if (!ui_wants_landmarks())
        return;
    snprintf(text, sizeof text, "%s/%.*s", group, STR_ARG(name));
    ui_landmark(ui_str(str_from(text)), rect);
}

float button_width(Button button) {
    return button.text.size ? text_width(button.text, FACE_TEXT) + (button.icon ? 38.0F : 24.0F) : 28;
}

bool button(Rect rect, Button button) {
    if (button.only_looks)
        ui_begin_looking();
    ui_begin_disabled(button.is_disabled);
    Touch touch = ui_touch(button.name, rect);
    if (button.is_on || !button.is_flat)
        ui_fill(rect, button.is_on ? COLOUR_ACCENT : COLOUR_BUTTON, ROUNDING);
    if (touch.is_hovered)
        ui_fill(rect, touch.is_held ? COLOUR_SHADE & 0xffffff30 : COLOUR_HOVER, ROUNDING);
    Colour colour = button.is_on ? COLOUR_BRIGHT : button.is_flat ? COLOUR_LABEL : COLOUR_TEXT;
    Rect inside = button.text.size ? inset(rect, MAX((rect.width - button_width(button)) / 2, 0) + 8, 0) : rect;
    if (button.icon)
        draw_icon(button.text.size ? cut_left(&inside, 16) : inside, button.icon, colour);
    draw_centred(inside, button.text, FACE_TEXT, colour);
    ui_end_disabled();
    if (button.only_looks)
        ui_end_looking();
    if (touch.wants_tip)
        ui_tip(ui_str(str_from(button.tip)));
    if (!button.is_disabled)
        landmark("button", str_from(button.name), rect);
    return touch.is_clicked;
}

bool check_box(const char *id, Rect rect, bool is_checked, bool is_mixed) {
    Rect box = {rect.x, rect.y + (rect.height - 16) / 2, 16, 16};
    Touch touch = ui_touch(id, rect);
    ui_fill(box, is_checked && !is_mixed ? COLOUR_ACCENT : COLOUR_FIELD, ROUNDING);
    if (touch.is_hovered || !is_checked || is_mixed)
        ui_outline(box, touch.is_hovered ? COLOUR_LABEL : COLOUR_BORDER, ROUNDING, 1);
    if (is_checked || is_mixed)
        draw_icon(box, is_mixed ? ICON_MINUS : ICON_CHECK, COLOUR_BRIGHT);
    return touch.is_clicked;
}

Touch choice_box(const char *id, Rect rect, Icon icon, Str text, Colour colour) {
    Touch touch = ui_touch(id, rect);
    ui_fill(rect, icon ? COLOUR_FIELD : COLOUR_BUTTON, ROUNDING);
    if (touch.is_hovered)
        ui_fill(rect, COLOUR_HOVER, ROUNDING);
    draw_icon(cut_right(&rect, 18), ICON_UNFOLDED, COLOUR_FAINT);
    draw_icon(cut_left(&rect, icon ? 24 : 6), icon, COLOUR_FAINT);
    draw_text(rect, text, FACE_TEXT, colour);
    return touch;
}

bool fold_arrow(Rect rect, bool is_open) {
    Touch touch = ui_touch("fold", rect);
    draw_icon(rect, is_open ? ICON_UNFOLDED : ICON_FOLDED, touch.is_hovered ? COLOUR_BRIGHT : COLOUR_FAINT);
    return touch.is_pressed;
}

bool choice_row(Rect rect, Icon icon, Str text, Str detail, bool is_chosen) {
    ui_push_id(ui_str(text));
    Touch touch = ui_touch("choice", rect);
    ui_pop_id();
    landmark("choice", text, rect);
    if (touch.is_hovered || is_chosen)
        ui_fill(rect, touch.is_hovered ? COLOUR_SELECTED : COLOUR_BUTTON, ROUNDING);
    draw_icon(cut_left(&rect, 24), icon, COLOUR_LABEL);
    draw_word(&rect, text, FACE_TEXT, COLOUR_TEXT);
    draw_text(rect, detail, FACE_SMALL, COLOUR_FAINT);
    if (touch.wants_tip && text_width(detail, FACE_SMALL) > rect.width)
        ui_tip(ui_str(detail));
    return touch.is_clicked;
}

Typing search_box(const char *name, Rect rect, Search *search, bool takes_focus) {
    ui_fill(rect, COLOUR_FIELD, ROUNDING);
    ui_outline(inset(rect, -1, -1), COLOUR_BUTTON, ROUNDING, 1);
    landmark("search", str_from(name), rect);
    Rect end = cut_right(&rect, 22);
    Typing typing = ui_text_field(name, rect, ui_str(str_from(search->text)), "Search", takes_focus);
    if (typing.has_changed)
        snprintf(search->text, sizeof search->text, "%.*s", STR_ARG(str_of_ui(typing.text)));
    if (!search->text[0]) {
        draw_icon(end, ICON_SEARCH, COLOUR_FAINT);
    } else if (button(end, (Button){"Clear", ICON_CLOSE, .is_flat = true})) {
        search->text[0] = 0;
        typing.has_changed = true;
    }
    return typing;
}

static bool has_word(Str text, Str word) {
    for (size_t at = 0; at + word.size <= text.size; at++) {
        if (str_equal_folded((Str){text.data + at, word.size}, word))
            return true;
    }
    return false;
}

bool search_matches(const Search *search, Str text) {
    Str rest = str_from(search->text);
    for (Str word = str_next_word(&rest); word.size; word = str_next_word(&rest)) {
        if (!has_word(text, word))
            return false;
    }
    return true;
}

Str title_of(Arena *arena, Str name) {
    Buffer title = {.arena = arena};
    char last = '_';
    for (size_t i = 0; i < name.size; last = name.data[i++]) {
        char c = name.data[i];
        bool starts_word = last == '_' || (last >= 'a' && last <= 'z' && c != char_lower(c));
        if (c == '_')
            continue;
        if (starts_word && title.size)
            buffer_add_char(&title, ' ');
        buffer_add_char(&title, (char)(starts_word && c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c));
    }
    return title.size ? buffer_text(&title) : name;
}
