#include "editor/waker.h"

#include "editor/window.h"
#include "os/socket.h"
#include "os/threads.h"

#include <fcntl.h>
#include <unistd.h>

enum { LONGEST_WAIT = 24 * 60 * 60 };

struct Waker {
    FileHandle handles[3]; // The last has input once it is to end.
    int ending;
    Monitor *lock;
    Thread *thread;
    bool is_paused;
    bool has_ended;
};

static void watch(void *user) {
    Waker *waker = user;
    for (bool has_ended = false; !has_ended;) {
        os_wait_for_input(waker->handles, COUNT_OF(waker->handles), LONGEST_WAIT);
        monitor_enter(waker->lock);
        waker->is_paused = true;
        window_wake();
        while (waker->is_paused && !waker->has_ended)
            monitor_wait(waker->lock);
        has_ended = waker->has_ended;
        monitor_leave(waker->lock);
    }
}

Waker *waker_start(Arena *arena, FileHandle link, FileHandle stop) {
    Waker *waker = ARENA_NEW(arena, Waker);
    int ends[2] = {-1, -1};
    bool can_end = pipe2(ends, O_CLOEXEC) == 0;
    *waker = (Waker){{link, stop, ends[0]}, ends[1], .lock = monitor_create(arena)};
    waker->thread = can_end ? os_thread_start(arena, watch, waker) : NULL;
    return waker;
}

void waker_resume(Waker *waker) {
    monitor_enter(waker->lock);
    waker->is_paused = false;
    monitor_wake_all(waker->lock);
    monitor_leave(waker->lock);
}

void waker_end(Waker *waker) {
    monitor_enter(waker->lock);
    waker->has_ended = true;
    monitor_wake_all(waker->lock);
    monitor_leave(waker->lock);
    if (waker->thread && write(waker->ending, "", 1) == 1)
        os_thread_join(waker->thread);
    close(waker->ending);
    close((int)waker->handles[2]);
    monitor_destroy(waker->lock);
}
