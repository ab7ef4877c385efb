// Keeps the project cooked as the watcher does, but only while the game calls.
#include "builder/builder.h"

#include "base/path.h"
#include "os/process.h"
#include "os/runtime_files.h"
#include "pipeline/game_options.h"
#include "runtime/internal.h"

pc_builder *pc_builder_create(const pc_builder_desc *desc) {
    Arena first = {0};
    pc_builder *builder = ARENA_NEW(&first, pc_builder);
    builder->arena = first;
    Arena *arena = &builder->arena;
    Diags *diags = diags_create(arena);
    game_options_read(arena, desc, diags, &builder->options);
    builder->report = builder_report_of(arena, diags);
    builder->has_news = diags->list.count > 0;
    builder->folder =
        str_copy(arena, path_join(arena, builder->options.root, project_output_folder(arena, &builder->options)));
    if (builder->options.root.size) {
        lookout_open(&builder->lookout, builder->options.root, &builder->graph);
        changes_raise_alarm(&builder->lookout.changes);
    }
    return builder;
}

void pc_builder_destroy(pc_builder *builder) {
    if (!builder)
        return;
    if (builder->options.root.size)
        lookout_close(&builder->lookout);
    graph_free(&builder->graph);
    arena_free(&builder->report_arena);
    arena_free(&builder->save_arena);
    Arena last = builder->arena;
    arena_free(&last);
}

// Without the state folder, the next cycle starts from nothing, as a build would.
static void check_state(pc_builder *builder) {
    FileInfo info;
    if (!builder->graph.nodes.count || os_disk()->stat(os_disk(), builder->lock_path, &info) == 0)
        return;
    lookout_forget(&builder->lookout);
    graph_free(&builder->graph);
}

static void conclude(pc_builder *builder, const Cycle *cycle) {
    pace_end_cycle(&builder->pace, &builder->lookout, cycle);
    // Another build may have done the work, so even a cycle that made nothing can be followed by new files.
    builder->owes_reload = true;
    pc_report report = builder_report_of(cycle->arena, cycle->diags);
    if (strcmp(report.text, builder->report.text) != 0) {
        arena_reset(&builder->report_arena);
        builder->report = report;
        builder->report.text = str_copy(&builder->report_arena, str_from(report.text)).data;
        builder->has_news = true;
    }
}

static void run_cycle(pc_builder *builder) {
    Arena arena = {0};
    Cycle cycle = {&arena, .diags = diags_create(&arena)};
    Project project;
    check_state(builder);
    lookout_mark_settings(&builder->lookout);
    pace_begin_cycle(&builder->pace, &builder->lookout.changes);
    if (project_open(&arena, &builder->options, cycle.diags, &project)) {
        if (!builder->lock_path.size)
            builder->lock_path = pipeline_lock_path(&builder->arena, &project);
        cycle_build(&cycle, &project, (PipelineOptions){0}, &builder->lookout, &builder->graph);
    }
    conclude(builder, &cycle);
    arena_free(&arena);
}

static void look_around(pc_builder *builder) {
    if (!builder->options.root.size)
        return;
    lookout_take_events(&builder->lookout);
    pace_look_around(&builder->pace, &builder->lookout);
}

void builder_catch_up(pc_builder *builder) {
    if (!builder->options.root.size)
        return;
    lookout_take_events(&builder->lookout);
    lookout_poll(&builder->lookout);
    if (builder->lookout.changes.first_alarm != 0)
        run_cycle(builder);
}

bool pc_builder_poll(pc_builder *builder, pc_context *context) {
    double now = os_seconds();
    look_around(builder);
    if (now >= pace_due_time(&builder->pace, &builder->lookout.changes))
        builder_catch_up(builder);
    if (builder->owes_reload && context) {
        pc_reload(context, 0);
        builder->owes_reload = false;
    }
    bool has_news = builder->has_news;
    builder->has_news = false;
    return has_news;
}

// The runtime asks for a file's size before it reads any of it. A load does not wait for a pause in the saves, but it
// leaves a file that is still being written, and an echo, to a later poll.
static bool size_when_cooked(void *user, const char *path, size_t *size) {
    pc_builder *builder = user;
    const Changes *changes = &builder->lookout.changes;
    look_around(builder);
    if (changes->first_alarm != 0 && !changes->writer_count && pace_echo_delay(&builder->pace, changes) == 0)
        builder_catch_up(builder);
    return os_runtime_files().size(NULL, path, size);
}

pc_files pc_builder_files(pc_builder *builder) {
    pc_files files = os_runtime_files();
    files.size = size_when_cooked;
    files.user = builder;
    return files;
}

const char *pc_builder_folder(const pc_builder *builder) {
    return builder->folder.data;
}

pc_report pc_builder_report(const pc_builder *builder) {
    return builder->report;
}
