// The program that `precast edit` becomes, and its loop. A frame is drawn only when something asks for one.
#include "base/path.h"
#include "editor/actions.h"
#include "editor/landmarks.h"
#include "editor/panes.h"
#include "editor/picker.h"
#include "editor/system_fonts.h"
#include "editor/waker.h"
#include "os/process.h"
#include "os/program.h"
#include "os/stop.h"

#include <stdlib.h>

// ImGui needs a frame to measure a new popup, and another to place it. Only the last is shown, unless that takes long.
enum { SETTLING_FRAMES = 3 };
#define LONGEST_UNSHOWN 0.05

typedef struct Program {
    App app;
    SystemFonts *fonts;
    Landmarks landmarks;
    FileHandle stop;
    Waker *waker;
    int frames_left;
    double unshown_since;
} Program;

static FontFile find_font(void *user, Face face, uint32_t character) {
    return system_fonts_find(((Program *)user)->fonts, face, character);
}

static void hear_landmark(void *user, UiText name, Rect rect) {
    landmarks_add(&((Program *)user)->landmarks, name, rect);
}

static const char *get_clipboard(void *user) {
    return window_clipboard(((Program *)user)->app.window);
}

static void set_clipboard(void *user, const char *text) {
    (void)user;
    window_set_clipboard(text);
}

static void set_title(App *app) {
    const Prefab *prefab = app_prefab(app);
    window_set_title(app->window, str_format(&app->frame, "%.*s%s%s%.*s - Precast",
                                             STR_ARG(prefab ? asset_title(prefab->document->name) : (Str){0}),
                                             app->has_unsaved ? "*" : "", prefab ? " - " : "",
                                             STR_ARG(path_file_name(app->options.root))));
}

static void draw_frame(Program *program) {
    App *app = &program->app;
    double start = window_seconds();
    program->unshown_since = app->is_shown ? start : program->unshown_since;
    bool is_last = program->frames_left <= 1 || app->is_playing || viewport_is_flying(app);
    app->is_shown = (is_last && !window_has_input()) || start - program->unshown_since > LONGEST_UNSHOWN;
    app->render_seconds = 0;
    landmarks_begin(&program->landmarks, &app->frame, &app->input);
    ui_begin_frame(&app->input);
    layout_draw(app);
    UiWishes wishes = ui_end_frame();
    program->landmarks.pane_seconds += window_seconds() - start - app->render_seconds;
    app_wake_in(app, wishes.next_frame);
    window_set_cursor(app->window, wishes.cursor);
    if (app->is_shown) {
        window_present(app->window, app->has_new_textures);
        app->has_new_textures = false;
    }
    thumbnails_work(app);
}

// In a frame of its own, so that what is typed goes to the selection that it was meant for, as a step of its own.
static void finish_typing(Program *program) {
    App *app = &program->app;
    UiInput next = app->input;
    if (!ui_is_typing())
        return;
    app->input = (UiInput){next.size, next.scale, .pointer = next.pointer, .modifiers = next.modifiers};
    ui_stop_typing();
    draw_frame(program);
    app->input = next;
}

// A popup's field takes the focus back at once, and is left when that closes.
static bool is_click_elsewhere(const UiInput *input) {
    return !ui_has_popup() && ((input->is_pressed[BUTTON_LEFT] && !ui_is_typing_at(input->pointer)) ||
                               input->is_pressed[BUTTON_RIGHT] || input->is_pressed[BUTTON_MIDDLE]);
}

static void take_input(Program *program) {
    App *app = &program->app;
    WindowNews news = window_take_input(app->window, program->frames_left > 0 ? 0 : app->next_frame, &app->input);
    app->next_frame = -1;
    program->frames_left = news.has_input ? SETTLING_FRAMES : program->frames_left;
    // Without a watcher, this is the likeliest moment for the disk to have changed.
    app->needs_refresh |= news.has_focus_back && app->news.trouble.size;
    if (news.wants_to_close || is_click_elsewhere(&app->input) || actions_key_ends_typing(app))
        finish_typing(program);
    if (news.wants_to_close)
        session_quit(app);
    if (!window_is_maximized(app->window))
        app->preferences.window = app->input.size;
}

static void run(Program *program) {
    App *app = &program->app;
    while (!app->is_closing && !os_wait_for_input(&program->stop, 1, 0)) {
        arena_reset(&app->frame);
        take_input(program);
        session_hear(app);
        waker_resume(program->waker);
        draw_frame(program);
        session_tell(app);
        set_title(app);
        program->frames_left = app->next_frame == 0 ? SETTLING_FRAMES - 1 : MAX(program->frames_left - 1, 0);
        if (app->is_shown && !window_has_input() && (program->frames_left == 0 || app->is_playing))
            landmarks_write(&program->landmarks, app->next_frame < 0 && !app->news.is_building);
    }
    finish_typing(program);
}

static void create_panes(App *app) {
    picture_create(app);
    thumbnails_create(app);
    viewport_create(app);
    outliner_create(app);
    inspector_create(app);
    browser_create(app);
    problems_create(app);
    picker_create(app);
}

static void destroy_panes(App *app) {
    picker_destroy(app);
    problems_destroy(app);
    browser_destroy(app);
    inspector_destroy(app);
    outliner_destroy(app);
    thumbnails_destroy(app);
    picture_destroy(app);
    Arena *arenas[] = {&app->catalog.arena,        &app->failure_arena,
                       &app->wanted.arena,         &app->cargo.name.arena,
                       &app->chosen_asset.arena,   &app->notice.text.arena,
                       &app->dialog.subject.arena, &app->dialog.details.arena,
                       &app->dialog.name.arena,    &app->frame};
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        arena_free(arenas[i]);
}

static void edit(Program *program, Str asset) {
    App *app = &program->app;
    program->fonts = system_fonts_open(&app->arena);
    program->landmarks.path = str_from(getenv("PRECAST_EDITOR_LANDMARKS"));
    ui_create(&(UiHost){find_font, program->landmarks.path.size ? hear_landmark : NULL, get_clipboard, set_clipboard,
                        program});
    create_panes(app);
    session_start(app, asset);
    program->waker = waker_start(&app->arena, editor_link_handle(app->link), program->stop);
    run(program);
    waker_end(program->waker);
    app->preferences.is_maximized = window_is_maximized(app->window);
    session_end(app);
    destroy_panes(app);
    ui_destroy();
    system_fonts_close(program->fonts);
}

// Pairs of an option and its value, which the command has checked. Returns the asset.
static Str read_arguments(App *app, int count, char **words) {
    Str asset = {0};
    app->options.root = project_find_root(&app->arena);
    for (int i = 1; i + 1 < count; i += 2) {
        Str option = str_from(words[i]);
        Str value = str_from(words[i + 1]);
        if (str_is(option, "--platform"))
            app->options.platform = value;
        else if (str_is(option, "-I"))
            VEC_PUSH(&app->arena, &app->options.include_folders, value);
        else if (str_is(option, "-D"))
            VEC_PUSH(&app->arena, &app->options.defines, value);
        else
            asset = value;
    }
    return asset;
}

static void complain(Arena *arena, Str reason, const char *fix) {
    Diags *diags = diags_create(arena);
    Buffer text = {.arena = arena};
    diag_report(diags, DIAG_PART_MISSING, (Place){0}, "%.*s", STR_ARG(reason));
    diag_note(diags, "fix: %s", fix);
    diag_render(&text, &diags->list.items[0], false);
    fputs(buffer_text(&text).data, stderr);
}

int main(int count, char **words) {
    if (count == 2 && str_is(str_from(words[1]), "--version"))
        return puts("the editor") < 0;
    Program program = {.app = {.camera = camera_default()}, .stop = os_await_stop(), .frames_left = SETTLING_FRAMES};
    App *app = &program.app;
    Str asset = read_arguments(app, count, words);
    Str reason;
    const char *fix;
    preferences_load(&app->arena, &app->preferences);
    app->window = window_open(&app->arena, app->preferences.window, app->preferences.is_maximized, &reason, &fix);
    if (app->window) {
        edit(&program, asset);
        window_close(app->window);
    } else {
        complain(&app->arena, reason, fix);
    }
    arena_free(&app->arena);
    return app->window ? 0 : 1;
}
