#include "os/tcp.h"

#include <poll.h>
#include <time.h>

enum { LONGEST_WAIT = 1000000 };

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
