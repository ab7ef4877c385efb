// Within os: the system's status of a file, in our terms.
#pragma once

#include "os/files.h"

#include <sys/stat.h>

FileInfo file_info_of(const struct stat *status);

// By a rename, and with that mode. Returns zero or an errno value.
int write_whole_file(const char *path, Str bytes, Durability durability, mode_t mode);
