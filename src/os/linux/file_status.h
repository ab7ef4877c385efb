// Within os: the system's status of a file, in our terms.
#pragma once

#include "os/files.h"

#include <sys/stat.h>

FileInfo file_info_of(const struct stat *status);
