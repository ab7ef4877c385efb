// Threads, and a lock that they can wait on.
#pragma once

#include "base/arena.h"

typedef struct Monitor Monitor;

Monitor *monitor_create(Arena *arena);
void monitor_destroy(Monitor *monitor);
void monitor_enter(Monitor *monitor);
void monitor_leave(Monitor *monitor);
// Lets go of the lock until monitor_wake_all, or for no reason.
void monitor_wait(Monitor *monitor);
void monitor_wake_all(Monitor *monitor);

// Calls `work` on so many threads, the caller's among them, and returns when all have.
void os_run_on_threads(size_t count, void (*work)(void *user), void *user);

// Nested prefabs and the C++ parser recurse, and some systems give a thread little stack.
enum { THREAD_STACK_SIZE = 16 << 20 };

typedef struct Thread Thread;

// Null if the system has none to spare.
Thread *os_thread_start(Arena *arena, void (*work)(void *user), void *user);
void os_thread_join(Thread *thread);

// Those that this process may use.
size_t os_core_count(void);
