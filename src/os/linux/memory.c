#include "os/memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum { LARGE_PAGE = 2 << 20 };

void os_expect_to_fill(void *memory, size_t size) {
    size_t lead = (0 - (uintptr_t)memory) % LARGE_PAGE;
    if (size >= lead + LARGE_PAGE)
        madvise((char *)memory + lead, (size - lead) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
}

void os_limit_memory(uint64_t size) {
#ifdef PRECAST_SANITIZED
    (void)size;
#else
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && size < limit.rlim_cur) {
        limit.rlim_cur = size;
        setrlimit(RLIMIT_DATA, &limit);
    }
#endif
}
