#include "os/bell.h"

#include <math.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

FileHandle os_bell_open(void) {
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

void os_bell_ring(FileHandle bell) {
    eventfd_write((int)bell, 1);
}

bool os_bell_silence(FileHandle bell) {
    eventfd_t count;
    return eventfd_read((int)bell, &count) == 0;
}

void os_bell_close(FileHandle bell) {
    if (bell != NO_FILE)
        close((int)bell);
}

Alarm os_alarm_open(void) {
    Alarm alarm = {epoll_create1(EPOLL_CLOEXEC), timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), NO_FILE};
    epoll_ctl((int)alarm.handle, EPOLL_CTL_ADD, (int)alarm.timer, &(struct epoll_event){.events = EPOLLIN});
    return alarm;
}

// Setting a timer also silences it, and a time of zero would switch it off.
void os_alarm_set(Alarm *alarm, FileHandle link, bool awaits_room, double seconds) {
    struct itimerspec due = {0};
    if (isfinite(seconds)) {
        seconds = MAX(seconds, 1e-6);
        due.it_value = (struct timespec){(time_t)seconds, (long)((seconds - floor(seconds)) * 1e9)};
    }
    timerfd_settime((int)alarm->timer, 0, &due, NULL);
    if (alarm->link != NO_FILE)
        epoll_ctl((int)alarm->handle, EPOLL_CTL_DEL, (int)alarm->link, NULL);
    alarm->link = link;
    if (link != NO_FILE)
        epoll_ctl((int)alarm->handle, EPOLL_CTL_ADD, (int)link,
                  &(struct epoll_event){.events = EPOLLIN | (awaits_room ? EPOLLOUT : 0)});
}

void os_alarm_close(Alarm *alarm) {
    os_bell_close(alarm->handle);
    os_bell_close(alarm->timer);
}
