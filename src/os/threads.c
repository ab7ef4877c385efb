#include "os/threads.h"

void os_run_on_threads(size_t count, void (*work)(void *user), void *user) {
    Arena arena = {0};
    Thread **threads = ARENA_ARRAY(&arena, Thread *, count);
    size_t started = 0;
    while (started + 1 < count && (threads[started] = os_thread_start(&arena, work, user)) != NULL)
        started++;
    work(user);
    while (started > 0)
        os_thread_join(threads[--started]);
    arena_free(&arena);
}
