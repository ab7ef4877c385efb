// The server's loop, and what the end of a cycle means to it.
#include "live/server/hub.h"

#include "base/path.h"
#include "os/process.h"

#include <math.h>

enum { WAIT_MAIL, WAIT_LISTENER, WAIT_EVENTS, WAIT_CLIENTS };

Workspace *hub_workspace(Hub *hub) {
    if (hub->has_tried_workspace || !hub->news.cycle)
        return hub->workspace;
    // Its errors are the cycle's too.
    Arena scratch = {0};
    hub->workspace = workspace_open(&hub->options, &hub->shown, diags_create(&scratch));
    hub->has_tried_workspace = true;
    arena_free(&scratch);
    return hub->workspace;
}

static void close_workspace(Hub *hub) {
    feeds_close_stages(hub);
    workspace_close(hub->workspace);
    hub->workspace = NULL;
    hub->types = (Str){0};
    hub->has_tried_workspace = hub->needs_renewal = false;
}

uint64_t hub_post_wants(Hub *hub) {
    Arena scratch = {0};
    StrVec all = {0};
    for (size_t i = 0; i < hub->needs.count; i++)
        VEC_PUSH(&scratch, &all, hub->needs.items[i]);
    for (size_t slot = 0; slot < MOST_CLIENTS; slot++)
        for (size_t i = 0; hub->clients[slot] && i < hub->clients[slot]->wanted.count; i++)
            VEC_PUSH(&scratch, &all, hub->clients[slot]->wanted.items[i]);
    uint64_t cycle = mail_ask_for_cycle(hub->mail, &all);
    arena_free(&scratch);
    return cycle;
}

static Digest visible_names(const FolderListing *listing) {
    Digest digest = {0};
    for (size_t i = 0; i < listing->count; i++)
        if (!str_starts_with(listing->items[i].name, "."))
            digest = digest_join(digest, digest_of(listing->items[i].name));
    return digest;
}

// A text editor's swap file changes a folder's stamp, and nothing that the workspace has seen there.
static bool is_same_folder(const Hub *hub, Str path) {
    Arena scratch = {0};
    FolderListing now;
    FolderListing then;
    bool is_same = os_disk()->list(os_disk(), &scratch, path_join(&scratch, hub->options.root, path), &now) == 0 &&
                   looks_list(hub->workspace->project.looks, path, &then) == 0 &&
                   digest_equal(visible_names(&now), visible_names(&then));
    arena_free(&scratch);
    return is_same;
}

// The workspace has read each file once, so it can stay only if the drafts have all that has changed.
static void end_cycle(Hub *hub, const News *news) {
    arena_free(&hub->news.arena);
    hub->news = *news;
    hub->news_count++;
    hub->needs_renewal |= news->has_unknown_sources || !hub->workspace;
    for (size_t i = 0; i < news->sources.count && !hub->needs_renewal; i++)
        if (!texts_check_file(hub, news->sources.items[i]) && !is_same_folder(hub, news->sources.items[i]))
            hub->needs_renewal = true;
    if (hub->needs_renewal) {
        texts_check_all(hub);
        close_workspace(hub);
    }
    for (size_t slot = 0; slot < MOST_CLIENTS && (news->sources.count || news->has_unknown_sources); slot++)
        if (hub->clients[slot])
            game_edits_follow_disk(hub->clients[slot]);
    feeds_end_cycle(hub);
}

static bool take_mail(Hub *hub) {
    News news;
    bool goes_on = mail_collect(hub->mail, &hub->is_building, &news);
    if (news.cycle && goes_on)
        end_cycle(hub, &news);
    else
        arena_free(&news.arena);
    return goes_on;
}

// A client that does not read its answers is not listened to.
static void await_work(const Hub *hub, pcl_waiting *waits, bool has_work) {
    double due = has_work ? 0 : INFINITY;
    waits[WAIT_EVENTS].handle = hub->events.handle;
    for (size_t slot = 0; slot < MOST_CLIENTS; slot++) {
        const Client *client = hub->clients[slot];
        size_t unsent = client ? pcl_unsent(&client->line) : 0;
        bool is_heard = client && unsent <= QUEUE_LIMIT;
        bool has_news = unsent || (client && client->is_owed_more);
        waits[WAIT_CLIENTS + slot] =
            (pcl_waiting){client ? client->line.socket : PCL_NO_SOCKET, is_heard, has_news, false};
        if (client && client->deadline != 0)
            due = MIN(due, client->deadline);
        if (is_heard && client->has_more)
            due = 0;
    }
    pcl_wait(waits, WAIT_CLIENTS + MOST_CLIENTS, due - os_seconds());
}

static void serve_clients(Hub *hub, const pcl_waiting *waits) {
    for (size_t slot = 0; slot < MOST_CLIENTS; slot++) {
        Client *client = hub->clients[slot];
        if (client && (waits[slot].is_ready || client->has_more || client->deadline != 0))
            client_listen(client);
    }
}

// One that goes may take drafts along, which the others then have to hear of.
static bool tell_clients(Hub *hub) {
    bool has_lost_one = false;
    for (size_t slot = 0; slot < MOST_CLIENTS; slot++) {
        Client *client = hub->clients[slot];
        if (client)
            client_tell(client);
        if (client && client->line.fault) {
            client_remove(client);
            has_lost_one = true;
        }
    }
    return has_lost_one;
}

static void close_hub(Hub *hub) {
    for (size_t i = 0; i < hub->staged.count; i++)
        hub->staged.items[i]->is_in_step = false;
    close_workspace(hub);
    hub->has_tried_workspace = true;
    for (size_t slot = 0; slot < MOST_CLIENTS; slot++)
        if (hub->clients[slot])
            client_remove(hub->clients[slot]);
    os_watch_close(hub->events);
    drafts_free(&hub->shown);
    arena_free(&hub->news.arena);
    arena_free(&hub->needs_arena);
    arena_free(&hub->arena);
}

// Opening a stage is slow, so all else comes first, and one is opened at a time.
void hub_run(Mail *mail, const ProjectOptions *options, intptr_t listener) {
    Hub hub = {.mail = mail, .options = *options, .is_building = true, .events = NO_WATCH_QUEUE};
    pcl_waiting waits[WAIT_CLIENTS + MOST_CLIENTS] = {
        {mail->server_bell, .reads = true}, {listener, .reads = true}, {NO_FILE, .reads = true}};
    hub.cooked_folder = path_join(&hub.arena, options->root, project_output_folder(&hub.arena, options));
    for (bool has_work = false;;) {
        await_work(&hub, waits, has_work);
        if (waits[WAIT_EVENTS].is_ready)
            texts_take_events(&hub);
        if (waits[WAIT_MAIL].is_ready && !take_mail(&hub))
            break;
        serve_clients(&hub, waits + WAIT_CLIENTS);
        if (waits[WAIT_LISTENER].is_ready)
            clients_accept(&hub, listener);
        has_work = tell_clients(&hub);
        has_work |= feeds_work(&hub);
    }
    close_hub(&hub);
}
