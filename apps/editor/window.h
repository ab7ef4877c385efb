// The system's window, its GL context, and a queue of its input.
#pragma once

#include "base/str.h"
#include "editor/ui/ui.h"

typedef struct Window Window;

typedef struct WindowNews {
    bool wants_to_close; // By the window's own button.
    bool has_input;

    bool has_focus_back;
} WindowNews;

// `size` is in points. Null if it cannot be made, and then `reason` and `fix` say why.
Window *window_open(Arena *arena, Point size, bool is_maximized, Str *reason, const char **fix);
void window_close(Window *window);

// Waits so many seconds for input, or for ever if that is negative, and takes as much of it as fits one frame.
WindowNews window_take_input(Window *window, float seconds, UiInput *input);
bool window_has_input(void);
// Ends that wait. Any thread may call it.
void window_wake(void);

// A letter's place on an English keyboard, so that WASD keeps its shape on any.
bool window_is_key_held(const Window *window, char letter);
bool window_is_maximized(const Window *window);

void window_set_title(Window *window, Str title);
void window_set_cursor(Window *window, Cursor cursor);
// Shows the frame that the interface has ended, unless the window shows the same already.
void window_present(Window *window, bool has_new_textures);

// Valid until the next call.
const char *window_clipboard(Window *window);
void window_set_clipboard(const char *text);

// From any moment in the past.
double window_seconds(void);
bool window_is_texture_clear(Arena *scratch, uint32_t texture);
void window_delete_texture(uint32_t texture);
