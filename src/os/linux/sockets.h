// For tcp.c: where the systems' sockets differ.
#pragma once

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <unistd.h>

typedef int Socket;
typedef size_t SocketCount;

enum { LISTENER_OPTION = SO_REUSEADDR, SEND_FLAGS = MSG_NOSIGNAL };

static inline Socket socket_open(int family) {
    return socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

static inline Socket socket_accept(Socket listener) {
    return accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
}

static inline void socket_close(Socket link) {
    close(link);
}

static inline int socket_error(void) {
    return errno;
}

static inline bool socket_is_not_ready(Socket link) {
    (void)link;
    return errno == EAGAIN || errno == EINTR;
}
