#include "player/banner.h"
#include "player/parent.h"
#include "player/player.h"

#include <SDL.h>

#include <stdio.h>

enum { FRAME_MILLISECONDS = 16 };

typedef struct Window {
    Player *player;
    SDL_Window *window;
    GLuint framebuffer;
    Banner banner;
    ViewFrame frame;
    pc_live_state link; // Without its texts, which reading an asset spoils. They are in the next two.
    char report[4096];
    char trouble[512];
    char failure[1024]; // Of the last reload.
    bool is_paused;
    bool is_stale;
    bool is_closed;
} Window;

static float aspect_of(const Window *window) {
    int width, height;
    SDL_GetWindowSize(window->window, &width, &height);
    return (float)SDL_max(width, 1) / (float)SDL_max(height, 1);
}

static void take_key(Window *window, SDL_Keycode key) {
    View *view = window->player->view;
    ViewBounds bounds;
    window->is_closed |= key == SDLK_ESCAPE;
    window->is_paused ^= key == SDLK_SPACE;
    window->frame.has_grid = window->frame.has_icons ^= key == SDLK_g;
    if (key == SDLK_c)
        window->frame.colliders = window->frame.colliders ? VIEW_COLLIDERS_NONE : VIEW_COLLIDERS_ALL;
    if (view && key == SDLK_f && view_bounds(view, NULL, 0, &bounds))
        camera_frame(&window->frame.camera, &bounds, aspect_of(window));
    if (view && key == SDLK_r) {
        view_set_playing(view, false);
        view_set_playing(view, true);
    }
}

static void take_drag(Window *window, const SDL_MouseMotionEvent *motion) {
    int height;
    SDL_GetWindowSize(window->window, NULL, &height);
    float unit = 1 / (float)SDL_max(height, 1);
    (motion->state & SDL_BUTTON_RMASK ? camera_look
     : motion->state & SDL_BUTTON_MMASK
         ? camera_pan
         : camera_orbit)(&window->frame.camera, (float)motion->xrel * unit, (float)motion->yrel * unit);
}

static void take_input(Window *window, float seconds) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        window->is_stale |= event.type != SDL_MOUSEMOTION || event.motion.state;
        window->is_closed |= event.type == SDL_QUIT;
        if (event.type == SDL_KEYDOWN && !event.key.repeat)
            take_key(window, event.key.keysym.sym);
        else if (event.type == SDL_MOUSEMOTION && event.motion.state)
            take_drag(window, &event.motion);
        else if (event.type == SDL_MOUSEWHEEL)
            camera_zoom(&window->frame.camera, (float)event.wheel.y);
    }
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    int right = keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A], up = keys[SDL_SCANCODE_E] - keys[SDL_SCANCODE_Q];
    int forward = keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S];
    camera_fly(&window->frame.camera, (float)right, (float)up, (float)forward,
               seconds * (SDL_GetModState() & KMOD_SHIFT ? 2 : 0.5F));
    window->is_stale |= right || up || forward;
}

static void follow_watcher(Window *window) {
    Player *player = window->player;
    bool is_first = !player->view;
    window->link = pc_live_poll(player->live, player->view ? view_context(player->view) : NULL);
    window->is_stale |= window->link.has_news;
    snprintf(window->report, sizeof window->report, "%s", window->link.report);
    snprintf(window->trouble, sizeof window->trouble, "%s", window->link.trouble);
    if (window->link.has_news && window->link.is_busy)
        window->failure[0] = 0;
    bool is_ready = window->link.has_news && window->link.is_connected && !window->link.is_busy;
    if (is_ready && player_follow_types(player, window->failure, sizeof window->failure)) {
        window->failure[0] = 0;
        window->frame.camera = is_first ? player_first_camera(player, aspect_of(window)) : window->frame.camera;
        view_set_playing(player->view, true);
    }
    pc_events events = player->view ? view_poll(player->view) : (pc_events){0};
    if (events.count)
        window->failure[0] = 0;
    for (uint32_t i = 0; i < events.count; i++)
        if (events.items[i].kind == PC_EVENT_FAILED)
            snprintf(window->failure, sizeof window->failure, "%s", events.items[i].message);
    window->is_stale |= events.count > 0;
}

static void draw(Window *window) {
    const pc_live_state *link = &window->link;
    ViewFrame *frame = &window->frame;
    int points;
    SDL_GL_GetDrawableSize(window->window, &frame->width, &frame->height);
    SDL_GetWindowSize(window->window, &points, NULL);
    frame->pixel_scale = (float)frame->width / (float)SDL_max(points, 1);
    if (window->player->view) {
        GLuint picture = view_draw(window->player->view, frame);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, window->framebuffer);
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, picture, 0);
        glBlitFramebuffer(0, 0, frame->width, frame->height, 0, frame->height, frame->width, 0, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    } else {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    const char *error = link->error_count ? window->report : window->failure;
    const char *note = !window->player->view ? "Building..."
                       : !link->is_connected ? "Waiting for precast watch..."
                       : window->is_paused   ? "Paused. Space goes on."
                                             : window->trouble;
    banner_draw(&window->banner, *error ? error : note, *error, (int[]){frame->width, frame->height},
                frame->pixel_scale);
    SDL_GL_SwapWindow(window->window);
}

static void run_frames(Window *window) {
    for (Uint64 last = SDL_GetTicks64(); !window->is_closed;) {
        Uint64 now = SDL_GetTicks64();
        float seconds = (float)(now - last) / 1000;
        last = now;
        take_input(window, SDL_min(seconds, 0.25F));
        follow_watcher(window);
        if (window->player->view && !window->is_paused)
            window->is_stale |= view_advance(window->player->view, seconds);
        if (window->is_stale)
            draw(window);
        window->is_stale = false;
        Uint64 spent = SDL_min(SDL_GetTicks64() - now, FRAME_MILLISECONDS);
        window->is_closed |= !parent_wait(pc_live_handle(window->player->live), FRAME_MILLISECONDS - (int)spent);
    }
}

// With no display, SDL falls back on drivers that show nothing.
static const char *open_window(Window *window) {
    char title[512];
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return SDL_GetError();
    if (!SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") || !SDL_strcmp(SDL_GetCurrentVideoDriver(), "dummy"))
        return "there is no display";
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    snprintf(title, sizeof title, "%s - Precast Player", window->player->asset);
    const int32_t *size = window->player->order.size;
    window->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size[0], size[1],
                                      SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    return window->window && SDL_GL_CreateContext(window->window) ? NULL : SDL_GetError();
}

// SDL is not shut down: that unloads the driver, and a leak checker then loses sight of what the driver keeps.
int window_run(Player *player) {
    Window window = {player, .is_stale = true};
    const char *problem = open_window(&window);
    if (problem)
        return parent_report_failure(true, "cannot open a window", problem);
    SDL_GL_SetSwapInterval(1);
    glGenFramebuffers(1, &window.framebuffer);
    run_frames(&window);
    banner_free(&window.banner);
    view_destroy(player->view);
    return parent_report((PlayReport){0}, NULL);
}
