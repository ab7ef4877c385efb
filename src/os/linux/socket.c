#include "os/socket.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 64, SEND_SECONDS = 2 };

// An address has room for 108 bytes, so it names the folder by a descriptor.
static int open_at(Arena *arena, Str path, bool listens, int *link) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *general = (const struct sockaddr *)&address;
    int folder = open(str_copy(arena, path_folder(path)).data, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno;
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%.*s", folder, STR_ARG(path_file_name(path)));
    *link = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    // The file gets the mode that the socket has when it is bound.
    bool is_open = *link >= 0 && (listens ? fchmod(*link, 0600) == 0 && bind(*link, general, sizeof address) == 0 &&
                                                listen(*link, BACKLOG) == 0
                                          : connect(*link, general, sizeof address) == 0);
    int error = is_open ? 0 : errno;
    if (!is_open && *link >= 0)
        close(*link);
    close(folder);
    return error;
}

int os_socket_listen(Arena *arena, Str path, FileHandle *listener) {
    int link = -1;
    os_disk()->remove(os_disk(), path);
    int error = open_at(arena, path, true, &link);
    *listener = error ? NO_FILE : link;
    return error;
}

static bool make_channel(int link, Channel *channel) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    struct timeval patience = {.tv_sec = SEND_SECONDS};
    *channel = (Channel){link, .output = -1};
    if (getsockopt(link, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid() &&
        setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 && fcntl(link, F_SETFL, 0) == 0)
        return true;
    close(link);
    return false;
}

bool os_socket_accept(FileHandle listener, Channel *channel) {
    int link = listener == NO_FILE ? -1 : accept4((int)listener, NULL, NULL, SOCK_CLOEXEC);
    return link >= 0 && make_channel(link, channel);
}

bool os_socket_connect(Arena *arena, Str path, Channel *channel) {
    int link = -1;
    return open_at(arena, path, false, &link) == 0 && link >= 0 && make_channel(link, channel);
}

void os_socket_close(Channel *channel) {
    close((int)channel->link);
}
