// Hints about memory. They change nothing but speed.
#pragma once

#include <stddef.h>

// All of it is about to be written. Large pages then spare most of the faults, which cost more than the copying.
void os_expect_to_fill(void *memory, size_t size);
