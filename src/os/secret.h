// Small files that only their owner can read.
#pragma once

#include "base/str.h"

enum { LONGEST_SECRET = 256 };

// Empty unless it is this user's, and closed to all others.
Str os_secret_read(Arena *arena, Str path);
// It appears whole, by a rename. Returns zero or an errno value.
int os_secret_write(Arena *arena, Str path, Str text);
// So many random bytes, at most LONGEST_SECRET, as hexadecimal digits. Empty if the system has none to give.
Str os_secret_make(Arena *arena, size_t size);
