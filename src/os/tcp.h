// TCP that never waits, except in pcl_wait. It links into games, so it uses libc alone, and names start with pcl_.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PCL_NO_SOCKET ((intptr_t)-1)

enum { PCL_ADDRESS_ROOM = 64 };

// An address is in numbers, since looking a name up would wait: "127.0.0.1:7400" or "[::1]:7400".
bool pcl_is_address(const char *address);

// These two return zero or an errno value. Port 0 is any free one, and `reachable` is where this machine finds it.
int pcl_listen(const char *address, intptr_t *listener, char reachable[PCL_ADDRESS_ROOM]);
// It only begins. A later send or receive tells of a failure.
int pcl_connect(const char *address, intptr_t *link);

// PCL_NO_SOCKET if nobody is waiting.
intptr_t pcl_accept(intptr_t listener);
void pcl_close(intptr_t link);

// Both return how many bytes they have moved, which may be none, or -1 once the connection has ended.
ptrdiff_t pcl_send(intptr_t link, const void *bytes, size_t size);
ptrdiff_t pcl_receive(intptr_t link, void *bytes, size_t size);

enum { PCL_MOST_WAITS = 80 };

typedef struct pcl_waiting {
    intptr_t handle; // Of a socket, a channel, a bell or the like. PCL_NO_SOCKET is passed over.
    bool reads;
    bool writes;
    bool is_ready; // Or it has failed.
} pcl_waiting;

void pcl_wait(pcl_waiting *waits, size_t count, double seconds);

// On a clock that never goes back.
double pcl_seconds(void);
