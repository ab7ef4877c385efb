#include "os/tcp.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { BACKLOG = 64, SILENT_SECONDS = 5, PROBES = 3, LONGEST_WAIT = 1000000 };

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

static void set_option(int link, int level, int option, int value) {
    setsockopt(link, level, option, &value, sizeof value);
}

// A drag's messages are small and must not wait for more. The probes notice a machine that was switched off.
static intptr_t tuned(int link) {
    if (link < 0)
        return PCL_NO_SOCKET;
    set_option(link, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(link, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(link, IPPROTO_TCP, TCP_KEEPIDLE, SILENT_SECONDS);
    set_option(link, IPPROTO_TCP, TCP_KEEPINTVL, SILENT_SECONDS);
    set_option(link, IPPROTO_TCP, TCP_KEEPCNT, PROBES);
    return link;
}

static int open_socket(const char *text, Address *address, intptr_t *link) {
    *link = PCL_NO_SOCKET;
    if (!parse(text, address))
        return EINVAL;
    *link = tuned(socket(address->as.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    return *link == PCL_NO_SOCKET ? errno : 0;
}

static int give_up(intptr_t *link) {
    int error = errno;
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
    int link = (int)*listener;
    set_option(link, SOL_SOCKET, SO_REUSEADDR, 1);
    if (bind(link, &address.as.any, address.size) != 0 || listen(link, BACKLOG) != 0 ||
        getsockname(link, &address.as.any, &address.size) != 0)
        return give_up(listener);
    spell_reachable(&address, reachable);
    return 0;
}

int pcl_connect(const char *text, intptr_t *link) {
    Address address;
    int error = open_socket(text, &address, link);
    if (error || connect((int)*link, &address.as.any, address.size) == 0 || errno == EINPROGRESS)
        return error;
    return give_up(link);
}

intptr_t pcl_accept(intptr_t listener) {
    return tuned(accept4((int)listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

void pcl_close(intptr_t link) {
    if (link != PCL_NO_SOCKET)
        close((int)link);
}

static ptrdiff_t count_of(ssize_t result) {
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : result;
}

ptrdiff_t pcl_send(intptr_t link, const void *bytes, size_t size) {
    return count_of(send((int)link, bytes, size, MSG_NOSIGNAL));
}

ptrdiff_t pcl_receive(intptr_t link, void *bytes, size_t size) {
    ssize_t result = recv((int)link, bytes, size, 0);
    return result == 0 ? -1 : count_of(result);
}

void pcl_wait(pcl_waiting *waits, size_t count, double seconds) {
    struct pollfd polled[PCL_MOST_WAITS];
    for (size_t i = 0; i < count; i++)
        polled[i] = (struct pollfd){(int)waits[i].handle,
                                    (short)((waits[i].reads ? POLLIN : 0) | (waits[i].writes ? POLLOUT : 0)), 0};
    poll(polled, count, seconds <= 0 ? 0 : seconds * 1000 < LONGEST_WAIT ? (int)(seconds * 1000) + 1 : LONGEST_WAIT);
    for (size_t i = 0; i < count; i++)
        waits[i].is_ready = polled[i].revents != 0;
}

double pcl_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}
