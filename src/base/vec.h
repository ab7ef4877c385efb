// A growable array in an arena. Zero is empty.
#pragma once

#include "base/arena.h"

#include <stdint.h>

#define VEC(T)           \
    struct {             \
        T *items;        \
        size_t count;    \
        size_t capacity; \
    }

// Indices are 32 bits wide, and this one stands for none.
#define NO_INDEX UINT32_MAX

static inline void *vec_grow(Arena *arena, void *items, size_t *capacity, size_t item_size) {
    size_t old = *capacity;
    *capacity = old ? old * 2 : 4;
    return arena_resize(arena, items, old * item_size, *capacity * item_size);
}

// The item must not itself read or change the vector.
#define VEC_PUSH(arena, vec, ...)                                                                       \
    ((void)((vec)->count == (vec)->capacity &&                                                          \
            ((vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, sizeof((vec)->items[0])))), \
     (void)((vec)->items[(vec)->count++] = (__VA_ARGS__)))

#define VEC_LAST(vec) (&(vec)->items[(vec)->count - 1])

// `item` points to each in turn. An empty one's items are null, and C allows no arithmetic on that.
#define VEC_EACH(T, item, vec) for (T *item = (vec)->items; (item) && (item) < (vec)->items + (vec)->count; (item)++)

typedef VEC(uint32_t) IndexVec;

// Equal items keep their order, which qsort leaves to each system. An empty array may be null.
void sort_items(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *));

#define VEC_SORT(vec, compare) sort_items((vec)->items, (vec)->count, sizeof((vec)->items[0]), compare)
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
