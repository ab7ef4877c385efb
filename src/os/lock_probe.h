// Whether a file is under os_lock. Like tcp.h, it links into games.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// True too where the file system cannot tell. Close the file at once, since os_lock waits for that.
bool pcl_is_locked(FILE *file);
