#include "pipeline/shared_parts.h"

#include "os/threads.h"
#include "pipeline/jobs.h"

// Shorter lists load quickly, and keeping them all would take memory for every scene of a project.
enum { LEAST_SHARED_SIZE = 8 << 10 };

struct SharedParts {
    Monitor *lock;
    Arena *arena;
    StrMap by_digest;
    VEC(Parts) lists;
};

SharedParts *shared_parts_create(Arena *arena) {
    SharedParts *shared = ARENA_NEW(arena, SharedParts);
    *shared = (SharedParts){monitor_create(arena), .arena = arena_child(arena)};
    return shared;
}

// Without `bytes` it only looks.
static bool find_or_load(SharedParts *shared, Digest digest, Str bytes, Parts *parts) {
    Str key = {(const char *)&digest, sizeof digest};
    monitor_enter(shared->lock);
    uint32_t index = str_map_get(&shared->by_digest, key);
    if (index == NO_INDEX && bytes.size) {
        index =
            str_map_add(shared->arena, &shared->by_digest, str_copy(shared->arena, key), (uint32_t)shared->lists.count);
        Parts loaded = parts_load(shared->arena, str_copy(shared->arena, bytes));
        VEC_PUSH(shared->arena, &shared->lists, loaded);
    }
    if (index != NO_INDEX)
        *parts = shared->lists.items[index];
    monitor_leave(shared->lock);
    return index != NO_INDEX;
}

Availability shared_parts_read(SharedParts *shared, Run *run, Str scene_name, Parts *parts) {
    JobName job = {JOB_GENERATE, scene_name};
    Digest digest;
    Str bytes;
    Availability availability = run_depend_on_product(run, job, PRODUCT_PARTS, &digest);
    if (availability != PRODUCT_FOUND || find_or_load(shared, digest, (Str){0}, parts))
        return availability;
    availability = run_read_product(run, job, PRODUCT_PARTS, &bytes);
    if (availability == PRODUCT_FOUND && bytes.size < LEAST_SHARED_SIZE)
        *parts = parts_load(run->arena, bytes);
    else if (availability == PRODUCT_FOUND)
        find_or_load(shared, digest, bytes, parts);
    return availability;
}
