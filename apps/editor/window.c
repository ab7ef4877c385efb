#include "editor/window.h"

#include "base/number.h"

#include <SDL.h>
#include <SDL_opengl.h>
#include <math.h>

struct Window {
    SDL_Window *window;
    SDL_GLContext context;
    SDL_Cursor *cursors[CURSOR_COUNT];
    Cursor cursor;
    float scale; // Of the system's own units, which on some systems are points already.
    double last_frame;
    uint32_t shown; // The digest of that frame.
    bool is_held[SDL_NUM_SCANCODES];
    char *clipboard;
};

static float scale_from(const char *variable) {
    Number number;
    return number_parse(str_from(getenv(variable)), &number) && number.real >= 0.5 && number.real <= 4
               ? (float)number.real
               : 0;
}

// X11 has pixels only, so the desktop's wish or the monitor's density has to stand in for a scale.
static float find_scale(void) {
    float scale = scale_from("PRECAST_SCALE");
    float density = 0;
    if (scale > 0 || !str_is(str_from(SDL_GetCurrentVideoDriver()), "x11"))
        return scale > 0 ? scale : 1;
    if ((scale = scale_from("GDK_SCALE")) > 0)
        return scale;
    return SDL_GetDisplayDPI(0, NULL, &density, NULL) == 0 && density >= 140 ? MIN(roundf(density / 48) / 2, 3) : 1;
}

static bool start_video(void) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_MOUSE_DOUBLE_CLICK_RADIUS, "4");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    // SDL falls back to these, whose windows nobody sees.
    return str_choice(str_from(SDL_GetCurrentVideoDriver()), (const char *[]){"offscreen", "dummy", "evdev", NULL}) ==
           NOT_FOUND;
}

static void create(Window *window, Point size, bool is_maximized) {
    SDL_Rect room = {.w = INT16_MAX, .h = INT16_MAX};
    SDL_GetDisplayUsableBounds(0, &room);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    window->window =
        SDL_CreateWindow("Precast", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         MIN((int)(size.x * window->scale), room.w), MIN((int)(size.y * window->scale), room.h),
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI |
                             (is_maximized ? SDL_WINDOW_MAXIMIZED : 0));
    window->context = window->window ? SDL_GL_CreateContext(window->window) : NULL;
}

Window *window_open(Arena *arena, Point size, bool is_maximized, Str *reason, const char **fix) {
    static const SDL_SystemCursor cursors[CURSOR_COUNT] = {SDL_SYSTEM_CURSOR_ARROW, SDL_SYSTEM_CURSOR_IBEAM,
                                                           SDL_SYSTEM_CURSOR_SIZEWE, SDL_SYSTEM_CURSOR_SIZENS,
                                                           SDL_SYSTEM_CURSOR_HAND};
    Window *window = ARENA_NEW(arena, Window);
    if (!start_video()) {
        *reason = STR("there is no display to open the editor on");
        *fix = "run it on a desktop, or set DISPLAY; precast play --screenshot needs no display";
        window_close(window);
        return NULL;
    }
    window->scale = find_scale();
    create(window, size, is_maximized);
    if (!window->context) {
        *reason = str_format(arena, "the editor needs OpenGL 3.3, which this display lacks: %s", SDL_GetError());
        *fix = "update the graphics driver, or install libgl1-mesa-dri and set LIBGL_ALWAYS_SOFTWARE=1";
        window_close(window);
        return NULL;
    }
    int width, height;
    SDL_GetWindowSize(window->window, &width, &height);
    SDL_SetWindowMinimumSize(window->window, MIN((int)(720 * window->scale), width),
                             MIN((int)(420 * window->scale), height));
    SDL_GL_SetSwapInterval(1);
    for (size_t i = 0; i < CURSOR_COUNT; i++)
        window->cursors[i] = SDL_CreateSystemCursor(cursors[i]);
    window->last_frame = window_seconds();
    return window;
}

// SDL stays up. Ending it would unload the driver, and a leak checker would then find all of that one's memory lost.
void window_close(Window *window) {
    for (size_t i = 0; i < CURSOR_COUNT; i++)
        SDL_FreeCursor(window->cursors[i]);
    SDL_free(window->clipboard);
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->window)
        SDL_DestroyWindow(window->window);
}

static int key_of(const SDL_Keysym *key) {
    switch (key->sym) {
    case SDLK_KP_ENTER: return KEY_ENTER;
    case SDLK_LEFT: return KEY_LEFT;
    case SDLK_RIGHT: return KEY_RIGHT;
    case SDLK_UP: return KEY_UP;
    case SDLK_DOWN: return KEY_DOWN;
    case SDLK_HOME: return KEY_HOME;
    case SDLK_END: return KEY_END;
    case SDLK_F2: return KEY_F2;
    case SDLK_PAUSE: return KEY_PAUSE;
    default: break;
    }
    if (key->sym > 0 && key->sym <= KEY_DELETE)
        return key->sym;
    // Shortcuts have to work on keyboards of other scripts too.
    bool is_letter = key->scancode >= SDL_SCANCODE_A && key->scancode <= SDL_SCANCODE_Z;
    return is_letter ? 'a' + (int)(key->scancode - SDL_SCANCODE_A) : 0;
}

static void take_key(Window *window, const SDL_KeyboardEvent *event, UiInput *input) {
    unsigned held = event->keysym.mod;
    input->modifiers = (held & (KMOD_CTRL | KMOD_GUI) ? WITH_CTRL : 0U) | (held & KMOD_SHIFT ? WITH_SHIFT : 0U) |
                       (held & KMOD_LALT ? WITH_ALT : 0U);
    window->is_held[event->keysym.scancode] = event->state == SDL_PRESSED;
    input->key = event->state == SDL_PRESSED ? key_of(&event->keysym) : 0;
}

static void take_button(const SDL_MouseButtonEvent *event, UiInput *input) {
    if (event->button > SDL_BUTTON_RIGHT)
        return;
    int button = event->button == SDL_BUTTON_LEFT    ? BUTTON_LEFT
                 : event->button == SDL_BUTTON_RIGHT ? BUTTON_RIGHT
                                                     : BUTTON_MIDDLE;
    input->is_down[button] = input->is_pressed[button] = event->state == SDL_PRESSED;
    input->is_released[button] = event->state != SDL_PRESSED;
    input->is_double = event->clicks == 2;
}

static void take_motion(const Window *window, const SDL_MouseMotionEvent *event, UiInput *input) {
    Point now = {(float)event->x / window->scale, (float)event->y / window->scale};
    input->motion.x += now.x - input->pointer.x;
    input->motion.y += now.y - input->pointer.y;
    input->pointer = now;
}

// Returns whether the frame is full.
static bool take_event(Window *window, const SDL_Event *event, UiInput *input, WindowNews *news) {
    news->has_input |= event->type != SDL_USEREVENT;
    switch (event->type) {
    case SDL_QUIT: return news->wants_to_close = true;

    case SDL_WINDOWEVENT:
        news->has_focus_back |= event->window.event == SDL_WINDOWEVENT_FOCUS_GAINED;
        window->shown = 0;
        return false;
    case SDL_MOUSEMOTION: take_motion(window, &event->motion, input); return false;
    case SDL_MOUSEWHEEL: input->wheel += event->wheel.preciseY; return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: take_button(&event->button, input); return true;
    case SDL_KEYDOWN:
    case SDL_KEYUP: take_key(window, &event->key, input); return true;
    case SDL_TEXTINPUT: SDL_strlcpy(input->typed, event->text.text, sizeof input->typed); return true;
    default: return false;
    }
}

static bool peek(SDL_Event *event, SDL_eventaction action) {
    return SDL_PeepEvents(event, 1, action, SDL_FIRSTEVENT, SDL_POLLSENTINEL - 1) == 1 ||
           SDL_PeepEvents(event, 1, action, SDL_USEREVENT, SDL_USEREVENT) == 1;
}

static void measure(Window *window, UiInput *input) {
    int width, height, pixels;
    SDL_GetWindowSize(window->window, &width, &height);
    SDL_GL_GetDrawableSize(window->window, &pixels, NULL);
    input->size = (Point){(float)width / window->scale, (float)height / window->scale};
    input->scale = window->scale * (float)MAX(pixels, 1) / (float)MAX(width, 1);
    double now = window_seconds();
    input->seconds = (float)(now - window->last_frame);
    window->last_frame = now;
}

WindowNews window_take_input(Window *window, float seconds, UiInput *input) {
    UiInput last = *input;
    *input = (UiInput){.pointer = last.pointer, .modifiers = last.modifiers, .is_double = last.is_double};
    memcpy(input->is_down, last.is_down, sizeof last.is_down);
    if (seconds != 0 && !window_has_input())
        SDL_WaitEventTimeout(NULL, seconds < 0 ? -1 : (int)(seconds * 1000) + 1);
    SDL_PumpEvents();
    WindowNews news = {0};
    SDL_Event event;
    // A way of the pointer gets a frame before what follows it, so that a quick drag is still a drag.
    for (bool has_moved = false; peek(&event, SDL_PEEKEVENT) && (!has_moved || event.type == SDL_MOUSEMOTION);) {
        peek(&event, SDL_GETEVENT);
        has_moved = event.type == SDL_MOUSEMOTION;
        if (take_event(window, &event, input, &news))
            break;
    }
    measure(window, input);
    return news;
}

bool window_has_input(void) {
    SDL_Event event;
    return peek(&event, SDL_PEEKEVENT);
}

void window_wake(void) {
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

bool window_is_key_held(const Window *window, char letter) {
    return window->is_held[SDL_SCANCODE_A + (letter - 'a')];
}

bool window_is_maximized(const Window *window) {
    return (SDL_GetWindowFlags(window->window) & SDL_WINDOW_MAXIMIZED) != 0;
}

void window_set_title(Window *window, Str title) {
    if (!str_is(title, SDL_GetWindowTitle(window->window)))
        SDL_SetWindowTitle(window->window, title.data);
}

void window_set_cursor(Window *window, Cursor cursor) {
    if (cursor != window->cursor && window->cursors[cursor])
        SDL_SetCursor(window->cursors[cursor]);
    window->cursor = cursor;
}

void window_present(Window *window, bool has_new_textures) {
    uint32_t digest = ui_digest();
    if (digest == window->shown && !has_new_textures)
        return;
    window->shown = digest;
    glClearColor(0.075F, 0.078F, 0.09F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ui_render();
    SDL_GL_SwapWindow(window->window);
}

const char *window_clipboard(Window *window) {
    SDL_free(window->clipboard);
    return window->clipboard = SDL_GetClipboardText();
}

void window_set_clipboard(const char *text) {
    SDL_SetClipboardText(text);
}

double window_seconds(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

bool window_is_texture_clear(Arena *scratch, uint32_t texture) {
    GLint width = 0, height = 0;
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &height);
    size_t size = 4 * (size_t)width * (size_t)height;
    uint8_t *pixels = ARENA_ARRAY(scratch, uint8_t, size);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t alpha = 3; alpha < size; alpha += 4) {
        if (pixels[alpha])
            return false;
    }
    return true;
}

void window_delete_texture(uint32_t texture) {
    glDeleteTextures(1, &texture);
}
