#include "os/memory.h"

#include <stdint.h>
#include <sys/mman.h>

enum { LARGE_PAGE = 2 << 20 };

void os_expect_to_fill(void *memory, size_t size) {
    size_t lead = (0 - (uintptr_t)memory) % LARGE_PAGE;
    if (size >= lead + LARGE_PAGE)
        madvise((char *)memory + lead, (size - lead) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
}
