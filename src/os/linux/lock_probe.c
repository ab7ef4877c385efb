#include "os/lock_probe.h"

#include <sys/file.h>

bool pcl_is_locked(FILE *file) {
    return flock(fileno(file), LOCK_SH | LOCK_NB) != 0;
}
