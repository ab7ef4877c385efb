// A job's crew borrows the build's free cores, so that all jobs together keep to the number that was asked for.
#include "build/engine.h"

#include <stdatomic.h>

// After so many tasks each, the cores go back: other jobs may want them, or have left more.
enum { TASKS_IN_A_SHIFT = 16 };

typedef struct RunCrew {
    Crew crew;
    Build *build;
} RunCrew;

typedef struct Shift {
    CrewTask *task;
    void *user;
    atomic_size_t next;
    size_t end;
} Shift;

static void work(void *user) {
    Shift *shift = user;
    for (size_t index; (index = atomic_fetch_add(&shift->next, 1)) < shift->end;)
        shift->task(shift->user, index);
}

static void share(Crew *crew, size_t count, CrewTask *task, void *user) {
    Build *build = ((RunCrew *)crew)->build;
    for (size_t done = 0; done < count;) {
        monitor_enter(build->lock);
        size_t borrowed = MIN(build->free_cores, count - done - 1);
        build->free_cores -= borrowed;
        monitor_leave(build->lock);
        Shift shift = {task, user, done, MIN(count, done + (borrowed + 1) * TASKS_IN_A_SHIFT)};
        os_run_on_threads(borrowed + 1, work, &shift);
        done = shift.end;
        monitor_enter(build->lock);
        build->free_cores += borrowed;
        if (borrowed)
            monitor_wake_all(build->lock);
        monitor_leave(build->lock);
    }
}

Crew *build_crew(Arena *arena, Build *build) {
    RunCrew *crew = ARENA_NEW(arena, RunCrew);
    *crew = (RunCrew){{share, build->setup.threads}, build};
    return &crew->crew;
}
