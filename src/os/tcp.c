#include "os/tcp.h"

#ifdef _WIN32
#include "os/windows/sockets.h"
#else
#include "os/linux/sockets.h"
#endif

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BACKLOG = 64, SILENT_SECONDS = 5, PROBES = 3 };

typedef struct Address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } as;
    socklen_t size;
} Address;

static bool parse(const char *text, Address *address) {
    const char *colon = strrchr(text, ':');
    char host[PCL_ADDRESS_ROOM] = "";
    char *end = NULL;
    memset(address, 0, sizeof *address);
    if (!colon || colon[1] < '0' || colon[1] > '9' || colon - text < 2 || colon - text >= PCL_ADDRESS_ROOM)
        return false;
    unsigned long port = strtoul(colon + 1, &end, 10);
    bool is_v6 = text[0] == '[' && colon[-1] == ']';
    memcpy(host, text + is_v6, (size_t)(colon - text) - (is_v6 ? 2 : 0));
    if (is_v6)
        address->as.v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons((uint16_t)port)};
    else
        address->as.v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    address->size = is_v6 ? sizeof address->as.v6 : sizeof address->as.v4;
    void *number = is_v6 ? (void *)&address->as.v6.sin6_addr : (void *)&address->as.v4.sin_addr;
    return !*end && port <= UINT16_MAX && inet_pton(address->as.any.sa_family, host, number) == 1;
}

bool pcl_is_address(const char *address) {
    return parse(address, &(Address){0});
}

static void set_option(Socket link, int level, int option, int value) {
    setsockopt(link, level, option, (const char *)&value, sizeof value);
}

// A drag's messages are small and must not wait for more. The probes notice a machine that was switched off.
static intptr_t tuned(Socket link) {
    if (link == (Socket)PCL_NO_SOCKET)
        return PCL_NO_SOCKET;
    set_option(link, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(link, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(link, IPPROTO_TCP, TCP_KEEPIDLE, SILENT_SECONDS);
    set_option(link, IPPROTO_TCP, TCP_KEEPINTVL, SILENT_SECONDS);
    set_option(link, IPPROTO_TCP, TCP_KEEPCNT, PROBES);
    return (intptr_t)link;
}

static int open_socket(const char *text, Address *address, intptr_t *link) {
    *link = PCL_NO_SOCKET;
    if (!parse(text, address))
        return EINVAL;
    *link = tuned(socket_open(address->as.any.sa_family));
    return *link == PCL_NO_SOCKET ? socket_error() : 0;
}

static int give_up(intptr_t *link) {
    int error = socket_error();
    pcl_close(*link);
    *link = PCL_NO_SOCKET;
    return error;
}

static void spell_reachable(const Address *address, char *text) {
    char host[INET6_ADDRSTRLEN] = "";
    if (address->as.any.sa_family == AF_INET6) {
        inet_ntop(AF_INET6, &address->as.v6.sin6_addr, host, sizeof host);
        snprintf(text, PCL_ADDRESS_ROOM, "[%s]:%u", strcmp(host, "::") != 0 ? host : "::1",
                 ntohs(address->as.v6.sin6_port));
        return;
    }
    inet_ntop(AF_INET, &address->as.v4.sin_addr, host, sizeof host);
    snprintf(text, PCL_ADDRESS_ROOM, "%s:%u", strcmp(host, "0.0.0.0") != 0 ? host : "127.0.0.1",
             ntohs(address->as.v4.sin_port));
}

int pcl_listen(const char *text, intptr_t *listener, char reachable[PCL_ADDRESS_ROOM]) {
    Address address;
    int error = open_socket(text, &address, listener);
    if (error)
        return error;
    Socket link = (Socket)*listener;
    set_option(link, SOL_SOCKET, LISTENER_OPTION, 1);
    if (bind(link, &address.as.any, address.size) != 0 || listen(link, BACKLOG) != 0 ||
        getsockname(link, &address.as.any, &address.size) != 0)
        return give_up(listener);
    spell_reachable(&address, reachable);
    return 0;
}

int pcl_connect(const char *text, intptr_t *link) {
    Address address;
    int error = open_socket(text, &address, link);
    if (error || connect((Socket)*link, &address.as.any, address.size) == 0 || socket_error() == EINPROGRESS)
        return error;
    return give_up(link);
}

intptr_t pcl_accept(intptr_t listener) {
    return tuned(socket_accept((Socket)listener));
}

void pcl_close(intptr_t link) {
    if (link != PCL_NO_SOCKET)
        socket_close((Socket)link);
}

static ptrdiff_t count_of(intptr_t link, ptrdiff_t result) {
    return result < 0 && socket_is_not_ready((Socket)link) ? 0 : result;
}

ptrdiff_t pcl_send(intptr_t link, const void *bytes, size_t size) {
    return count_of(link, send((Socket)link, bytes, (SocketCount)(size < INT_MAX ? size : INT_MAX), SEND_FLAGS));
}

ptrdiff_t pcl_receive(intptr_t link, void *bytes, size_t size) {
    ptrdiff_t result = recv((Socket)link, bytes, (SocketCount)(size < INT_MAX ? size : INT_MAX), 0);
    return result == 0 ? -1 : count_of(link, result);
}
