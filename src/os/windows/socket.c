// These let a build take a watcher's word for what has changed. Windows may tell a watcher late, so here nobody
// listens, and each build looks for itself.
#include "os/socket.h"

int os_socket_listen(Arena *arena, Str path, FileHandle *listener) {
    (void)arena;
    (void)path;
    *listener = NO_FILE;
    return 0;
}

bool os_socket_accept(FileHandle listener, Channel *channel) {
    (void)listener;
    (void)channel;
    return false;
}

bool os_socket_connect(Arena *arena, Str path, Channel *channel) {
    (void)arena;
    (void)path;
    (void)channel;
    return false;
}

void os_socket_close(Channel *channel) {
    os_disk()->close(os_disk(), channel->link);
}
