// The watcher's end of the live link. It serves from a thread of its own, so drags go on while a cycle runs.
#pragma once

#include "live/cycle.h"

typedef struct Server Server;

// Within a cycle. `options` needs a root. An empty address is a free port of the loopback. Null, with a warning, if it
// cannot listen.
Server *server_start(const ProjectOptions *options, Str address, Diags *diags);

// The rest accept null, and are for the watcher's thread.
void server_stop(Server *server);

// Leaves the address and the token in the state folder. Both are for the watcher that has the post.
void server_publish(Server *server, const Project *project, Diags *diags);
void server_withdraw(Server *server);

// It has input when clients need a cycle, until server_needs_cycle has said so.
FileHandle server_bell(const Server *server);
bool server_needs_cycle(Server *server);

// Before the last look at the disk. Returns the assets that clients want besides the roots.
StrVec server_begin_cycle(Server *server, Arena *arena);
// Before the build, while the lookout has its changes.
void server_tell_changes(Server *server, const Lookout *lookout);
void server_end_cycle(Server *server, const Cycle *cycle, const Graph *graph);
