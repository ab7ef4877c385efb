// Spreads one job's work over the cores that others leave idle.
#pragma once

#include <stddef.h>

typedef void CrewTask(void *user, size_t index);

typedef struct Crew {
    void (*share)(struct Crew *crew, size_t count, CrewTask *task, void *user);
    size_t size; // The most threads that it uses.
} Crew;

// Does the task once for each index, in any order and on any thread. Without a crew, the caller does them all.
static inline void crew_share(Crew *crew, size_t count, CrewTask *task, void *user) {
    if (crew && count > 1)
        crew->share(crew, count, task, user);
    else
        for (size_t i = 0; i < count; i++)
            task(user, i);
}
