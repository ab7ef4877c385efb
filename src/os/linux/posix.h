// Within os: what the files that call Linux share.
#pragma once

#include "os/files.h"

#include <limits.h>

typedef struct SystemPath {
    char text[PATH_MAX];
} SystemPath;

// Both return zero or an errno value.
int system_path(Str path, SystemPath *out);
// By a rename, and for its owner alone.
int write_private_file(const char *path, Str bytes);
