// Times changes from the editor, and from a text editor, through a real watcher to a game's world.
// Usage: live PROJECT PROGRAM ADDRESS. The level's file has 5000001 as that entity's Health.max.
// Prints the median seconds of a drag's step and of a save, and the slowest save's.
#include <precast/live.h>
#include <precast/world.h>

#include "base/path.h"
#include "live/editor_link.h"
#include "os/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LEVEL "big.prefab.json"
#define REST_SECONDS 0.5

enum { DRAGS = 2001, SAVES = 11, PATIENCE = 120000, MARK = 5000000 };

typedef struct Bench {
    Arena arena;
    EditorLink *link;
    Editor *editor;
    pc_live *live;
    const pc_live_types *types;
    pc_context *context;
    pc_world *world;
    pc_entity entity;
} Bench;

static void require(bool fact, const char *what) {
    if (fact)
        return;
    fprintf(stderr, "live: %s\n", what);
    exit(1);
}

static void note_draft(void *user, Str name, const Pieces *pieces) {
    editor_link_drafted(user, name, pieces);
}

static void run_frame(Bench *bench) {
    editor_link_poll(bench->link, bench->editor);
    pc_live_poll(bench->live, bench->context);
    pc_poll(bench->context, 0);
}

static double number_in_game(const Bench *bench, const char *type_name, const char *field) {
    uint32_t type = 0;
    while (strcmp(bench->types->types[type].name, type_name) != 0)
        type++;
    return pc_member_number(pc_member_find(&bench->types->structs[type], field),
                            pc_world_get(bench->world, bench->entity, type), 0, NAN);
}

static void await_number(Bench *bench, const char *type, const char *field, double number) {
    for (run_frame(bench); number_in_game(bench, type, field) != number; run_frame(bench)) {
        FileHandle handle = pc_live_handle(bench->live);
        require(handle == NO_FILE || os_wait_for_input(&handle, 1, PATIENCE / 1000.0), "a change has not arrived");
    }
}

// As a person pauses between saves.
static void rest(Bench *bench) {
    do {
        os_wait_for_input(NULL, 0, REST_SECONDS);
        run_frame(bench);
    } while (pc_live_poll(bench->live, bench->context).is_busy);
    os_wait_for_input(NULL, 0, REST_SECONDS);
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static void start_game(Bench *bench, const char *project, const char *address) {
    pc_instance instance = {0};
    while (!editor_link_poll(bench->link, NULL).is_connected)
        os_wait_for_input(&(FileHandle){editor_link_handle(bench->link)}, 1, 1);
    bench->live = pc_live_create(&(pc_live_desc){.project = project});
    pc_live_get_types(bench->live);
    require(pc_live_wait(bench->live, PATIENCE) && (bench->types = pc_live_get_types(bench->live)) != NULL, "no types");
    bench->context = pc_context_create(
        &(pc_context_desc){bench->types->types, bench->types->type_count, .files = pc_live_files(bench->live)});
    bench->world = pc_world_create(bench->context);
    pc_spawn_desc desc = {pc_asset_from_name(LEVEL), .host = pc_world_host(bench->world)};
    require(!pc_mount(bench->context, "live") && !pc_acquire(bench->context, desc.prefab) &&
                !pc_spawn(bench->context, &desc, &instance),
            pc_error_message(bench->context));
    bench->entity = pc_instance_find(bench->context, instance, address);
}

static double time_drags(Bench *bench, const ProjectOptions *options, Str address) {
    double times[DRAGS];
    bench->editor = editor_create(options, (EditorOutlet){.drafted = note_draft, .user = bench->link});
    require(editor_open(bench->editor, STR(LEVEL)), "the level cannot be opened");
    rest(bench);
    for (int i = 0; i < DRAGS; i++) {
        Assignment move = {hash_fnv(address), STR("Transform.position"),
                           str_format(&bench->arena, "[%d, 0, 0]", -1 - i)};
        double start = os_seconds();
        require(editor_assign(bench->editor, "Move", &(Assignments){&move, 1, 1}, true), "the drag is refused");
        await_number(bench, "Transform", "position", -1 - i);
        times[i] = os_seconds() - start;
    }
    editor_cancel_step(bench->editor);
    run_frame(bench);
    editor_destroy(bench->editor);
    bench->editor = NULL;
    sort_items(times, DRAGS, sizeof *times, compare_times);
    return times[DRAGS / 2];
}

// The clock starts before the rename. The old file is held open, so that freeing it does not hold up the game.
static void time_saves(Bench *bench, Str path, Str text, double *times) {
    FileSystem *fs = os_disk();
    size_t at = str_find_text(text, str_format(&bench->arena, "%d", MARK + 1));
    require(at != NOT_FOUND, "the level has no mark");
    Str rest_of_text = str_skip(text, at + sizeof "5000001" - 1);
    for (int i = 0; i < SAVES; i++) {
        Arena scratch = {0};
        Str saved =
            str_format(&scratch, "%.*s%d%.*s", STR_ARG(str_prefix(text, at)), 1 + 37 * i, STR_ARG(rest_of_text));
        Str temporary = path_join(&scratch, path_folder(path), STR(".saving"));
        FileHandle former = NO_FILE;
        require(!fs->write(fs, temporary, saved, WRITE_DURABLY) && !fs->open(fs, path, false, &former), "cannot write");
        rest(bench);
        double start = os_seconds();
        require(rename(temporary.data, path.data) == 0, "cannot rename");
        await_number(bench, "Health", "max", 1 + 37 * i);
        times[i] = os_seconds() - start;
        fs->close(fs, former);
        arena_free(&scratch);
    }
    sort_items(times, SAVES, sizeof *times, compare_times);
}

int main(int count, char **arguments) {
    require(count == 4, "usage: live PROJECT PROGRAM ADDRESS");
    ProjectOptions options = {.root = str_from(arguments[1])};
    Bench bench = {.link = editor_link_open(&options, str_from(arguments[2]))};
    Str path = path_join(&bench.arena, options.root, STR("assets/" LEVEL));
    Str text;
    double saves[SAVES];
    require(os_disk()->read(os_disk(), &bench.arena, path, &text) == 0, "the level cannot be read");
    start_game(&bench, arguments[1], arguments[3]);
    double drag = time_drags(&bench, &options, str_from(arguments[3]));
    time_saves(&bench, path, text, saves);
    printf("%g %g %g\n", drag, saves[SAVES / 2], saves[SAVES - 1]);
    pc_context_destroy(bench.context);
    pc_world_destroy(bench.world);
    pc_live_destroy(bench.live);
    editor_link_close(bench.link);
    arena_free(&bench.arena);
    return 0;
}
