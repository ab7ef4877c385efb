#include "os/program.h"
#include "os/secret.h"
#include "os/system.h"

uint64_t os_random(void) {
    uint64_t noise = 0;
    return system_random(&noise, sizeof noise) ? noise : (uint64_t)os_disk()->now(os_disk()) ^ (uintptr_t)&noise << 16;
}

Str os_secret_make(Arena *arena, size_t size) {
    unsigned char bytes[LONGEST_SECRET];
    Buffer digits = {.arena = arena};
    if (size > sizeof bytes || !system_random(bytes, size))
        return (Str){0};
    for (size_t i = 0; i < size; i++)
        buffer_format(&digits, "%02x", bytes[i]);
    return buffer_text(&digits);
}
