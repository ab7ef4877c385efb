// A thread that wakes the window when the live link has news, or when the program is told to stop.
#pragma once

#include "os/files.h"

typedef struct Waker Waker;

Waker *waker_start(Arena *arena, FileHandle link, FileHandle stop);
// After each waking it waits for this, so that it does not spin until the link has been polled.
void waker_resume(Waker *waker);
void waker_end(Waker *waker);
