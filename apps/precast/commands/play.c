#include "base/number.h"
#include "live/editor_link.h"
#include "os/process.h"
#include "os/program.h"
#include "player/talk.h"
#include "precast/loading.h"
#include "precast/result_files.h"
#include "precast/window_programs.h"

#include <math.h>

enum { LARGEST_SIDE = 8192, LONGEST_TIME = 600, FARTHEST = 1000000 };
#define STOP_SECONDS 10.0
#define GLANCE_SECONDS 0.001

typedef struct Play {
    Call *call;
    Channel player;
    Buffer printed;
} Play;

static bool read_numbers(Str text, char separator, double least, double most, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Number number;
        if (!number_parse(str_trim(i + 1 < count ? str_cut(&text, separator) : text), &number) ||
            !(number.real >= least && number.real <= most))
            return false;
        numbers[i] = number.real;
    }
    return true;
}

static PlayOrder read_order(Call *call) {
    PlayOrder order = {call_has(call, OPTION_SCREENSHOT), .has_camera = call_has(call, OPTION_CAMERA)};
    double size[2] = {1280, 720};
    const double *at = order.camera;
    if (call_has(call, OPTION_SIZE) && !read_numbers(call_option(call, OPTION_SIZE), 'x', 16, LARGEST_SIDE, size, 2))
        call_usage_error(call, "--size takes a width and a height from 16 to %d, such as 1920x1080", LARGEST_SIDE);
    if (order.has_camera &&
        (!read_numbers(call_option(call, OPTION_CAMERA), ',', -FARTHEST, FARTHEST, order.camera, 6) ||
         hypot(hypot(at[0] - at[3], at[1] - at[4]), at[2] - at[5]) < 1e-4))
        call_usage_error(call, "--camera takes its place and another that it looks at, such as 0,2,10,0,0,0");
    if (call_has(call, OPTION_TIME) &&
        (!order.is_screenshot || !read_numbers(call_option(call, OPTION_TIME), 0, 0, LONGEST_TIME, &order.time, 1)))
        call_usage_error(call, "--time takes 0 to %d seconds, and is for --screenshot", LONGEST_TIME);
    if (order.is_screenshot && !str_ends_with_folded(call_option(call, OPTION_SCREENSHOT), ".png"))
        call_usage_error(call, "a screenshot is a PNG file, so its name has to end in .png");
    order.size[0] = (int32_t)size[0];
    order.size[1] = (int32_t)size[1];
    return order;
}

// Keeps a watcher running until the player has its last word. False if it ends without one, or there is no watcher.
static bool await_report(Play *play, EditorLink *link, PlayReport *report) {
    for (bool has_connected = false;;) {
        LinkNews news = editor_link_poll(link, NULL);
        has_connected |= news.is_connected;
        if (news.trouble.size && !has_connected) {
            diag_report(play->call->diags, DIAG_RUNTIME, (Place){0}, "%.*s", STR_ARG(news.trouble));
            return false;
        }
        os_wait_for_input((FileHandle[]){editor_link_handle(link), play->player.link, play->player.output}, 3,
                          INFINITY);
        double seconds = os_wait_for_input(&play->player.link, 1, 0) ? INFINITY : GLANCE_SECONDS;
        Reception reception =
            os_channel_receive(&play->player, (char *)report, sizeof *report, &seconds, &play->printed);
        if (reception != RECEIVE_TIMED_OUT)
            return reception == RECEIVED;
    }
}

static void save_screenshot(Call *call, const PlayReport *report, Str png) {
    Str path = call_option(call, OPTION_SCREENSHOT);
    if (!result_file_write(call, path, png))
        return;
    call->summary = str_format(call->arena, "Wrote %.*s.", STR_ARG(path));
    if (!call->json)
        return;
    json_write_uint(json_member(call->json, "entities"), report->entities);
    json_write_uint(json_member(call->json, "draws"), report->draws);
    json_write_uint(json_member(call->json, "triangles"), report->triangles);
    json_write_uint(json_member(call->json, "lights"), report->lights);
}

static void take_report(Play *play, const PlayReport *report) {
    Call *call = play->call;
    char *bytes = ARENA_ARRAY(call->arena, char, report->size + 1);
    if (os_channel_receive(&play->player, bytes, report->size, &(double){INFINITY}, &play->printed) != RECEIVED)
        return;
    if (report->has_failed)
        diag_report(call->diags, report->lacks_part ? DIAG_PART_MISSING : DIAG_RUNTIME, (Place){0}, "%s", bytes);
    else if (report->size)
        save_screenshot(call, report, (Str){bytes, report->size});
    if (report->lacks_part)
        diag_note(call->diags, "fix: %s",
                  call_has(call, OPTION_SCREENSHOT)
                      ? "install Mesa (Debian: libegl-mesa0 libgl1-mesa-dri)"
                      : "run it on a desktop with OpenGL 3.3, or add --screenshot FILE.png");
}

static void finish(Play *play, bool has_failed) {
    Call *call = play->call;
    char end;
    if (!has_failed)
        os_channel_receive(&play->player, &end, 1, &(double){STOP_SECONDS}, &play->printed);
    Str how = os_child_stop(call->arena, &play->player, STOP_SECONDS);
    if (has_failed || str_is(how, "status 0"))
        return;
    diag_report(call->diags, DIAG_RUNTIME, (Place){0}, "the player has ended with %.*s", STR_ARG(how));
    for (Str rest = str_trim(buffer_text(&play->printed)); rest.size;) {
        Str line = str_cut(&rest, '\n');
        diag_note(call->diags, "%.*s", STR_ARG(line));
    }
}

static void run_player(Call *call, const ProjectOptions *options, Str program, Str name, const PlayOrder *order) {
    Str words[] = {program, options->root, options->platform.size ? options->platform : STR(DEFAULT_PLATFORM), name};
    Play play = {call, .printed = {.arena = call->arena}};
    PlayReport report;
    size_t errors = call->diags->error_count;
    int error = os_child_start(
        call->arena, &(ChildSetup){{.items = words, .count = COUNT_OF(words)}, .folder = STR(".")}, &play.player);
    if (error) {
        diag_report(call->diags, DIAG_PART_MISSING, (Place){0}, "the player cannot be started: %s",
                    os_error_text(error));
        return;
    }
    os_channel_send(&play.player, (Str){(const char *)order, sizeof *order});
    EditorLink *link = editor_link_open(options, os_program_path(call->arena));
    if (await_report(&play, link, &report))
        take_report(&play, &report);
    editor_link_close(link);
    finish(&play, call->diags->error_count > errors);
}

static void run(Call *call) {
    PlayOrder order = read_order(call);
    Str program = call->diags->error_count ? (Str){0} : window_program_find(call, "player");
    Str name;
    Session *session = program.size ? build_operand(call, &name) : NULL;
    if (!session)
        return;
    ProjectOptions options = session->project_options;
    options.root = session->project.root;
    run_player(call, &options, program, name, &order);
}

const Command play_command = {
    .name = "play",
    .operands = "ASSET",
    .least_operands = 1,
    .most_operands = 1,
    .options = PROJECT_OPTIONS | OPTION_BIT(OPTION_SCREENSHOT) | OPTION_BIT(OPTION_SIZE) | OPTION_BIT(OPTION_CAMERA) |
               OPTION_BIT(OPTION_TIME),
    .summary = "Shows an asset in a window, with physics, animation and hot reload.",
    .details = "Drag to orbit, and fly with W, A, S and D. Space pauses, R starts over, and Escape quits.\n"
               "It uses the project's watcher, or starts one.",
    .example = "precast play levels/town.prefab.json --screenshot town.png",
    .run = run,
};
