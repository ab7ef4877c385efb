// An allocator that counts, and fails when it is told to.
#pragma once

#include <precast/precast.h>

#include <stdlib.h>

typedef struct Counter {
    size_t live_bytes;
    size_t calls; // Of the allocator, and of any other callback that may fail.
    size_t failing_call;
} Counter;

static inline bool counted_call_fails(Counter *counter) {
    return ++counter->calls == counter->failing_call;
}

static inline void *counted_alloc(void *user, size_t size, size_t align) {
    Counter *counter = user;
    void *memory = NULL;
    if (counted_call_fails(counter) || size > (1 << 28))
        return NULL;
#ifdef _WIN32
    memory = _aligned_malloc(size, align);
#else
    if (posix_memalign(&memory, align > sizeof memory ? align : sizeof memory, size) != 0)
        return NULL;
#endif
    counter->live_bytes += size;
    return memory;
}

static inline void counted_free(void *user, void *memory, size_t size) {
    ((Counter *)user)->live_bytes -= size;
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}
