#include "editor/waker.h"

#include "editor/window.h"
#include "os/bell.h"
#include "os/process.h"
#include "os/threads.h"

enum { LONGEST_WAIT = 24 * 60 * 60 };

struct Waker {
    FileHandle handles[3]; // The last is a bell that ends it.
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
    *waker = (Waker){{link, stop, os_bell_open()}, .lock = monitor_create(arena)};
    waker->thread = os_thread_start(arena, watch, waker);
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
    os_bell_ring(waker->handles[2]);
    if (waker->thread)
        os_thread_join(waker->thread);
    os_bell_close(waker->handles[2]);
    monitor_destroy(waker->lock);
}
