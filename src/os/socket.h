// Sockets that are files, between the processes of one user. Their paths may be of any length.
#pragma once

#include "os/files.h"
#include "os/process.h"

// Replaces the file that is there. Returns zero or an errno value. Where the system has none, it gives NO_FILE.
int os_socket_listen(Arena *arena, Str path, FileHandle *listener);

// Neither waits. Sending on the channel fails if the other end takes nothing for a few seconds.
bool os_socket_accept(FileHandle listener, Channel *channel);
bool os_socket_connect(Arena *arena, Str path, Channel *channel);
void os_socket_close(Channel *channel);
