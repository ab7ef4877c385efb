#include "base/vec.h"

#include <stdlib.h>

void sort_items(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, item_size, compare);
}
