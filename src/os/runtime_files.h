// The disk, for the runtime inside Precast's own programs. On Windows stdio cannot open every path.
#pragma once

#include <precast/precast.h>

pc_files os_runtime_files(void);
