// The shared libraries that shape cooked bytes. They can be upgraded without Precast, so they are inputs of jobs.
#pragma once

#include "base/hash.h"

enum { LIBRARY_COUNT = 5 };

typedef struct LibraryVersions {
    Digest digests[LIBRARY_COUNT];
} LibraryVersions;

// It loads none of them, and gives the same on every machine that has the same packages.
LibraryVersions library_versions(Arena *arena);
// Zero for a library that is missing or linked statically.
Digest library_version(const LibraryVersions *versions, Str module);
