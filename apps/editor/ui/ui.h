// Dear ImGui as a C interface. Panes lay themselves out by cutting rectangles, and draw their own text.
//
// Lengths are points, which are pixels at a scale of one. A user's text is always a UiText, which is drawn as it is;
// only the program's own words are given as C strings, in which ImGui would read "##".
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct UiText {
    const char *data;
    size_t size;
} UiText;

typedef struct Point {
    float x, y;
} Point;

typedef struct Rect {
    float x, y, width, height;
} Rect;

typedef uint32_t Colour; // 0xRRGGBBAA.

// ---- Input. A key that types a character is that character, in lower case.

typedef enum Key {
    KEY_BACKSPACE = 8,
    KEY_TAB = 9,
    KEY_ENTER = 13,
    KEY_ESCAPE = 27,
    KEY_DELETE = 127,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_F2,
    KEY_PAUSE
} Key;

enum { WITH_CTRL = 1, WITH_SHIFT = 2, WITH_ALT = 4 };
enum { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE, BUTTON_COUNT };

// A frame has at most one key, or one change of a button, because ImGui would miss the others.
typedef struct UiInput {
    Point size;
    float scale; // Pixels in a point.
    float seconds;
    Point pointer;
    Point motion;
    float wheel;
    bool is_down[BUTTON_COUNT];
    bool is_pressed[BUTTON_COUNT];
    bool is_released[BUTTON_COUNT];
    bool is_double; // Of the last press.
    unsigned modifiers;
    int key;
    char typed[32];
} UiInput;

// ---- frames.cpp

typedef enum Face { FACE_TEXT, FACE_STRONG, FACE_SMALL, FACE_ICON, FACE_LARGE_ICON, FACE_COUNT } Face;
typedef enum Cursor { CURSOR_ARROW, CURSOR_TEXT, CURSOR_ACROSS, CURSOR_UPRIGHT, CURSOR_HAND, CURSOR_COUNT } Cursor;

typedef struct FontFile {
    const char *path; // Null if there is none.
    int index;
} FontFile;

typedef struct UiHost {
    // The face's own font, or with a `character`, any that has it.
    FontFile (*find_font)(void *user, Face face, uint32_t character);
    void (*hear_landmark)(void *user, UiText name, Rect rect); // May be null.
    const char *(*get_clipboard)(void *user);
    void (*set_clipboard)(void *user, const char *text);
    void *user;
} UiHost;

typedef struct UiWishes {
    Cursor cursor;
    float next_frame; // Seconds until it needs one without any input. Negative for never.
} UiWishes;

// All of these need the GL context.
void ui_create(const UiHost *host);
void ui_destroy(void);
void ui_begin_frame(const UiInput *input);
UiWishes ui_end_frame(void);
// Of all that the ended frame would draw.
uint32_t ui_digest(void);
void ui_render(void);

// Tells the host where something is, if it can be seen.
void ui_landmark(UiText name, Rect rect);
bool ui_wants_landmarks(void);

// ---- windows.cpp. Call ui_end_popup only after a beginning that returned true.

void ui_begin_pane(const char *id, Rect rect, Colour colour, bool has_menus);
void ui_end_pane(void);
// A part of the current window that scrolls.
void ui_begin_scroll(const char *id, Rect rect, float padding);
void ui_end_scroll(void);
void ui_scroll_to(Rect rect);

// Takes the next row of the current window.
Rect ui_row(float height);

typedef struct UiRows {
    Rect first; // Of row zero, which may be far out of view.
    size_t start;
    size_t end;
} UiRows;

// Takes that many, and says which can be seen.
UiRows ui_rows(size_t count, float height);

void ui_push_id(UiText id);
void ui_push_number(uint64_t id);
void ui_pop_id(void);
void ui_begin_disabled(bool is_disabled);
void ui_end_disabled(void);
// What lies between works even within a disabled part, as it only looks at things. Returns whether that is so.
bool ui_begin_looking(void);
void ui_end_looking(void);

void ui_open_popup(const char *id);
// Below `anchor`, or at the pointer if that is null. A width of zero fits a menu's items.
bool ui_begin_popup(const char *id, const Rect *anchor, float width);
bool ui_begin_dialog(const char *id, float width);
void ui_close_popup(void);
void ui_end_popup(void);
bool ui_is_appearing(void);
bool ui_has_popup(void);

bool ui_begin_menu_bar(void);
void ui_end_menu_bar(void);
bool ui_begin_menu(const char *label);
void ui_end_menu(void);
bool ui_menu_item(const char *label, const char *shortcut, bool is_checked, bool is_enabled);
void ui_separator(void);

// ---- items.cpp

typedef struct Touch {
    bool is_hovered;
    bool is_pressed; // In this frame.
    bool is_held;
    bool is_dragged; // It is held, and the pointer has gone some way.
    bool is_clicked; // It is let go where it was pressed.
    bool is_double;
    bool wants_menu;
    bool wants_tip;
} Touch;

// Of two that overlap, the first gets the pointer.
Touch ui_touch(const char *id, Rect rect);
// Whether the pointer is there, even while it drags something.
bool ui_is_over(Rect rect);
bool ui_was_over_item(void); // In the last frame.
bool ui_can_see(Rect rect);
bool ui_is_busy(void); // Something is held.
bool ui_is_typing(void);
bool ui_is_typing_at(Point point);
// The field is left when it is next drawn.
void ui_stop_typing(void);
void ui_set_cursor(Cursor cursor);
void ui_tip(UiText text);

typedef struct Typing {
    UiText text; // Valid until the next field.
    bool has_changed;
    bool is_done; // It has been left, with another text than it was given.
    bool is_left;
} Typing;

Typing ui_text_field(const char *id, Rect rect, UiText text, const char *hint, bool takes_focus);
// Of sRGB values, with `count` three or four.
bool ui_colour_picker(float *values, int count);

// ---- drawing.cpp

void ui_fill(Rect rect, Colour colour, float rounding);
void ui_outline(Rect rect, Colour colour, float rounding, float width);
void ui_image(Rect rect, uint32_t texture);
// One line, centred upright, and cut short with dots. `align` is 0 for left and 1 for right.
void ui_text(Rect rect, UiText text, Face face, Colour colour, float align);
void ui_paragraph(Rect rect, UiText text, Face face, Colour colour);
// With a `width`, as a paragraph.
Point ui_measure(UiText text, Face face, float width);
// False if there is no font of icons.
bool ui_icon(Rect rect, uint32_t icon, Face face, Colour colour);
// What is drawn in between lies over all windows.
void ui_draw_on_top(bool is_on_top);

#ifdef __cplusplus
}
#endif
