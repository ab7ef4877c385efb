// A gzipped tar archive in memory: ustar, with GNU's and pax's long names.
#pragma once

#include "base/diag.h"

#define TAR_MAX_SIZE ((uint64_t)2 << 30) // Unpacked.

typedef struct TarFile {
    Str name;
    Str bytes;
} TarFile;

typedef VEC(TarFile) TarFiles;

// The ordinary files, in the archive's order. Folders, links and devices are left out.
bool tar_read(Arena *arena, Str file, Str packed, Diags *diags, TarFiles *files);
