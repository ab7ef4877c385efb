// A temporary folder for other programs to work in. However we end, they are killed and it is removed: at once
// on Linux, and by the next run on Windows.
#pragma once

#include "os/process.h"

typedef struct Workshop {
    Str folder;     // Absolute. After a failure, where it should have been.
    Channel keeper; // On Linux.
    FileLock claim; // On Windows.
} Workshop;

// Both return zero or an errno value.
int os_workshop_open(Arena *arena, Workshop *workshop);
int os_workshop_run(Arena *arena, Workshop *workshop, ChildSetup setup, double seconds, Ending *ending);

void os_workshop_close(Arena *arena, Workshop *workshop);
