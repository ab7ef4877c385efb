// This process's memory.
#pragma once

#include <stddef.h>
#include <stdint.h>

// All of it is about to be written. Large pages then spare most of the faults, which cost more than the copying.
void os_expect_to_fill(void *memory, size_t size);

// Past so many bytes, allocating fails. The sanitizers reserve far more, so under them it does nothing.
void os_limit_memory(uint64_t size);
