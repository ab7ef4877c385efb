// Within os: a lock keeps others from reading what it covers, so it covers a byte that no file has.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static inline OVERLAPPED locked_byte(void) {
    return (OVERLAPPED){.OffsetHigh = 1 << 30};
}
