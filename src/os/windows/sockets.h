// For tcp.c: where the systems' sockets differ.
#pragma once

#define FD_SETSIZE 128
#define WIN32_LEAN_AND_MEAN
#include <winsock2.h>
#include <ws2tcpip.h>

#include <errno.h>
#include <stdbool.h>

// Windows 10 has them, but not every SDK does.
#ifndef TCP_KEEPIDLE
enum { TCP_KEEPIDLE = 3, TCP_KEEPCNT = 16, TCP_KEEPINTVL = 17 };
#endif

typedef SOCKET Socket;
typedef int SocketCount;

// SO_REUSEADDR would let another program take the port from us.
enum { LISTENER_OPTION = SO_EXCLUSIVEADDRUSE, SEND_FLAGS = 0 };

static inline Socket socket_without_waiting(Socket link) {
    if (link != INVALID_SOCKET)
        ioctlsocket(link, (long)FIONBIO, &(u_long){1});
    return link;
}

static inline Socket socket_open(int family) {
    WSADATA about;
    WSAStartup(MAKEWORD(2, 2), &about);
    return socket_without_waiting(
        WSASocketW(family, SOCK_STREAM, 0, NULL, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT));
}

static inline Socket socket_accept(Socket listener) {
    return socket_without_waiting(accept(listener, NULL, NULL));
}

static inline void socket_close(Socket link) {
    closesocket(link);
}

static inline int socket_error(void) {
    switch (WSAGetLastError()) {
    case WSAEWOULDBLOCK: return EINPROGRESS;
    case WSAEADDRINUSE: return EADDRINUSE;
    case WSAEADDRNOTAVAIL: return EADDRNOTAVAIL;
    case WSAECONNREFUSED: return ECONNREFUSED;
    case WSAENETUNREACH: return ENETUNREACH;
    case WSAEACCES: return EACCES;
    default: return EIO;
    }
}

// One that is still connecting is "not connected", and so is one that has failed to.
static inline bool socket_is_not_ready(Socket link) {
    int failure = 0;
    if (WSAGetLastError() != WSAENOTCONN)
        return WSAGetLastError() == WSAEWOULDBLOCK;
    return getsockopt(link, SOL_SOCKET, SO_ERROR, (char *)&failure, &(int){sizeof failure}) == 0 && !failure;
}

static inline long socket_events(bool reads, bool writes) {
    return FD_CLOSE | FD_CONNECT | (reads ? FD_READ | FD_ACCEPT : 0) | (writes ? FD_WRITE : 0);
}
