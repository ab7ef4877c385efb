#include "live/watcher.h"

#include "live/pace.h"
#include "live/post.h"
#include "live/question.h"
#include "live/server/server.h"
#include "os/stop.h"

#include <math.h>

#define SAVE_SECONDS 10.0

typedef struct Watcher {
    const WatcherSetup *setup;
    Diags *diags; // Why it stopped.
    Str root;
    Str start_folder;
    FileHandle stop;
    FileHandle parent;
    Graph graph;
    Lookout lookout;
    Post post;
    Server *server; // Null until it has the post, and if it cannot listen.
    bool has_tried_server;
    Pace pace;
    bool has_warned;
    bool is_done;
    double next_save;
} Watcher;

// A build that asks.
typedef struct Guest {
    Channel channel;
    Digest terms;
    bool is_accepted;
    Diags known;
    Diags all;
} Guest;

static bool is_stopping(Watcher *watcher) {
    return watcher->is_done |= os_wait_for_input((FileHandle[]){watcher->stop, watcher->parent}, 2, 0);
}

static void give_up(Watcher *watcher, const char *why, const char *fix) {
    diag_report(watcher->diags, DIAG_WATCH_REFUSED, (Place){0}, "cannot watch %.*s: %s", STR_ARG(watcher->root), why);
    diag_note(watcher->diags, "fix: %s", fix);
    watcher->is_done = true;
}

// A branch switch may delete the folder that the watcher was started in, and bring it back.
static bool enter_project(Watcher *watcher, Arena *arena) {
    Str folders[] = {watcher->start_folder, watcher->root};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (os_change_folder(folders[i]) == 0 && str_equal(project_find_root(arena), watcher->root))
            return true;
    give_up(watcher, "the project is no longer there", "start the watcher again where it is now");
    return false;
}

// Without the state folder, the next cycle starts from nothing, as a build would.
static void check_post(Watcher *watcher) {
    if (!post_is_lost(&watcher->post))
        return;
    post_leave(&watcher->post);
    lookout_forget(&watcher->lookout);
    graph_free(&watcher->graph);
    changes_raise_alarm(&watcher->lookout.changes);
}

// False if another watcher has it. Only the one that has it listens, since both may have been given the same port.
static bool take_post(Watcher *watcher, const Project *project, Diags *remarks) {
    bool was_held = watcher->post.lock.held;
    if (!post_take(&watcher->post, project, remarks))
        return false;
    if (was_held || !watcher->post.lock.held)
        return true;
    if (!watcher->has_tried_server) {
        ProjectOptions options = watcher->setup->project;
        options.root = watcher->root;
        watcher->server = server_start(&options, watcher->setup->address, remarks);
        watcher->has_tried_server = true;
    }
    server_publish(watcher->server, project, remarks);
    return true;
}

static void warn_of_polling(Watcher *watcher, Diags *diags) {
    Str trouble = watcher->lookout.folders.trouble;
    if (watcher->has_warned || !trouble.size)
        return;
    watcher->has_warned = true;
    diag_report(diags, DIAG_WATCH_LIMITED, (Place){0}, "%.*s", STR_ARG(trouble));
    diag_note(diags, "what cannot be watched is polled, which is as safe, but slower");
}

// `remarks` are the watcher's own, which a build would not make.
static void conclude(Watcher *watcher, Cycle *cycle, Diags *remarks, Guest *guest) {
    bool has_changed = pace_end_cycle(&watcher->pace, &watcher->lookout, cycle);
    if (guest)
        guest->all = *cycle->diags;
    warn_of_polling(watcher, remarks);
    for (size_t i = 0; i < remarks->list.count; i++)
        diag_add_copy(cycle->diags, &remarks->list.items[i]);
    cycle->is_news |= has_changed || remarks->list.count;
    server_end_cycle(watcher->server, cycle, &watcher->graph);
    watcher->is_done |= !watcher->setup->report(watcher->setup->user, cycle);
    if (guest && guest->is_accepted)
        question_answer(cycle->arena, &guest->channel, cycle->counts, &guest->known, &guest->all);
}

static void run_cycle(Watcher *watcher, Arena *arena, const PipelineOptions *options, Guest *guest) {
    Changes *changes = &watcher->lookout.changes;
    double start = os_seconds();
    Cycle cycle = {arena, diags_create(arena), .is_news = changes->has_save};
    Diags *remarks = diags_create(arena);
    Project project;
    if (!enter_project(watcher, arena))
        return;
    check_post(watcher);
    lookout_mark_settings(&watcher->lookout);
    bool is_open = project_open(arena, &watcher->setup->project, cycle.diags, &project);
    if (is_open && !take_post(watcher, &project, remarks)) {
        give_up(watcher, "another watcher has it, for this platform", "use that one, or stop it first");
        return;
    }
    if (guest && is_open) {
        guest->known = *cycle.diags;
        guest->is_accepted = question_accept(arena, &guest->channel, guest->terms, &project, &watcher->setup->pipeline);
    }
    if (guest && !guest->is_accepted && changes->first_alarm == 0 && !remarks->list.count)
        return;
    if (guest)
        watcher->pace.echoes = 0;
    pace_begin_cycle(&watcher->pace, changes);
    server_tell_changes(watcher->server, &watcher->lookout);
    if (is_open) {
        cycle.output_folder = project.output_folder;
        cycle.has_roots = project.settings.lists_roots;
        if (cycle_build(&cycle, &project, *options, &watcher->lookout, &watcher->graph))
            watcher->next_save = os_seconds() + SAVE_SECONDS;
    }
    cycle.seconds = os_seconds() - start;
    // Ctrl-C reaches scripts too, and their failures are not the project's.
    if (!is_stopping(watcher))
        conclude(watcher, &cycle, remarks, guest);
}

static void catch_up_and_build(Watcher *watcher, Guest *guest) {
    Arena arena = {0};
    PipelineOptions options = watcher->setup->pipeline;
    options.extras = server_begin_cycle(watcher->server, &arena);
    lookout_take_events(&watcher->lookout);
    lookout_poll(&watcher->lookout);
    run_cycle(watcher, &arena, &options, guest);
    arena_free(&arena);
}

// It only spares the next build some work, so it waits for no lock and reports no failure.
static void save_graph(Watcher *watcher) {
    FileLock lock = {0};
    check_post(watcher);
    if (watcher->post.lock.held && watcher->graph.nodes.count)
        os_lock(watcher->post.build_lock_path, false, &lock);
    if (lock.held && graph_save(&watcher->graph, os_disk(), watcher->post.graph_path) == 0)
        watcher->graph.is_anew = false;
    os_unlock(&lock);
    watcher->next_save = INFINITY;
}

static void do_chores(Watcher *watcher) {
    double now = os_seconds();
    if (now >= watcher->pace.next_poll)
        check_post(watcher);
    pace_look_around(&watcher->pace, &watcher->lookout);
    if (now >= watcher->next_save)
        save_graph(watcher);
}

static void step(Watcher *watcher) {
    Changes *changes = &watcher->lookout.changes;
    Guest guest = {0};
    FileHandle handles[] = {watcher->stop, watcher->parent, watcher->lookout.folders.queue.handle,
                            post_listener(&watcher->post), server_bell(watcher->server)};
    os_wait_for_input(handles, COUNT_OF(handles),
                      MIN(pace_due_time(&watcher->pace, changes), watcher->pace.next_poll) - os_seconds());
    if (is_stopping(watcher))
        return;
    lookout_take_events(&watcher->lookout);
    if (server_needs_cycle(watcher->server))
        changes_raise_alarm(changes);
    if (os_socket_accept(post_listener(&watcher->post), &guest.channel)) {
        if (question_receive(&guest.channel, &guest.terms))
            catch_up_and_build(watcher, &guest);
        os_socket_close(&guest.channel);
    } else if (os_seconds() >= pace_due_time(&watcher->pace, changes)) {
        catch_up_and_build(watcher, NULL);
    } else {
        do_chores(watcher);
    }
}

void watcher_run(Arena *arena, const WatcherSetup *setup, Diags *diags) {
    Watcher watcher = {setup, diags, project_find_root(arena), os_real_path(arena, STR(".")), .stop = os_await_stop()};
    watcher.next_save = INFINITY;
    watcher.parent = setup->is_attached ? os_await_parent_end() : NO_FILE;
    lookout_open(&watcher.lookout, watcher.root, &watcher.graph);
    catch_up_and_build(&watcher, NULL);
    while (!watcher.is_done)
        step(&watcher);
    server_withdraw(watcher.server);
    server_stop(watcher.server);
    save_graph(&watcher);
    post_leave(&watcher.post);
    lookout_close(&watcher.lookout);
    graph_free(&watcher.graph);
}
