#include "os/threads.h"

#include <pthread.h>
#include <sched.h>

struct Monitor {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
};

Monitor *monitor_create(Arena *arena) {
    Monitor *monitor = ARENA_NEW(arena, Monitor);
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->changed, NULL);
    return monitor;
}

void monitor_destroy(Monitor *monitor) {
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
}

void monitor_enter(Monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

void monitor_leave(Monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

void monitor_wait(Monitor *monitor) {
    pthread_cond_wait(&monitor->changed, &monitor->mutex);
}

void monitor_wake_all(Monitor *monitor) {
    pthread_cond_broadcast(&monitor->changed);
}

struct Thread {
    void (*work)(void *user);
    void *user;
    pthread_t id;
};

static void *run_work(void *argument) {
    const Thread *thread = argument;
    thread->work(thread->user);
    return NULL;
}

Thread *os_thread_start(Arena *arena, void (*work)(void *user), void *user) {
    Thread *thread = arena_copy(arena, &(Thread){work, .user = user}, 1, sizeof(Thread));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    int error = pthread_create(&thread->id, &attributes, run_work, thread);
    pthread_attr_destroy(&attributes);
    return error ? NULL : thread;
}

void os_thread_join(Thread *thread) {
    pthread_join(thread->id, NULL);
}

size_t os_core_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}
