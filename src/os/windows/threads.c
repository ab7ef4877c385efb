#include "os/threads.h"

#include "os/windows/win32.h"

#include <process.h>

struct Monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
};

Monitor *monitor_create(Arena *arena) {
    return arena_copy(arena, &(Monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT}, 1, sizeof(Monitor));
}

void monitor_destroy(Monitor *monitor) {
    (void)monitor;
}

void monitor_enter(Monitor *monitor) {
    AcquireSRWLockExclusive(&monitor->lock);
}

void monitor_leave(Monitor *monitor) {
    ReleaseSRWLockExclusive(&monitor->lock);
}

void monitor_wait(Monitor *monitor) {
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock, INFINITE, 0);
}

void monitor_wake_all(Monitor *monitor) {
    WakeAllConditionVariable(&monitor->changed);
}

struct Thread {
    void (*work)(void *user);
    void *user;
    uintptr_t handle;
};

static unsigned __stdcall run_work(void *argument) {
    const Thread *thread = argument;
    thread->work(thread->user);
    return 0;
}

Thread *os_thread_start(Arena *arena, void (*work)(void *user), void *user) {
    Thread *thread = arena_copy(arena, &(Thread){work, .user = user}, 1, sizeof(Thread));
    thread->handle = _beginthreadex(NULL, THREAD_STACK_SIZE, run_work, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle ? thread : NULL;
}

void os_thread_join(Thread *thread) {
    WaitForSingleObject(AS_HANDLE(thread->handle), INFINITE);
    CloseHandle(AS_HANDLE(thread->handle));
}

// There is no mask for a process that spans several groups of processors.
size_t os_core_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    size_t count = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    for (; allowed; allowed &= allowed - 1)
        count++;
    return count ? count : MAX(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS), 1);
}
