#include "player/parent.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

enum { CHANNEL = 3 };

bool parent_read_order(PlayOrder *order) {
    return recv(CHANNEL, order, sizeof *order, MSG_WAITALL) == sizeof *order;
}

static bool send_all(const char *bytes, size_t size) {
    for (ssize_t sent; size; bytes += sent, size -= (size_t)sent)
        if ((sent = send(CHANNEL, bytes, size, MSG_NOSIGNAL)) <= 0)
            return false;
    return true;
}

int parent_report(PlayReport report, const void *bytes) {
    bool is_sent = send_all((const char *)&report, sizeof report) && send_all(bytes, report.size);
    return is_sent && !report.has_failed ? 0 : 1;
}

int parent_report_failure(bool lacks_part, const char *what, const char *why) {
    char text[2048];
    snprintf(text, sizeof text, "%s: %s", what, why);
    return parent_report((PlayReport){true, lacks_part, .size = strlen(text)}, text);
}

// The parent says nothing after the order, so input is its end.
bool parent_wait(intptr_t handle, int milliseconds) {
    struct pollfd waits[] = {{CHANNEL, POLLIN, 0}, {(int)handle, POLLIN, 0}};
    poll(waits, 2, milliseconds);
    return !waits[0].revents;
}
