// The controls that all panes share. A control's `name` is its id, and its landmark within the pane.
#pragma once

#include "base/str.h"
#include "editor/ui/theme.h"
#include "editor/ui/ui.h"

static inline UiText ui_str(Str text) {
    return (UiText){text.data, text.size};
}

static inline Str str_of_ui(UiText text) {
    return (Str){text.data, text.size};
}

// Each returns a strip of the rectangle, and leaves the rest there.
Rect cut_left(Rect *rect, float width);
Rect cut_right(Rect *rect, float width);
Rect cut_top(Rect *rect, float height);
Rect cut_bottom(Rect *rect, float height);
Rect inset(Rect rect, float across, float upright);
Rect row_at(UiRows rows, size_t index);

void draw_text(Rect rect, Str text, Face face, Colour colour);
void draw_centred(Rect rect, Str text, Face face, Colour colour);
// At the left of the rectangle, which keeps the rest.
void draw_word(Rect *rect, Str text, Face face, Colour colour);
void draw_icon(Rect rect, Icon icon, Colour colour);
float text_width(Str text, Face face);
// Takes as many rows as it needs.
void add_paragraph(Str text, Face face, Colour colour);
// What a pane shows while it has nothing else.
void draw_placeholder(Rect rect, Icon icon, const char *text);
// Takes a pane's top, and returns the room that is left beside the title.
Rect draw_heading(Rect *pane, Icon icon, const char *title);

// `group` and `name` are joined by a slash.
void landmark(const char *group, Str name, Rect rect);

typedef struct Button {
    const char *name;
    Icon icon;
    Str text;
    const char *tip;
    bool is_on;
    bool is_flat;
    bool is_disabled;
    bool only_looks; // So it works in what is read-only.
} Button;

float button_width(Button button);
bool button(Rect rect, Button button);
// Returns whether it was clicked.
bool check_box(const char *id, Rect rect, bool is_checked, bool is_mixed);
// A field that shows a choice, and is clicked to change it.
Touch choice_box(const char *id, Rect rect, Icon icon, Str text, Colour colour);
bool fold_arrow(Rect rect, bool is_open);
// A row of a list in a popup.
bool choice_row(Rect rect, Icon icon, Str text, Str detail, bool is_chosen);

enum { SEARCH_SIZE = 128 };

typedef struct Search {
    char text[SEARCH_SIZE];
} Search;

Typing search_box(const char *name, Rect rect, Search *search, bool takes_focus);
// Whether the text has each of its words, whatever their case.
bool search_matches(const Search *search, Str text);

// "inner_angle" gives "Inner Angle".
Str title_of(Arena *arena, Str name);
