// What the module around libastcenc offers.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct AstcSetup {
    uint32_t block_side;
    bool is_srgb;
    float quality;         // From 0 to 100.
    uint32_t thread_count; // Zero to decode.
} AstcSetup;

typedef struct AstcWork {
    uint32_t width;
    uint32_t height;
    void *pixels; // RGBA, eight bits each.
    uint8_t *blocks;
    size_t size; // Of those, in bytes.
} AstcWork;

// Those that return text give null, or why they failed.
typedef struct AstcFunctions {
    const char *(*open)(const AstcSetup *setup, void **context);
    // Any number of the setup's threads may join in, each with its own index. Reset before the next image.
    const char *(*encode)(void *context, const AstcWork *work, uint32_t thread);
    void (*reset)(void *context);
    const char *(*decode)(void *context, const AstcWork *work);
    void (*close)(void *context);
} AstcFunctions;

typedef const AstcFunctions *AstcEntry(void);
