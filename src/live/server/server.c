#include "live/server/server.h"

#include "base/path.h"
#include "live/server/hub.h"
#include "os/bell.h"
#include "os/secret.h"

#include <errno.h>
#include <stdio.h>

enum { TOKEN_BYTES = 16 };

struct Server {
    Arena arena;
    ProjectOptions options;
    Mail mail;
    intptr_t listener;
    char address[PCL_ADDRESS_ROOM];
    Str address_path;      // Empty until it is published.
    FileLock address_lock; // Tells clients that the address is not a killed watcher's.
    Thread *thread;
};

static void serve(void *user) {
    Server *server = user;
    hub_run(&server->mail, &server->options, server->listener);
}

Server *server_start(const ProjectOptions *options, Str address, Diags *diags) {
    Arena first = {0};
    Server *server = ARENA_NEW(&first, Server);
    *server = (Server){first, .options = *options};
    Arena *arena = &server->arena;
    address = str_copy(arena, address.size ? address : STR("127.0.0.1:0"));
    server->mail = (Mail){monitor_create(arena), os_bell_open(), os_bell_open(), .is_building = true, .begun = 1};
    int error = pcl_listen(address.data, &server->listener, server->address);
    if (!error && server->mail.server_bell != NO_FILE && server->mail.watcher_bell != NO_FILE)
        server->thread = os_thread_start(arena, serve, server);
    if (server->thread)
        return server;
    diag_report(diags, DIAG_WATCH_LIMITED, (Place){0},
                "no game can connect to this watcher, which cannot listen at %s: %s", address.data,
                os_error_text(error ? error : EAGAIN));
    diag_note(diags, "fix: start it again with another --listen, or with none");
    server_stop(server);
    return NULL;
}

void server_stop(Server *server) {
    if (!server)
        return;
    Mail *mail = &server->mail;
    monitor_enter(mail->monitor);
    mail->is_stopping = true;
    monitor_leave(mail->monitor);
    os_bell_ring(mail->server_bell);
    if (server->thread)
        os_thread_join(server->thread);
    pcl_close(server->listener);
    os_bell_close(mail->server_bell);
    os_bell_close(mail->watcher_bell);
    monitor_destroy(mail->monitor);
    arena_free(&mail->news.arena);
    arena_free(&mail->wanted_arena);
    Arena last = server->arena;
    arena_free(&last);
}

// It outlasts the watcher, so that a game on another machine can come back with the one that it was given.
static Str choose_token(Server *server, Str path) {
    if (server->mail.token[0])
        return str_from(server->mail.token);
    Str kept = str_trim(os_secret_read(&server->arena, path));
    Str token = kept.size == (size_t)2 * TOKEN_BYTES ? kept : os_secret_make(&server->arena, TOKEN_BYTES);
    monitor_enter(server->mail.monitor);
    snprintf(server->mail.token, sizeof server->mail.token, "%.*s", STR_ARG(token));
    monitor_leave(server->mail.monitor);
    return token;
}

void server_publish(Server *server, const Project *project, Diags *diags) {
    if (!server)
        return;
    Arena *arena = &server->arena;
    Str folder = path_join(arena, project->root, project->state_folder);
    Str token_path = path_join(arena, folder, STR(PCL_TOKEN_FILE));
    Str token = choose_token(server, token_path);
    os_unlock(&server->address_lock);
    server->address_path = path_join(arena, folder, STR(PCL_ADDRESS_FILE));
    int error = token.size ? os_secret_write(arena, token_path, str_format(arena, "%.*s\n", STR_ARG(token))) : ENOSYS;
    error = error ? error : os_secret_write(arena, server->address_path, str_format(arena, "%s\n", server->address));
    error = error ? error : os_lock(server->address_path, true, &server->address_lock);
    if (error)
        diag_report(diags, DIAG_WATCH_LIMITED, (Place){0},
                    "no game can find this watcher, which cannot write in %.*s: %s", STR_ARG(project->state_folder),
                    os_error_text(error));
}

// The file may be a successor's by now.
void server_withdraw(Server *server) {
    if (!server)
        return;
    os_unlock(&server->address_lock);
    if (server->address_path.size &&
        str_is(str_trim(os_secret_read(&server->arena, server->address_path)), server->address))
        os_disk()->remove(os_disk(), server->address_path);
}

FileHandle server_bell(const Server *server) {
    return server ? server->mail.watcher_bell : NO_FILE;
}

bool server_needs_cycle(Server *server) {
    return server && os_bell_silence(server->mail.watcher_bell);
}

StrVec server_begin_cycle(Server *server, Arena *arena) {
    return server ? mail_begin_cycle(&server->mail, arena) : (StrVec){0};
}

void server_tell_changes(Server *server, const Lookout *lookout) {
    if (server)
        mail_tell_changes(&server->mail, lookout);
}

void server_end_cycle(Server *server, const Cycle *cycle, const Graph *graph) {
    if (server)
        mail_end_cycle(&server->mail, cycle, graph);
}
