#include "base/vec.h"

#include <stdbool.h>
#include <string.h>

enum { STACK_ROOM = 1024 };

typedef struct Sorting {
    size_t item_size;
    int (*compare)(const void *, const void *);
    char *spare;
} Sorting;

// Most items are of a size that needs no call.
static void copy_item(char *to, const char *from, size_t size) {
    switch (size) {
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    case 16: memcpy(to, from, 16); break;
    default: memcpy(to, from, size);
    }
}

static void merge_sort(const Sorting *sorting, char *items, size_t count) {
    size_t size = sorting->item_size;
    size_t half = count / 2;
    char *right = items + half * size;
    if (half > 1)
        merge_sort(sorting, items, half);
    if (count - half > 1)
        merge_sort(sorting, right, count - half);
    if (sorting->compare(right - size, right) <= 0)
        return;
    const char *left = memcpy(sorting->spare, items, half * size);
    const char *left_end = left + half * size;
    for (const char *end = items + count * size; left < left_end && right < end; items += size) {
        if (sorting->compare(left, right) <= 0) {
            copy_item(items, left, size);
            left += size;
        } else {
            copy_item(items, right, size);
            right += size;
        }
    }
    memcpy(items, left, (size_t)(left_end - left));
}

void sort_items(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *)) {
    _Alignas(8) char room[STACK_ROOM];
    Arena scratch = {0};
    if (count < 2)
        return;
    bool fits = count / 2 * item_size <= sizeof room;
    merge_sort(&(Sorting){item_size, compare, fits ? room : arena_alloc(&scratch, count / 2, item_size)}, items, count);
    arena_free(&scratch);
}
