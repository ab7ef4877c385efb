#include "os/memory.h"

#include "os/windows/win32.h"

// Large pages need a privilege here.
void os_expect_to_fill(void *memory, size_t size) {
    (void)memory;
    (void)size;
}

// The job lasts as long as its process.
void os_limit_memory(uint64_t size) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                                   .ProcessMemoryLimit = (SIZE_T)size};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (!job)
        return;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
    CloseHandle(job);
}
